-- A suggestion, kept as the text that its line will have. What is left of it then follows from the buffer alone,
-- so keys that were typed after the request are never doubled or erased.
local M = {}

---@class foretype.Place
---@field buffer integer
---@field row integer Counts from 1.
---@field line_count integer
---@field before string
---@field after string

---@class foretype.Offer
---@field place foretype.Place Where it was asked for.
---@field result string

---@class foretype.Remainder
---@field rest string What will follow the cursor's present position.
---@field after string What follows it now.
---@field text string What accepting all of it writes: `rest`, less `after` where that ends it.

local PIECES = {
  all = { "^.*" },
  line = { "^%s*[^\n]*" },
  word = { "^%s*[%w_\128-\255]+", "^%s*[^%s%w_\128-\255]*" },
}

---@return foretype.Place
function M.here()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local line = vim.api.nvim_get_current_line()
  return {
    buffer = vim.api.nvim_get_current_buf(),
    row = row,
    line_count = vim.api.nvim_buf_line_count(0),
    before = line:sub(1, column),
    after = line:sub(column + 1),
  }
end

---@param place foretype.Place
---@param item lsp.InlineCompletionItem
---@return foretype.Offer
function M.new(place, item)
  local line = place.before .. place.after
  local start = vim.fn.byteidxcomp(line, item.range.start.character, true)
  local stop = vim.fn.byteidxcomp(line, item.range["end"].character, true)
  return { place = place, result = line:sub(1, start) .. item.insertText .. line:sub(stop + 1) }
end

--- Whether `text` has all of `part` in order, white space aside.
local function keeps(text, part)
  local at = 0
  for byte in part:gmatch("%S") do
    at = text:find(byte, at + 1, true)
    if not at then
      return false
    end
  end
  return true
end

--- What is left of the offer, or nil unless all that has happened since is typing its start.
---@param offer foretype.Offer
---@return foretype.Remainder?
function M.remainder(offer)
  local past, now = offer.place, M.here()
  local added = now.row - past.row
  if now.buffer ~= past.buffer or added < 0 or added ~= now.line_count - past.line_count then
    return nil
  end
  local lines = vim.api.nvim_buf_get_lines(0, past.row - 1, now.row - 1, true)
  local before = table.concat(vim.list_extend(lines, { now.before }), "\n")
  local rest = offer.result:sub(#before + 1)
  if #before < #past.before or not vim.startswith(offer.result, before) or not keeps(rest, now.after) then
    return nil
  end
  local text = vim.endswith(rest, now.after) and rest:sub(1, #rest - #now.after) or rest
  return text:find("%S") and { rest = rest, after = now.after, text = text } or nil
end

--- The text to write at the cursor, and how many bytes after the cursor it stands for.
---@param remainder foretype.Remainder
---@param amount "all"|"line"|"word"
---@return string, integer
function M.piece(remainder, amount)
  local patterns = PIECES[amount]
  local piece = remainder.text:match(patterns[1]) or remainder.text:match(patterns[2])
  local later, kept = remainder.rest:sub(#piece + 1), remainder.after
  while not keeps(later, kept) do
    kept = vim.fn.slice(kept, 1)
  end
  return piece, #remainder.after - (later == "" and 0 or #kept)
end

return M
