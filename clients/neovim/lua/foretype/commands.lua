-- `:Foretype`
local buffers = require("foretype.buffers")
local config = require("foretype.config")
local server = require("foretype.server")
local status = require("foretype.status")

local M = {}

local function inquire(method, params, on_result)
  if not server.client then
    return status.tell(status.summary())
  end
  server.request(method, params, function(result, error)
    if error then
      status.tell(error.message, vim.log.levels.WARN)
    else
      on_result(result)
    end
  end)
end

local function show_text(text)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(text, "\n"))
  vim.bo[buffer].bufhidden, vim.bo[buffer].modifiable, vim.bo[buffer].modeline = "wipe", false, false
  vim.api.nvim_open_win(buffer, true, { split = "right" })
end

local function on_or_off(enabled)
  return enabled and "on" or "off"
end

---@type table<string, fun(argument?: string)>
local commands = { restart = buffers.restart }

function commands.status()
  status.tell(status.now.state ~= "error" and status.objection(0) or status.summary())
end

function commands.toggle(filetype)
  if filetype then
    config.options.filetypes[filetype] = not config.allows(filetype)
    server.send_preferences()
    buffers.sync()
    status.tell(("Turned %s for %s."):format(on_or_off(config.allows(filetype)), filetype))
  else
    local enabled = not vim.F.if_nil(config.options.settings.enabled, not server.client or status.now.state ~= "off")
    server.configure("enabled", enabled)
    status.tell(("Turned %s."):format(on_or_off(enabled)))
  end
end

function commands.manual()
  config.options.manual = not config.options.manual
  server.send_preferences()
  status.tell(config.options.manual and "Suggesting only when asked." or "Suggesting as you type.")
end

function commands.model(name)
  if name then
    return server.configure("model", name)
  end
  inquire("foretype/models", nil, function(models)
    local function describe(model)
      return ("%-5s %s"):format(model.name, model.description)
    end
    vim.ui.select(models, { prompt = "Model", format_item = describe }, function(model)
      return model and commands.model(model.name)
    end)
  end)
end

function commands.prompt()
  if status.objection(0) then
    return status.tell(status.objection(0))
  end
  inquire("foretype/explain", server.position(), function(result)
    show_text(result.report .. "\n\n" .. result.prompt .. "▮")
  end)
end

local function names()
  return vim.fn.sort(vim.tbl_keys(commands))
end

local function complete(start, line)
  local name = line:match("^%s*%S+%s+(%S+)%s")
  if name then
    return name == "toggle" and vim.fn.getcompletion(start, "filetype") or {}
  end
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, start)
  end, names())
end

local function run(call)
  local name, argument = vim.trim(call.args):match("^(%S*)%s*(.*)$")
  local command = commands[name == "" and "status" or name]
  if not command then
    return status.tell(("No command %s. There are: %s."):format(name, table.concat(names(), ", ")), vim.log.levels.WARN)
  end
  command(argument ~= "" and argument or nil)
end

function M.define()
  vim.api.nvim_create_user_command("Foretype", run, { nargs = "*", complete = complete, desc = "Control Foretype" })
end

return M
