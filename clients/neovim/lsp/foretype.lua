---@type vim.lsp.Config
return {
  cmd = { "foretype", "serve" },
  root_markers = { ".git" },
  -- The server drops an answer when it hears that the text has changed, so it must hear at once.
  flags = { debounce_text_changes = 0 },
  on_attach = function(_, buffer)
    require("foretype.builtin").watch(buffer)
    vim.lsp.inline_completion.enable(true, { bufnr = buffer })
  end,
}
