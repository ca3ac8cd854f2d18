-- `:checkhealth foretype`
local config = require("foretype.config")
local keys = require("foretype.keys")
local status = require("foretype.status")

local M = {}

local function check_program()
  local path = vim.fn.exepath(config.options.cmd[1])
  if path ~= "" then
    return vim.health.ok("The server is " .. path)
  end
  vim.health.error("Found no " .. config.options.cmd[1], {
    "Run `make install` in a clone of Foretype's repository.",
    "If it is installed, put its folder on PATH, or give its path in the `cmd` option.",
  })
end

local function check_plugin()
  local report = status.now.state == "error" and vim.health.error or vim.health.ok
  report(status.summary(), { "`foretype doctor` checks the settings, the model and its speed." })
  if vim.lsp.is_enabled and vim.lsp.is_enabled("foretype") then
    vim.health.warn("Both setup() and vim.lsp.enable() start a server", { 'Remove vim.lsp.enable("foretype").' })
  end
  for action, key in vim.spairs(keys.taken) do
    vim.health.warn(("%s was already mapped, so %s has no key"):format(key, action), { "See :help foretype-keys" })
  end
end

function M.check()
  vim.health.start("Foretype")
  check_program()
  if config.is_set then
    check_plugin()
  else
    vim.health.info('require("foretype").setup() has not been called')
  end
end

return M
