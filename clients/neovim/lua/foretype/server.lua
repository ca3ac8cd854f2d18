-- One language server for every buffer and project, so that each buffer is context for the others.
local config = require("foretype.config")
local status = require("foretype.status")

local M = {
  --- Set once the server has answered `initialize`.
  ---@type vim.lsp.Client?
  client = nil,
}

local IS_0_10 = vim.fn.has("nvim-0.11") == 0
--- The running client's id, or `false` after a failure, which only a restart clears.
local started = nil

local function call(client, name, ...)
  if IS_0_10 then
    return client[name](...)
  end
  return client[name](client, ...)
end

local function capabilities()
  local all = vim.lsp.protocol.make_client_capabilities()
  -- Neovim 0.10 warns when a buffer's servers count columns differently, and every server can count in UTF-16.
  all.general.positionEncodings = { "utf-16" }
  all.textDocument.inlineCompletion = { dynamicRegistration = false }
  all.experimental = { foretypeStatus = true }
  return all
end

local handlers = {
  ["foretype/status"] = function(_, params, context)
    if context.client_id == started then
      status.set(params)
    end
  end,
  ["foretype/refresh"] = function(_, params)
    if params.textDocument.uri == vim.uri_from_bufnr(0) then
      vim.api.nvim_exec_autocmds("User", { pattern = "ForetypeRefresh", modeline = false })
    end
  end,
}

--- Neovim itself tells the user of a crash.
local function on_exit(code, _, id)
  if id == started and vim.v.exiting == vim.NIL then
    M.client, started = nil, false
    status.set({
      state = "error",
      message = ("The server stopped (exit status %d). Try :Foretype restart."):format(code),
    })
  end
end

--- Start the server, unless it has been started.
---@param root? string
---@param on_ready fun()
function M.start(root, on_ready)
  if started ~= nil then
    return
  end
  started = false
  if vim.fn.executable(config.options.cmd[1]) == 0 then
    status.set({ state = "error", message = ("Found no %s. See :checkhealth foretype."):format(config.options.cmd[1]) })
    return status.tell(status.summary(), vim.log.levels.ERROR)
  end
  local client_config = {
    name = "foretype",
    cmd = config.options.cmd,
    root_dir = root,
    settings = { foretype = config.options.settings },
    capabilities = capabilities(),
    handlers = handlers,
    on_exit = vim.schedule_wrap(on_exit),
    on_init = vim.schedule_wrap(function(client)
      -- Neovim's own `:lsp restart` starts another client after ours has stopped.
      started = started == false and client.id or started
      if client.id == started then
        -- Otherwise Neovim 0.12's own inline completion, where it is enabled, would draw each suggestion again.
        client.server_capabilities.inlineCompletionProvider = nil
        M.client = client
        M.send_preferences()
        on_ready()
      end
    end),
  }
  status.set({ state = "loading", message = "Starting" })
  local options = { attach = false, reuse_client = function() end }
  started = (IS_0_10 and vim.lsp.start_client or vim.lsp.start)(client_config, options) or false
end

function M.stop()
  local client = started and vim.lsp.get_client_by_id(started)
  M.client, started = nil, nil
  if client then
    call(client, "stop")
  end
end

function M.notify(method, params)
  if M.client then
    call(M.client, "notify", method, params)
  end
end

--- Returns a function that cancels the request. `on_reply` is not called after that.
---@param on_reply fun(result: any, error?: lsp.ResponseError)
---@return fun()
function M.request(method, params, on_reply)
  local client, waiting = assert(M.client), true
  local _, id = call(client, "request", method, params, function(error, result)
    if waiting then
      waiting = false
      on_reply(result, error)
    end
  end, vim.api.nvim_get_current_buf())
  return function()
    if waiting and id then
      waiting = false
      call(client, "cancel_request", id)
    end
  end
end

--- The current buffer and its cursor.
---@return lsp.TextDocumentPositionParams
function M.position()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local before = vim.api.nvim_get_current_line():sub(1, column)
  -- Neovim 0.10.4's `make_position_params` gives the line's end for a cursor after enough non-ASCII text.
  local units = IS_0_10 and select(2, vim.str_utfindex(before)) or vim.str_utfindex(before, "utf-16")
  return { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = row - 1, character = units } }
end

--- The server then runs no model while nobody will ask, and takes no context from file types that are off.
function M.send_preferences()
  M.notify("foretype/preferences", { automatic = not config.options.manual, languagesOff = config.filetypes_off() })
end

--- Change one of the server's settings, until Neovim exits.
function M.configure(name, value)
  config.options.settings[name] = value
  M.notify("workspace/didChangeConfiguration", { settings = { foretype = config.options.settings } })
end

return M
