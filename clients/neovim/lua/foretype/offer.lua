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
---@field head string The line up to the end of the suggestion.
---@field suffix string The rest of the line, which accepting never touches.
---@field tails { from: integer, text: string }[] The closers to follow the cursor, once that much of `head` is there.

---@class foretype.Remainder
---@field rest string What will follow the cursor's present position.
---@field after string What follows it now.
---@field text string What accepting all of it adds: `rest`, less `after` where that ends it.

-- Thai, Lao, Myanmar, Khmer and Han put no spaces between words, so each character counts as one.
local UNSPACED = [=[[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]]=]
local PIECES = {
  all = [[\v^\_.*]],
  line = [[\v^\_s*.{-}\ze%(\n|$)]],
  word = [[\v^\_s*%(]] .. UNSPACED .. [[|.{-1,}\ze%(<|>|\_s|$|]] .. UNSPACED .. "))",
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
---@param item lsp.InlineCompletionItem|{ steps?: { text: string, tail: string }[] }
---@return foretype.Offer
function M.new(place, item)
  local line = place.before .. place.after
  local start = vim.fn.byteidxcomp(line, item.range.start.character, true)
  local stop = vim.fn.byteidxcomp(line, item.range["end"].character, true)
  local tails = { { from = start, text = line:sub(start + 1, stop) } }
  for _, step in ipairs(item.steps or {}) do
    table.insert(tails, { from = tails[#tails].from + #step.text, text = step.tail })
  end
  return { place = place, head = line:sub(1, start) .. item.insertText, suffix = line:sub(stop + 1), tails = tails }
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
  local rest = offer.head:sub(#before + 1) .. offer.suffix
  local is_typed_through = #before >= #past.before and vim.startswith(offer.head, before)
  if not (is_typed_through and vim.endswith(now.after, offer.suffix) and keeps(rest, now.after)) then
    return nil
  end
  local text = vim.endswith(rest, now.after) and rest:sub(1, #rest - #now.after) or rest
  return text:find("%S") and { rest = rest, after = now.after, text = text } or nil
end

--- The edit that accepts that much of what is left. Its tail replaces whichever closers follow the cursor by now,
--- so the result is the same whether the keys typed since were paired or not.
---@param offer foretype.Offer
---@param remainder foretype.Remainder
---@param amount "all"|"line"|"word"
---@return foretype.Edit
function M.edit(offer, remainder, amount)
  local overwrites = remainder.after:sub(1, #remainder.after - #offer.suffix)
  local left = remainder.rest:sub(1, #remainder.rest - #offer.suffix)
  local piece = vim.fn.matchstr(left, PIECES[amount])
  local tail = vim.iter(offer.tails):rfind(function(each)
    return each.from <= #offer.head - #left + #piece
  end).text
  -- A last piece takes the closers with it, since they alone would not be shown as a suggestion.
  if piece == left or piece .. tail == left then
    return { text = left, tail = "", overwrites = overwrites }
  end
  return { text = piece, tail = tail, overwrites = overwrites }
end

return M
