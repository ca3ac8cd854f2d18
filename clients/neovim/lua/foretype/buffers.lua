-- Tells the server which buffers there are, and where the user is in them.
local server = require("foretype.server")
local status = require("foretype.status")

local M = {}

local NAMELESS = "file://"
--- By buffer: the URI and the file type that the server was given.
local opened = {}
local folders = {}
local focused

---@param buffer? integer The current one by default.
function M.is_open(buffer)
  return server.client ~= nil and vim.lsp.buf_is_attached(buffer or 0, server.client.id)
end

local function identity(buffer)
  return { uri = vim.uri_from_bufnr(buffer), filetype = vim.bo[buffer].filetype }
end

local function repository(buffer)
  return vim.fs.root(buffer, ".git")
end

--- Buffers without a name all have one URI, so the server gets only the one in use.
local function is_wanted(buffer)
  return vim.api.nvim_buf_is_loaded(buffer)
    and not status.objection(buffer)
    and (buffer == vim.api.nvim_get_current_buf() or vim.uri_from_bufnr(buffer) ~= NAMELESS)
end

local function open(buffer)
  local root = repository(buffer)
  if root and not folders[root] then
    folders[root] = true
    local added = { { uri = vim.uri_from_fname(root), name = root } }
    server.notify("workspace/didChangeWorkspaceFolders", { event = { added = added, removed = {} } })
  end
  opened[buffer] = identity(buffer)
  vim.lsp.buf_attach_client(buffer, server.client.id)
end

local function close(buffer)
  if M.is_open(buffer) then
    vim.lsp.buf_detach_client(buffer, server.client.id)
  end
  -- Neovim closes a renamed buffer under its new name.
  server.notify("textDocument/didClose", { textDocument = { uri = opened[buffer].uri } })
  opened[buffer] = nil
end

--- Open and close buffers on the server until it has the wanted ones, each under its present name and file type.
function M.sync()
  local wanted = vim.tbl_filter(is_wanted, vim.api.nvim_list_bufs())
  if not server.client then
    return wanted[1] and server.start(repository(wanted[1]), M.sync)
  end
  for buffer, known in pairs(opened) do
    if not (is_wanted(buffer) and M.is_open(buffer) and vim.deep_equal(known, identity(buffer))) then
      close(buffer)
    end
  end
  local was_open = M.is_open()
  for _, buffer in ipairs(wanted) do
    if not opened[buffer] then
      open(buffer)
    end
  end
  focused = nil
  M.focus()
  -- A key that came first was asked about under a name that the server did not know.
  if M.is_open() and not was_open then
    vim.api.nvim_exec_autocmds("User", { pattern = "ForetypeReady", modeline = false })
  end
end

--- The server reads the prompt for the cursor's line before the first key is pressed there.
function M.focus()
  local here = { vim.api.nvim_get_current_buf(), vim.fn.line(".") }
  if M.is_open() and not vim.deep_equal(here, focused) then
    focused = here
    server.notify("textDocument/didFocus", server.position())
  end
end

function M.restart()
  server.stop()
  opened, folders = {}, {}
  vim.schedule(M.sync)
end

return M
