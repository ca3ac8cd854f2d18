"""A suggestion as an edit that this editor applies rightly."""

from lsprotocol import types

from foretype.lsp.server import Server
from foretype.suggest.draft import Suggestion

# These turn `\n` into the file's own line ending. Neovim would show a `\r` as part of the line.
_CONVERT_LINE_ENDINGS = ("Neovim", "Visual Studio Code", "VSCodium", "code-server")


def text_edit(server: Server, uri: str, cursor: types.Position, suggestion: Suggestion) -> types.TextEdit:
    units, document = server.tabs.encoding.units, server.tabs.focus(uri)
    ending = document.line_ending if document and not server.editor_name.startswith(_CONVERT_LINE_ENDINGS) else "\n"
    start = types.Position(cursor.line, cursor.character - units(suggestion.erases))
    end = types.Position(cursor.line, cursor.character + units(suggestion.overwrites))
    return types.TextEdit(types.Range(start, end), suggestion.text.replace("\n", ending))
