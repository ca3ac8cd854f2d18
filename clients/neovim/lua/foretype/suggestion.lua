-- Asks on each key, and keeps the suggestion on screen true to the buffer.
local buffers = require("foretype.buffers")
local config = require("foretype.config")
local edit = require("foretype.edit")
local ghost = require("foretype.ghost")
local offer = require("foretype.offer")
local server = require("foretype.server")
local status = require("foretype.status")

local M = {}

local INVOKED, AUTOMATIC = 1, 2

--- The alternatives, the one on screen, and whether the server has been asked for them all.
---@type foretype.Offer[], foretype.Offer?, boolean
local offers, shown, complete = {}, nil, false
--- Several events report one key, and it gets one request.
---@type foretype.Place?
local followed
--- Where the user last dismissed a suggestion.
---@type foretype.Place?
local dismissed
local cancel = function() end
--- Whether the request in progress is the user's own, which only the user may overtake.
local by_hand = false

local function is_typing()
  return vim.startswith(vim.api.nvim_get_mode().mode, "i") and buffers.is_open()
end

local function remainder()
  return shown and is_typing() and offer.remainder(shown) or nil
end

local function index_of(wanted)
  return vim.iter(ipairs(offers)):find(function(_, other)
    return other == wanted
  end)
end

--- Drop the offers that typing has departed from, and draw what is left.
local function redraw()
  offers = is_typing() and vim.tbl_filter(offer.remainder, offers) or {}
  shown = index_of(shown) and shown or offers[1]
  if shown then
    ghost.draw(offer.remainder(shown), offers[2] and ("%d/%d"):format(index_of(shown), #offers))
  else
    ghost.clear()
  end
end

---@param on_offers fun(found: foretype.Offer[])
local function request(trigger, on_offers)
  local place, params = offer.here(), server.position()
  params.context = { triggerKind = trigger }
  params.formattingOptions = { tabSize = vim.fn.shiftwidth(), insertSpaces = vim.bo.expandtab }
  cancel()
  followed, by_hand = place, trigger == INVOKED
  cancel = server.request("textDocument/inlineCompletion", params, function(result)
    by_hand = false
    local found = vim.tbl_map(function(item)
      return offer.new(place, item)
    end, result and result.items or {})
    on_offers(vim.tbl_filter(offer.remainder, found))
    redraw()
  end)
end

local function continues(longer, shorter)
  local long, short = offer.remainder(longer), offer.remainder(shorter)
  return long and short and vim.startswith(long.text, short.text)
end

--- A suggestion that the user is reading may grow, but is never swapped for another.
local function take_unasked(found)
  if not remainder() then
    offers, complete = found, false
  elseif found[1] and continues(found[1], shown) then
    offers[index_of(shown)], shown = found[1], found[1]
  end
end

local function add_alternatives(found)
  for _, new in ipairs(found) do
    local is_known = vim.iter(offers):any(function(known)
      return continues(known, new) and continues(new, known)
    end)
    vim.list_extend(offers, is_known and {} or { new })
  end
  complete = true
end

local function step(by)
  shown = offers[((index_of(shown) or 1) + by - 1) % #offers + 1]
end

--- The text, the cursor or the mode has changed.
function M.follow()
  redraw()
  if not is_typing() then
    cancel()
    followed, by_hand = nil, false
  elseif not config.options.manual and not vim.deep_equal(followed, offer.here()) then
    request(AUTOMATIC, take_unasked)
  end
end

--- The model has loaded or the server has been given this buffer, so the last request's empty answer no longer holds.
function M.follow_afresh()
  if not by_hand then
    followed = nil
    M.follow()
  end
end

--- The server has more lines for the suggestion on screen, or a block where it had nothing.
function M.lengthen()
  local is_wanted = remainder()
    or (is_typing() and not config.options.manual and not vim.deep_equal(dismissed, offer.here()))
  if is_wanted and not by_hand then
    request(AUTOMATIC, take_unasked)
  end
end

function M.is_visible()
  return remainder() ~= nil
end

local function ask()
  if not is_typing() then
    return status.tell(status.objection(0) or status.summary())
  end
  request(INVOKED, function(found)
    offers, complete = found, true
    if not found[1] then
      status.tell("No suggestion. :Foretype says why.")
    end
  end)
end

--- Scheduled, since Neovim may run an `expr` mapping before the key ahead of it is in the buffer.
function M.ask()
  vim.schedule(ask)
  return true
end

---@param by 1|-1
function M.cycle(by)
  if not remainder() then
    return false
  elseif complete then
    step(by)
    redraw()
  else
    request(INVOKED, function(found)
      add_alternatives(found)
      step(by)
    end)
  end
  return true
end

function M.dismiss()
  local was_visible = M.is_visible()
  cancel()
  offers, followed, dismissed, by_hand = {}, offer.here(), offer.here(), false
  redraw()
  return was_visible
end

--- The edit goes in as keys, ahead of any that wait: an `expr` mapping may not change the text.
---@param amount "all"|"line"|"word"
function M.accept(amount)
  if not remainder() then
    return false
  end
  local keys = ("<Cmd>lua require('foretype.suggestion').write(%q)<CR>"):format(amount)
  vim.api.nvim_feedkeys(vim.keycode(keys), "in", false)
  return true
end

function M.write(amount)
  local left = remainder()
  if left then
    edit.write(offer.edit(shown, left, amount))
  end
end

return M
