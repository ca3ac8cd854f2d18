"""`textDocument/inlineCompletion`: ghost text."""

from lsprotocol import types

from foretype.lsp.edits import text_edit
from foretype.lsp.server import Server


async def complete(ls: Server, params: types.InlineCompletionParams) -> types.InlineCompletionList:
    uri = params.text_document.uri
    explicit = params.context.trigger_kind == types.InlineCompletionTriggerKind.Invoked
    found = await ls.suggest(uri, params.position, explicit=explicit)
    # Ghost text is drawn from the cursor on, so it cannot show that indentation will go.
    if not found or found[1].erases:
        # Neovim keeps the previous ghost text on a null reply.
        return types.InlineCompletionList(items=[])
    edit = text_edit(ls, uri, params.position, found[1])
    return types.InlineCompletionList(items=[types.InlineCompletionItem(edit.new_text, range=edit.range)])
