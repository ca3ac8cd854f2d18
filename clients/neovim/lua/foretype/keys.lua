-- Maps the actions to keys that are free. With no suggestion on screen, a key does what it did before.
local config = require("foretype.config")

local M = {
  --- By action: the keys that were left alone, since they were mapped.
  taken = {},
}

local DESCRIPTION = "Foretype: "
--- A macro is replayed with no suggestion on screen, where the key would have its usual meaning.
local OMIT_FROM_MACRO = "<Cmd>lua require('foretype.edit').omit_from_macro()<CR>"
--- By key: Neovim's own mapping, which ours has replaced.
local replaced = {}

local function described_as(mapping, start)
  return vim.startswith(mapping.desc or "", start)
end

local function mapping_of(key)
  return vim.iter(vim.api.nvim_get_keymap("i")):find(function(mapping)
    return vim.keycode(mapping.lhs) == vim.keycode(key)
  end)
end

local function unmap()
  for _, mapping in ipairs(vim.api.nvim_get_keymap("i")) do
    if described_as(mapping, DESCRIPTION) then
      vim.keymap.del("i", mapping.lhs)
      if replaced[mapping.lhs] then
        vim.fn.mapset(replaced[mapping.lhs])
      end
    end
  end
end

---@param actions table<string, fun(): boolean>
function M.map(actions)
  unmap()
  M.taken = {}
  for name, key in pairs(config.options.keys or {}) do
    local existing = key and mapping_of(key)
    -- From 0.11, Neovim itself maps Tab, to jump in a snippet.
    if existing and not described_as(existing, "vim.snippet.jump if active") then
      M.taken[name] = key
    elseif key then
      if existing then
        replaced[existing.lhs] = existing
      end
      vim.keymap.set("i", key, function()
        if actions[name]() then
          return vim.startswith(name, "accept") and "" or OMIT_FROM_MACRO
        end
        return existing and existing.callback() or key
      end, { expr = true, desc = DESCRIPTION .. name:gsub("_", " ") })
    end
  end
end

return M
