-- Writes accepted text, so that undo takes it as one step, and `.` and macros repeat it.
--
-- Both repeat keys, but text that is typed as keys gets indented, wrapped and mapped. So a macro is given a command
-- that makes the edit, and `.` a paste that stands for it.
local M = {}

---@class foretype.Edit
---@field text string Goes before the cursor.
---@field tail string Goes after it, on its line.
---@field overwrites string What the two replace, after the cursor.

local PASTED = "v:lua.require'foretype.edit'.paste('"

--- While a macro is recorded: the last keys typed, and each such keys with those that are to replace them.
local last_typed, substitutions = "", {}
local paste_handler

local function feed(keys, mode)
  vim.api.nvim_feedkeys(vim.keycode(keys), "in" .. (mode or ""), false)
end

local function command(name, argument)
  return ("<Cmd>lua require'foretype.edit'.%s(%q)<CR>"):format(name, argument)
end

--- Where an edit is repeated, other text may follow the cursor. That is kept.
---@param edit foretype.Edit
local function apply(edit)
  local lines, row, column = vim.split(edit.text, "\n"), unpack(vim.api.nvim_win_get_cursor(0))
  local after = vim.api.nvim_get_current_line():sub(column + 1)
  local stop = column + (vim.startswith(after, edit.overwrites) and #edit.overwrites or 0)
  vim.api.nvim_buf_set_text(0, row - 1, column, row - 1, stop, vim.split(edit.text .. edit.tail, "\n"))
  vim.api.nvim_win_set_cursor(0, { row + #lines - 1, (lines[2] and 0 or column) + #lines[#lines] })
end

--- Put a handler for our own pastes in front of `vim.paste`, where another plugin may have put its own since.
local function handle_pastes()
  local others = vim.paste
  if others ~= paste_handler then
    paste_handler = function(lines, phase)
      if not vim.startswith(lines[1] or "", PASTED) then
        return others(lines, phase)
      end
      apply(vim.json.decode(vim.base64.decode(lines[1]:sub(#PASTED + 1, -#"')" - 1))))
      return true
    end
    vim.paste = paste_handler
  end
end

--- What is pasted is a call of this function. Neovim 0.10 repeats a paste as keys, and they then answer the prompt
--- of CTRL-R CTRL-O =, whose own expression it does not keep.
function M.paste(encoded)
  handle_pastes()
  vim.api.nvim_paste(PASTED .. encoded .. "')\n", false, -1)
  return ""
end

--- CTRL-G u makes the edit an undo step of its own.
function M.perform(encoded)
  -- After a cursor key, `.` starts afresh with the next text. A completion counts as text, and a paste does not.
  vim.cmd("noautocmd call complete(col('.'), [])")
  local keys = vim.fn.has("nvim-0.11") == 1 and command("paste", encoded)
    or "<C-r><C-o>=" .. PASTED .. encoded .. "')<CR>"
  feed("<C-g>u" .. keys .. "<C-g>u")
end

--- Run `keys`. A macro that is being recorded gets them in place of the key that was just typed.
local function substitute(keys)
  -- `vim.on_key` reports a command's text with the key after it, which must not be one of the user's.
  keys = keys .. "<Ignore>"
  if vim.fn.reg_recording() ~= "" then
    table.insert(substitutions, { typed = last_typed, keys = vim.keycode(keys) })
  end
  feed(keys, "t")
end

---@param edit foretype.Edit
function M.write(edit)
  -- The first key closes the completion menu, which `complete()` would otherwise replace.
  substitute("<C-g>u" .. command("perform", vim.base64.encode(vim.json.encode(edit))))
end

function M.omit_from_macro()
  substitute("")
end

function M.mend_macro(register)
  local macro, from = vim.fn.getreg(register), 1
  for _, each in ipairs(substitutions) do
    local start = macro:find(each.typed .. each.keys, from, true)
    if start then
      macro, from = macro:sub(1, start - 1) .. macro:sub(start + #each.typed), start + #each.keys
    end
  end
  vim.fn.setreg(register, macro, "c")
end

local namespace = vim.api.nvim_create_namespace("foretype.edit")

function M.start_recording()
  substitutions = {}
  vim.on_key(function(_, typed)
    last_typed = typed ~= "" and typed or last_typed
  end, namespace)
end

--- The register is filled only after this event, and a key that waits may be the one to replay it.
function M.stop_recording()
  vim.on_key(nil, namespace)
  if substitutions[1] then
    feed(command("mend_macro", vim.fn.reg_recording():lower()))
  end
end

return M
