"""`textDocument/inlineCompletion`: ghost text."""

from lsprotocol import types

from foretype.lsp.edits import text_edit
from foretype.lsp.server import Server


async def complete(ls: Server, params: types.InlineCompletionParams) -> types.InlineCompletionList:
    uri = params.text_document.uri
    explicit = params.context.trigger_kind == types.InlineCompletionTriggerKind.Invoked
    _, suggestions = await ls.suggest(uri, params.position, explicit=explicit) or (None, [])
    # Ghost text is drawn from the cursor on, so it cannot show that indentation will go.
    edits = [text_edit(ls, uri, params.position, suggestion) for suggestion in suggestions if not suggestion.erases]
    # Never null: Neovim would keep the previous ghost text.
    return types.InlineCompletionList([types.InlineCompletionItem(edit.new_text, range=edit.range) for edit in edits])
