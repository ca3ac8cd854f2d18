"""Checks each message, and hands the sound ones to pygls.

On its own, pygls leaves a malformed or untimely request unanswered, and loses a request whose id is used again.
"""

import asyncio
import inspect
import json
import time
from collections import deque
from collections.abc import Awaitable, Callable
from functools import cache, partial
from typing import Any, cast

from cattrs import Converter, transform_error
from lsprotocol import converters, types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInternalError,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcMethodNotFound,
    JsonRpcParseError,
    JsonRpcServerNotInitialized,
)
from pygls.lsp.server import LanguageServer
from pygls.protocol import JsonRPCNotification, JsonRPCRequestMessage, JsonRPCResponseMessage
from pygls.protocol.json_rpc import RPCError

from foretype import __version__
from foretype.lsp.log import log

MAX_NESTING = 100
MAX_UNANSWERED = 64
MAX_PER_SECOND = 2000
_TOO_DEEP = f"The message is nested over {MAX_NESTING} levels deep."
_EVERY_NOTEBOOK = types.NotebookDocumentSyncOptions([types.NotebookDocumentFilterWithNotebook("*")])

Id = int | str
Message = dict[str, Any]


class Connection(LanguageServer):
    """Gives each request exactly one answer."""

    def __init__(self) -> None:
        self._strict = _strict_converter()
        super().__init__(
            "foretype", __version__, notebook_document_sync=_EVERY_NOTEBOOK, converter_factory=lambda: self._strict
        )
        self.client_name = ""
        # Shows each warning once.
        self.warn = cache(partial(self.tell, kind=types.MessageType.Warning))
        # For each method that is served: whether it is a request, and the type of its parameters.
        self._methods: dict[str, tuple[bool, Any]] = {
            types.SHUTDOWN: (True, None),
            types.EXIT: (False, None),
            types.CANCEL_REQUEST: (False, types.CancelParams),
        }
        # pygls would first update its own copy of a document. That fails on some edits, which we would then lose.
        self._document_handlers: dict[str, Callable[[Any], None]] = {}
        # pygls's own handler lets a cancelled command run on.
        del self.protocol.fm.builtin_features[types.WORKSPACE_EXECUTE_COMMAND]
        self._unanswered: set[Id | None] = set()
        self._request_times: deque[float] = deque(maxlen=MAX_PER_SECOND)
        self._is_shut_down = False

    def route(
        self,
        method: str,
        handler: Callable[..., Any],
        *bound: object,
        options: object = None,
        params: type | None = None,
        request: bool = False,
    ) -> None:
        """The handler gets `bound`, then the parameters. `params` and `request` describe what is not standard."""
        _, result, standard_params, _ = types.METHOD_TO_TYPES.get(method, (None,) * 4)
        request = request or result is not None
        self._methods[method] = request, params or standard_params
        handler = partial(handler, *bound)
        if method.startswith(("textDocument/did", "notebookDocument/did")):
            self._document_handlers[method] = handler
        waits = request and inspect.iscoroutinefunction(handler)
        self.feature(method, options)(self._tracked(handler) if waits else handler)

    def receive(self, body: bytes) -> None:
        """Raises `SystemExit` for the `exit` notification."""
        id = None
        try:
            message = _decode(body)
            id = message["id"] if type(message.get("id")) in (int, str) else None
            if "method" not in message and ("result" in message or "error" in message):
                self._take_reply(id, message)
                return
            _check_call(id, message, body)
            if id is None:
                self._take_notification(message)
            else:
                self._take_request(id, message)
        except JsonRpcException as error:
            self.refuse(id, error)

    def refuse(self, id: Id | None, error: JsonRpcException) -> None:
        if id is None:
            log.warning(error.message)
        reply = {"jsonrpc": "2.0", "id": id, "error": {"code": error.code, "message": error.message}}
        assert self.protocol.writer
        self.protocol.writer.write(json.dumps(reply).encode())

    def tell(self, text: str, kind: types.MessageType = types.MessageType.Error) -> None:
        self.window_show_message(types.ShowMessageParams(kind, f"Foretype: {text}"))

    def report_server_error(self, error: Exception, source: object) -> None:
        """pygls would pop up each error, with whatever text it quotes."""
        if not isinstance(error, JsonRpcException) or isinstance(error, JsonRpcInternalError):
            log.exception("Handling a message failed.")

    @property
    def _is_initialized(self) -> bool:
        return hasattr(self.protocol, "server_capabilities")

    def _take_request(self, id: Id, message: Message) -> None:
        self._admit(id, method := message["method"])
        if not self._serves(method, request=True):
            raise JsonRpcMethodNotFound(f"There is no request named {method[:100]}.")
        self._is_shut_down = method == types.SHUTDOWN
        self.protocol.handle_message(JsonRPCRequestMessage(id, method, "2.0", self._parameters(message)))

    def _take_notification(self, message: Message) -> None:
        method = message["method"]
        is_timely = method == types.EXIT or (self._is_initialized and not self._is_shut_down)
        if not (is_timely and self._serves(method, request=False)):
            return
        try:
            params = self._parameters(message)
            if handler := self._document_handlers.get(method):
                handler(params)
            else:
                self.protocol.handle_message(JsonRPCNotification(method, "2.0", params))
        except JsonRpcInvalidParams as error:
            log.warning(error.message)
        except Exception:
            log.exception("%s failed.", method)

    def _take_reply(self, id: Id | None, message: Message) -> None:
        # pygls keeps both sides' requests in one table, so a stray reply would take one of the editor's out of it.
        if id is None or id in self._unanswered:
            return
        if message.get("error") is None:
            self.protocol.handle_message(JsonRPCResponseMessage(id, "2.0", message.get("result")))
        else:
            refusal = failure("The editor refused.").to_response_error()
            self.protocol.handle_message(cast(RPCError, types.ResponseErrorMessage(id, refusal)))

    def _admit(self, id: Id, method: str) -> None:
        if not self._is_initialized and method != types.INITIALIZE:
            raise JsonRpcServerNotInitialized("Send initialize first.")
        if self._is_shut_down:
            raise JsonRpcInvalidRequest("The server has shut down. Send exit.")
        if self._is_initialized and method == types.INITIALIZE:
            raise JsonRpcInvalidRequest("initialize may be sent only once.")
        if id in self._unanswered:
            raise JsonRpcInvalidRequest("A request with this id is still unanswered. Give each its own.")
        if method == types.SHUTDOWN:
            return
        if len(self._unanswered) >= MAX_UNANSWERED:
            raise failure(f"{MAX_UNANSWERED} requests are unanswered. Wait for one, or cancel one.")
        now = time.monotonic()
        if len(self._request_times) == MAX_PER_SECOND and now - self._request_times[0] < 1:
            raise failure(f"Over {MAX_PER_SECOND:,} requests came in a second. Send fewer.")
        self._request_times.append(now)

    def _serves(self, method: str, *, request: bool) -> bool:
        return method in self._methods and self._methods[method][0] == request

    def _parameters(self, message: Message) -> Any:
        _, kind = self._methods[method := message["method"]]
        try:
            return kind and self._strict.structure(message.get("params") or {}, kind)
        except Exception as error:
            # cattrs's own words would quote the values.
            faults = transform_error(error, "params", lambda why, _: "missing" if type(why) is KeyError else "wrong")
            raise JsonRpcInvalidParams(f"Bad parameters for {method}: {'; '.join(faults[:3])}.") from error

    def _tracked(self, handler: Callable[[Any], Awaitable[object]]) -> Callable[[Any], Awaitable[object]]:
        # Were `params` annotated as `object`, pygls would take it for the server, and pass that first.
        async def answer(params: Any) -> object:
            id, task = self.protocol.msg_id, asyncio.current_task()
            assert task
            self._unanswered.add(id)
            task.add_done_callback(lambda _: self._unanswered.remove(id))
            try:
                return await handler(params)
            except JsonRpcException:
                raise
            except Exception as error:
                # pygls would answer with the error's text, which may quote the user's, and editors log answers.
                log.exception("Answering a request failed.")
                raise JsonRpcException(f"{type(error).__name__} in the server. Its log says where.") from error

        return answer


