"""Requests at a cursor: ghost text, a menu item for editors without it, and the prompt."""

import asyncio
import re
import time
from dataclasses import replace

import attrs
from lsprotocol import types

from foretype.completion.explanation import Explanation
from foretype.completion.types import Miss, Suggestion
from foretype.engine.interface import EngineError, EngineLost, EngineResting
from foretype.lsp.protocol import failure
from foretype.lsp.session import Session
from foretype.lsp.status import why_excluded
from foretype.workspace.document import Position
from foretype.workspace.place import HOLDS_A_SECRET, Place, objection
from foretype.workspace.tabs import Workspace

MENU_OPTIONS = types.CompletionOptions(trigger_characters=list(" .([{,:="))
# These editors turn `\n` into the file's own line ending. Neovim would show a `\r` as part of the line.
_CONVERT_LINE_ENDINGS = ("Neovim", "Visual Studio Code", "VSCodium", "code-server")
_WIDEST_INDENTATION = 16

Found = tuple[Place, list[Suggestion]]


@attrs.define
class InlineCompletionParams(types.InlineCompletionParams):
    """With Copilot's extension to the protocol."""

    formatting_options: types.FormattingOptions | None = None


async def inline(session: Session, params: InlineCompletionParams) -> dict[str, object]:
    uri = params.text_document.uri
    if (options := params.formatting_options) and (document := session.workspace.document(uri)) is not None:
        document.indentation = " " * min(options.tab_size, _WIDEST_INDENTATION) if options.insert_spaces else "\t"
    explicit = params.context.trigger_kind == types.InlineCompletionTriggerKind.Invoked
    _, suggestions = await suggest(session, uri, params.position, explicit=explicit, ghost=True) or (None, [])
    # Never null: Neovim would keep the previous ghost text.
    return {"items": [_inline_item(session, suggestion) for suggestion in suggestions]}


async def menu(session: Session, params: types.CompletionParams) -> types.CompletionList:
    uri = params.text_document.uri
    # Editors call a request "invoked" when a word is merely being typed, so none counts as explicit.
    if not (found := await suggest(session, uri, params.position, explicit=False, ghost=False)):
        return types.CompletionList(is_incomplete=False, items=[])
    place, [suggestion] = found
    # Menus filter by the word being typed, and expect an item to replace it.
    word_start, _ = place.span_of(place.word, "")
    suggestion = replace(suggestion, text=place.word + suggestion.text, start=min(suggestion.start, word_start))
    first, *more = suggestion.text.strip().split("\n")
    fence = "`" * max(len(run) + 1 for run in ("``", *re.findall("`+", suggestion.text)))
    language = place.language.name if place.language.endings else ""
    item = types.CompletionItem(
        label=first + (" …" if more else ""),
        kind=types.CompletionItemKind.Text,
        detail="Foretype",
        # Helix then lists it first. Other editors would select it, and Enter would take it unread.
        preselect=session.editor.client_name == "helix" or None,
        # The whole first word, so that the item stays while that is typed, and goes when another is.
        filter_text=re.split(r"\W", suggestion.text)[0],
        text_edit=_text_edit(session, suggestion),
        insert_text_mode=types.InsertTextMode.AsIs,
        documentation=types.MarkupContent(
            types.MarkupKind.Markdown, f"{fence}{language}\n{suggestion.line_at(place)}\n{fence}"
        ),
    )
    return types.CompletionList(is_incomplete=False, items=[item])


async def explain(session: Session, params: types.TextDocumentPositionParams) -> dict[str, str]:
    uri = params.text_document.uri
    session.configuration.recheck()
    if not (completer := await session.supervisor.ready()):
        raise failure(session.status.now.why_no_model())
    session.workspace.review()
    if not (place := completer.place(uri, at := Position(params.position.line, params.position.character))):
        raise failure(_why_no_place(session.workspace, uri, at))
    await completer.prefetcher.catch_up(place)
    explanation = Explanation.at(place, completer)
    return {"prompt": explanation.prompt, "report": explanation.report}


async def suggest(session: Session, uri: str, at: types.Position, *, explicit: bool, ghost: bool) -> Found | None:
    """Superseded, cancelled and failed requests get no suggestion, and no error: Neovim would keep the last."""
    session.drop_request()
    task, started = asyncio.current_task(), time.perf_counter()
    assert task
    session.request = request = (uri, task)
    # The status follows the reply, which pygls sends from an earlier callback. A later request sends its own.
    task.add_done_callback(lambda _: None if session.request else session.status.send())
    session.status.view(uri)
    session.configuration.recheck()
    if not explicit and (document := session.workspace.document(uri)) is not None:
        session.demand.asked(document.language.name)
    try:
        found = await _find(session, uri, Position(at.line, at.character), explicit, ghost)
    except asyncio.CancelledError:
        found = "Too slow: you had moved on before the model finished."
    # The supervisor reports the end of an engine.
    except (EngineLost, EngineResting):
        found = "The model stopped."
    except EngineError as error:
        session.supervisor.complain(found := str(error))
    finally:
        if session.request is request:
            session.request = None
    session.status.note_request(uri, time.perf_counter() - started, found if isinstance(found, str) else "")
    return None if isinstance(found, str) else found


async def _find(session: Session, uri: str, at: Position, explicit: bool, ghost: bool) -> Found | str:
    """The suggestions, or the reason that there are none."""
    if not (completer := await session.supervisor.ready() if explicit else session.supervisor.at_once()):
        return session.status.now.why_no_model()
    if explicit:
        session.workspace.review()
    if not (place := completer.place(uri, at)):
        return _why_no_place(session.workspace, uri, at)
    result = await (completer.alternatives(place, ghost=ghost) if explicit else completer.suggest(place, ghost=ghost))
    if result is not Miss.INSIDE_A_WORD:
        session.status.request_error = ""
    if isinstance(result, Miss):
        return result.value
    return place, result if isinstance(result, list) else [result]


def _why_no_place(workspace: Workspace, uri: str, at: Position) -> str:
    if document := workspace.document(uri):
        return f"This line {objection(document, at, workspace.encoding) or HOLDS_A_SECRET}."
    return why_excluded(workspace, uri) or "The editor has not opened this file."


def _inline_item(session: Session, suggestion: Suggestion) -> dict[str, object]:
    edit, ending = _text_edit(session, suggestion), _line_ending(session, suggestion.uri)
    steps = [{"text": step.text.replace("\n", ending), "tail": step.tail} for step in suggestion.steps]
    return {"insertText": edit.new_text, "range": edit.range} | ({"steps": steps} if steps else {})


def _text_edit(session: Session, suggestion: Suggestion) -> types.TextEdit:
    span = types.Range(types.Position(*suggestion.start), types.Position(*suggestion.end))
    return types.TextEdit(span, suggestion.text.replace("\n", _line_ending(session, suggestion.uri)))


def _line_ending(session: Session, uri: str) -> str:
    document = session.workspace.document(uri)
    return (
        document.line_ending if document and not session.editor.client_name.startswith(_CONVERT_LINE_ENDINGS) else "\n"
    )
