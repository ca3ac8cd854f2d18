"""Checks a call's parameters against their type."""

from typing import Any

import attrs
from cattrs import Converter, transform_error
from lsprotocol import converters, types
from pygls.exceptions import JsonRpcInvalidParams

from foretype.lsp.envelope import Call


@attrs.define
class DidFocusParams:
    """Copilot's extension to the protocol, with the cursor added. It has no document when the focus leaves them all."""

    text_document: types.TextDocumentIdentifier | None = None
    position: types.Position | None = None


@attrs.define
class Preferences:
    """The lists come from users' own settings. A slip in one must not lose the rest, so they are read leniently."""

    automatic: bool | None = None
    languages_off: Any = None
    project_exclude: Any = None


@attrs.define
class InlineCompletionParams(types.InlineCompletionParams):
    """With Copilot's extension to the protocol."""

    formatting_options: types.FormattingOptions | None = None


_OUR_TYPES: dict[str, type | None] = {
    types.INITIALIZED: None,
    types.TEXT_DOCUMENT_INLINE_COMPLETION: InlineCompletionParams,
    "textDocument/didFocus": DidFocusParams,
    "foretype/preferences": Preferences,
    "foretype/explain": types.TextDocumentPositionParams,
    "foretype/models": None,
}


def strict_converter() -> Converter:
    """lsprotocol's own would take `null` for the text "None", and `"7"` for a number."""
    converter = converters.get_converter()
    for kind in (str, int):
        converter.register_structure_hook(kind, _exactly)
    # To Python it is a kind of `int`.
    converter.register_structure_hook(bool, lambda value, _: bool(value))
    return converter


def parameters_of(call: Call, converter: Converter) -> Any:
    kind: Any = _OUR_TYPES[call.method] if call.method in _OUR_TYPES else types.METHOD_TO_TYPES[call.method][2]
    try:
        return kind and converter.structure(call.params or {}, kind)
    except Exception as error:
        # The errors' own words would quote the values.
        faults = transform_error(error, "params", lambda cause, _: "missing" if type(cause) is KeyError else "wrong")
        raise JsonRpcInvalidParams(f"Bad parameters for {call.method}: {'; '.join(faults[:3])}.") from error


def _exactly(value: object, kind: Any) -> object:
    """`kind` may be an enumeration of either."""
    if type(value) not in (str, int) or not issubclass(kind, type(value)):
        raise TypeError
    return kind(value)
