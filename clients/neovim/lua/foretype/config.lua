-- The options of `setup()`.
local M = { is_set = false }

---@class foretype.Options
---@field cmd? string[] Starts the server.
---@field settings? table<string, any> The server's settings.
---@field manual? boolean Suggest only when asked.
---@field filetypes? table<string, boolean> Where to suggest. `*` stands for the rest.
---@field keys? table<string, string|false>|false Insert-mode keys, by action.
local DEFAULTS = {
  cmd = { "foretype", "serve" },
  settings = {},
  manual = false,
  filetypes = { ["*"] = true },
  -- No Alt with a letter accepts: a terminal sends the same bytes for a quick Escape and that letter.
  keys = {
    accept = "<Tab>",
    accept_line = "<M-Down>",
    accept_word = "<M-Right>",
    next = "<M-]>",
    previous = "<M-[>",
    dismiss = "<C-]>",
    ask = "<M-\\>",
  },
}

M.options = vim.deepcopy(DEFAULTS)

local function check_names(given, known, kind)
  for name in pairs(given) do
    if known[name] == nil then
      local names = vim.fn.sort(vim.tbl_keys(known))
      error(("Foretype: unknown %s %q. There are: %s."):format(kind, name, table.concat(names, ", ")), 0)
    end
  end
end

---@param options foretype.Options
function M.set(options)
  check_names(options, DEFAULTS, "option")
  check_names(options.keys or {}, DEFAULTS.keys, "action")
  if options.cmd and not (type(options.cmd) == "table" and options.cmd[1]) then
    error('Foretype: cmd must be a list, such as { "foretype", "serve" }.', 0)
  end
  M.options, M.is_set = vim.tbl_deep_extend("force", vim.deepcopy(DEFAULTS), options), true
end

---@param filetype string
function M.allows(filetype)
  local filetypes = M.options.filetypes
  return vim.F.if_nil(filetypes[filetype], filetypes["*"])
end

--- The file types that get no suggestions. Where `*` is off, those are all the others that Neovim knows.
---@return string[]
function M.filetypes_off()
  local filetypes = M.options.filetypes
  local names = vim.list_extend(filetypes["*"] and {} or vim.fn.getcompletion("", "filetype"), vim.tbl_keys(filetypes))
  return vim.fn.uniq(vim.fn.sort(vim.tbl_filter(function(name)
    return name ~= "*" and not M.allows(name)
  end, names)))
end

return M
