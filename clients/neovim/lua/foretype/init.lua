-- Ghost text from the Foretype language server. See `:help foretype`.
local buffers = require("foretype.buffers")
local config = require("foretype.config")
local edit = require("foretype.edit")
local ghost = require("foretype.ghost")
local status = require("foretype.status")
local suggestion = require("foretype.suggestion")

local M = {
  ask = suggestion.ask,
  dismiss = suggestion.dismiss,
  is_visible = suggestion.is_visible,
  statusline = status.line,
}

--- Each action returns whether it applied, so that a mapping can fall back on the key's usual meaning.
function M.accept()
  if not config.is_set and vim.lsp.inline_completion then
    return require("foretype.builtin").accept()
  end
  return suggestion.accept("all")
end

function M.accept_line()
  return suggestion.accept("line")
end

function M.accept_word()
  return suggestion.accept("word")
end

function M.next()
  return suggestion.cycle(1)
end

function M.previous()
  return suggestion.cycle(-1)
end

---@param options? foretype.Options
function M.setup(options)
  config.set(options or {})
  local group = vim.api.nvim_create_augroup("foretype", {})
  local function on(events, callback, pattern)
    vim.api.nvim_create_autocmd(events, { group = group, callback = callback, pattern = pattern })
  end
  on({ "FileType", "BufEnter", "BufFilePost", "BufWritePost" }, vim.schedule_wrap(buffers.sync))
  on({ "CursorMoved", "FocusGained" }, buffers.focus)
  on({ "TextChangedI", "TextChangedP", "CursorMovedI" }, suggestion.follow)
  -- Unlike InsertEnter and InsertLeave, this sees CTRL-C. The cursor is in its place only afterwards.
  on("ModeChanged", vim.schedule_wrap(suggestion.follow), { "*:i", "i*:*" })
  on("User", suggestion.follow_afresh, "ForetypeReady")
  on("User", suggestion.lengthen, "ForetypeRefresh")
  on("RecordingEnter", edit.start_recording)
  on("RecordingLeave", edit.stop_recording)
  on("ColorScheme", ghost.define_highlight)
  ghost.define_highlight()
  require("foretype.keys").map(M)
  require("foretype.commands").define()
  buffers.restart()
end

return M