def failure(reason: str) -> JsonRpcException:
    """The answer to a request that is well formed, and cannot be carried out."""
    return JsonRpcException(reason, types.LSPErrorCodes.RequestFailed)


def _decode(body: bytes) -> Message:
    try:
        # Neovim sends a buffer's stray bytes as they are, and to drop that edit would spoil our copy.
        message = json.loads(body.decode(errors="surrogateescape"))
    except ValueError:
        raise JsonRpcParseError("The message is not JSON in UTF-8.") from None
    except RecursionError:
        raise JsonRpcParseError(_TOO_DEEP) from None
    if not isinstance(message, dict):
        raise JsonRpcInvalidRequest("A message must be one object. LSP has no batches.")
    return message


def _check_call(id: Id | None, message: Message, body: bytes) -> None:
    """Raises the error that JSON-RPC 2.0 names, unless the message is a request or a notification."""
    if id is not None and body.decode(errors="ignore").encode() != body:
        raise JsonRpcParseError("The request is not in UTF-8.")
    if message.get("jsonrpc") != "2.0":
        raise JsonRpcInvalidRequest('"jsonrpc" must be "2.0".')
    if not isinstance(message.get("method"), str):
        raise JsonRpcInvalidRequest('"method" must be a string.')
    if "id" in message and id is None:
        raise JsonRpcInvalidRequest('"id" must be a whole number or a string.')
    if not isinstance(message.get("params"), dict | list | None):
        raise JsonRpcInvalidRequest('"params" must be an object or an array.')
    # A key's messages have too few brackets to be worth walking.
    if body.count(b"{") + body.count(b"[") > MAX_NESTING and _is_too_deep(message):
        raise JsonRpcInvalidRequest(_TOO_DEEP)


def _is_too_deep(message: Message) -> bool:
    level: list[Any] = [message]
    for _ in range(MAX_NESTING):
        inner = (value for outer in level for value in (outer.values() if isinstance(outer, dict) else outer))
        if not (level := [value for value in inner if isinstance(value, (dict, list))]):
            return False
    return True


def _strict_converter() -> Converter:
    """lsprotocol's own would take `null` for the text "None", and `"7"` for a number."""
    converter = converters.get_converter()
    for kind in (str, int):
        converter.register_structure_hook(kind, _exactly)
    # To Python a `bool` is a kind of `int`.
    converter.register_structure_hook(bool, lambda value, _: bool(value))
    return converter


def _exactly(value: object, kind: Any) -> object:
    """`kind` may be an enumeration of either."""
    if type(value) not in (str, int) or not issubclass(kind, type(value)):
        raise TypeError
    return kind(value)
