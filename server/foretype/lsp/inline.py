"""`textDocument/inlineCompletion`: ghost text."""

from lsprotocol import types

from foretype.lsp.edits import text_edit
from foretype.lsp.parameters import InlineCompletionParams
from foretype.lsp.server import Server
from foretype.suggest.draft import Suggestion

_WIDEST_INDENTATION = 16


async def complete(ls: Server, params: InlineCompletionParams) -> dict[str, object]:
    uri = params.text_document.uri
    if (options := params.formatting_options) and (document := ls.tabs.document(uri)) is not None:
        document.indentation = " " * min(options.tab_size, _WIDEST_INDENTATION) if options.insert_spaces else "\t"
    explicit = params.context.trigger_kind == types.InlineCompletionTriggerKind.Invoked
    _, suggestions = await ls.suggest(uri, params.position, explicit=explicit, ghost=True) or (None, [])
    # Never null: Neovim would keep the previous ghost text.
    return {"items": [_item(text_edit(ls, uri, params.position, each), each) for each in suggestions]}


def _item(edit: types.TextEdit, suggestion: Suggestion) -> dict[str, object]:
    ending = "\r\n" if "\r\n" in edit.new_text else "\r" if "\r" in edit.new_text else "\n"
    steps = [{"text": step.text.replace("\n", ending), "tail": step.tail} for step in suggestion.steps]
    return {"insertText": edit.new_text, "range": edit.range} | ({"steps": steps} if steps else {})
