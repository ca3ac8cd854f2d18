-- The server's last `foretype/status`, or why there is no server.
local config = require("foretype.config")

local M = { now = { state = "off", message = "The server starts with the first file." } }

---@param text string
---@param level? integer
function M.tell(text, level)
  vim.notify("Foretype: " .. text, level)
end

function M.set(status)
  local before, line = M.now.state, M.line()
  M.now = status
  if M.line() ~= line then
    vim.cmd.redrawstatus({ bang = true })
  end
  if status.state == before then
    return
  elseif status.state == "downloading" then
    M.tell("Downloading the model. :Foretype shows how far it is.")
  elseif status.state == "ready" then
    vim.api.nvim_exec_autocmds("User", { pattern = "ForetypeReady", modeline = false })
  end
end

--- Why that buffer is kept from the server, if it is.
---@param buffer integer
---@return string?
function M.objection(buffer)
  local options = vim.bo[buffer]
  if options.buftype ~= "" then
    return "This buffer is not a file."
  elseif options.filetype == "" then
    return "This buffer has no file type."
  elseif not config.allows(options.filetype) then
    return ("Suggestions are turned off for %s."):format(options.filetype)
  end
end

--- Fixed words alone, so that nothing in it can be taken for a status line's markup.
function M.line()
  local is_excluded = M.now.state == "ready" and vim.startswith(M.now.reason, "This file is excluded")
  return M.objection(0) and "" or "Foretype: " .. (is_excluded and "off" or M.now.state)
end

---@return string
function M.summary()
  local now = M.now
  if now.state ~= "ready" then
    return now.message
  end
  local wait = type(now.lastWaitMs) == "number" and (" The last wait was %.0f ms."):format(now.lastWaitMs) or ""
  local manual = config.options.manual and " It suggests only when asked." or ""
  return vim.trim(("%s Ready: %s on the %s.%s%s"):format(now.reason, now.model, now.device, wait, manual))
end

return M
