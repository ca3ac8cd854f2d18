-- For the `vim.lsp.enable` route, where Neovim 0.12 draws the ghost text. It keeps that up while more keys are typed,
-- and would then insert it where the cursor used to be.
local M = {}

--- By buffer: the cursor and its line, for the request whose reply is on screen.
local answered = {}

local function cursor()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local line = vim.api.nvim_get_current_line()
  return { row = row, before = line:sub(1, column), after = line:sub(column + 1) }
end

--- Remember where each inline request of this buffer was made.
function M.watch(buffer)
  local asked = {}
  vim.api.nvim_create_autocmd("LspRequest", {
    group = vim.api.nvim_create_augroup("foretype." .. buffer, {}),
    buffer = buffer,
    callback = function(event)
      local request, id = event.data.request, event.data.client_id .. ":" .. event.data.request_id
      if request.method ~= "textDocument/inlineCompletion" then
        return
      elseif request.type == "complete" then
        answered[buffer] = asked[id]
      end
      asked[id] = request.type == "pending" and cursor() or nil
    end,
  })
end

--- The item with its range stretched over what was typed since, or nil if that departs from it.
local function rebased(item)
  local past, now = answered[vim.api.nvim_get_current_buf()], cursor()
  if not (past and item.range) or type(item.insert_text) ~= "string" then
    return item
  end
  local typed = now.before:sub(#past.before + 1)
  local only_typed = now.row == past.row and now.after == past.after and vim.startswith(now.before, past.before)
  if not (only_typed and vim.startswith(item.insert_text, typed)) then
    return nil
  end
  local start_row, start_column, end_row, end_column = item.range:to_extmark()
  item.range = vim.range(item.range.buf, start_row, start_column, end_row, end_column + #typed)
  return item
end

--- Accept the ghost text. Returns whether there was any.
function M.accept()
  return vim.lsp.inline_completion.get({ on_accept = rebased })
end

return M
