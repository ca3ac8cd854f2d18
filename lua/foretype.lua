-- Plugin managers put the repository's root on the runtime path, and the plugin is further down.
local root = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h")
local plugin = vim.fs.joinpath(root, "clients", "neovim")
vim.opt.runtimepath:append(plugin)
return dofile(vim.fs.joinpath(plugin, "lua", "foretype", "init.lua"))
