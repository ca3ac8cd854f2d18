-- Draws a suggestion at the cursor.
local M = {}

local HIGHLIGHT = "ForetypeGhost"
local namespace = vim.api.nvim_create_namespace("foretype")
local drawn_in

function M.define_highlight()
  vim.api.nvim_set_hl(0, HIGHLIGHT, { link = "Comment", default = true })
end

function M.clear()
  if drawn_in and vim.api.nvim_buf_is_valid(drawn_in) then
    vim.api.nvim_buf_clear_namespace(drawn_in, namespace, 0, -1)
  end
  drawn_in = nil
end

local function chunks(line)
  return { { line, HIGHLIGHT } }
end

---@param remainder foretype.Remainder
---@param label? string Shown at the end of the line.
function M.draw(remainder, label)
  M.clear()
  drawn_in = vim.api.nvim_get_current_buf()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  -- Where the rest of the line moves down or into the suggestion, the ghost text covers it and shows it there.
  local covers = remainder.after ~= "" and (remainder.text == remainder.rest or remainder.text:find("\n"))
  local text = (covers and remainder.rest or remainder.text):gsub("\t", (" "):rep(vim.bo.tabstop))
  local lines = vim.split(text, "\n")
  local width = vim.fn.strdisplaywidth
  local padding = covers and (" "):rep(width(remainder.after) - width(lines[1])) or ""
  vim.api.nvim_buf_set_extmark(0, namespace, row - 1, column, {
    virt_text = chunks(lines[1] .. padding),
    virt_text_pos = covers and "overlay" or "inline",
    virt_lines = vim.tbl_map(chunks, vim.list_slice(lines, 2)),
    hl_mode = covers and "replace" or "combine",
  })
  if label then
    vim.api.nvim_buf_set_extmark(0, namespace, row - 1, 0, { virt_text = chunks(label), virt_text_pos = "right_align" })
  end
end

return M
