"""Gives each message to its handler, and each request exactly one answer.

pygls does the handshake and writes messages. Its own dispatch leaves malformed and untimely requests unanswered,
and its own document store splits lines at form feeds.
"""

import asyncio
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInternalError,
    JsonRpcInvalidParams,
    JsonRpcMethodNotFound,
    JsonRpcRequestCancelled,
)
from pygls.protocol import LanguageServerProtocol

from foretype.lsp.admission import Admission, Stage
from foretype.lsp.envelope import Call, Id, Malformed, Reply, unwrap
from foretype.lsp.log import log
from foretype.lsp.parameters import parameters_of

Handler = Callable[[Any], object]


class Protocol(LanguageServerProtocol):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.exit_status: int | None = None
        # Ends the serving, from any thread.
        self.hang_up: Callable[[], None] = lambda: None
        self._admission = Admission()
        self._own: dict[str, Handler] = {
            types.INITIALIZE: self.lsp_initialize,
            types.SHUTDOWN: self._shut_down,
            types.CANCEL_REQUEST: lambda params: self._cancel(params.id),
            types.WORKSPACE_EXECUTE_COMMAND: self._execute_command,
        }

    def receive(self, body: bytes) -> None:
        match unwrap(body):
            case Malformed(id, error):
                self.refuse(id, error)
            case Reply() as reply:
                self._take_reply(reply)
            case Call(id=None, method=types.EXIT):
                self.exit_status = 0 if self._admission.stage is Stage.SHUT_DOWN else 1
            case Call(id=None) as notification:
                self._take_notification(notification)
            case request:
                self._take_request(request)

    def refuse(self, id: Id | None, error: JsonRpcException) -> None:
        if id is None:
            log.warning(error.message)
        self._answer(id, error={"code": error.code, "message": error.message})

    def _take_request(self, request: Call) -> None:
        assert request.id is not None
        try:
            self._admission.check(request)
            if not (handler := self._handler(request.method, request=True)):
                raise JsonRpcMethodNotFound(f"There is no request named {request.method[:100]}.")
            params = parameters_of(request, self._converter)
        except JsonRpcException as error:
            self.refuse(request.id, error)
            return
        self._admission.unanswered.add(request.id)
        self._execute_handler(request.id, handler, partial(self._finish_request, request.id, request.method), (params,))

    def _finish_request(self, id: Id, method: str, work: Future[Any]) -> None:
        self._admission.unanswered.remove(id)
        self._request_futures.pop(id, None)
        if work.cancelled():
            self.refuse(id, JsonRpcRequestCancelled())
        elif isinstance(error := work.exception(), JsonRpcException):
            self.refuse(id, error)
        elif error:
            log.error("%s failed.", method, exc_info=error)
            self.refuse(id, JsonRpcInternalError(f"{type(error).__name__} in the server. Its log says where."))
        else:
            if method == types.INITIALIZE:
                self._admission.stage = Stage.SERVING
            self._answer(id, result=work.result())

    def _take_notification(self, call: Call) -> None:
        if self._admission.stage is not Stage.SERVING or not (handler := self._handler(call.method, request=False)):
            return
        try:
            params = parameters_of(call, self._converter)
        except JsonRpcException as error:
            log.warning(error.message)
            return
        key = str(uuid.uuid4())
        self._execute_handler(key, handler, partial(self._finish_notification, key, call.method), (params,))

    def _finish_notification(self, key: str, method: str, work: Future[Any]) -> None:
        self._request_futures.pop(key, None)
        if not work.cancelled() and (error := work.exception()):
            log.error("%s failed.", method, exc_info=error)

    def _take_reply(self, reply: Reply) -> None:
        # Only our own requests have a result type, so a stray reply cannot settle one of the editor's.
        if reply.id is not None and reply.id in self._result_types:
            error = types.ResponseError(types.LSPErrorCodes.RequestFailed, "The editor refused.")
            self._handle_response(reply.id, reply.result, error if reply.failed else None)

    def _handler(self, method: str, *, request: bool) -> Handler | None:
        is_request = method in ("foretype/explain", "foretype/models") or self.get_result_type(method) is not None
        return self._own.get(method) or self.fm.features.get(method) if is_request == request else None

    def _answer(self, id: Id | None, **outcome: object) -> None:
        self._send_data({"jsonrpc": self.VERSION, "id": id, **outcome})

    def _cancel(self, id: Id) -> None:
        if id in self._admission.unanswered and (work := self._request_futures.get(id)):
            work.cancel()

    def _shut_down(self, _: None) -> None:
        self._admission.stage = Stage.SHUT_DOWN
        for id in tuple(self._admission.unanswered):
            self._cancel(id)

    async def _execute_command(self, params: types.ExecuteCommandParams) -> object:
        """pygls's own would let a cancelled command run on."""
        if not (command := self.fm.commands.get(params.command)):
            raise JsonRpcInvalidParams(f"There is no such command. There are: {', '.join(self.fm.commands)}.")
        result = command(params.arguments or [])
        return await result if asyncio.iscoroutine(result) else result
