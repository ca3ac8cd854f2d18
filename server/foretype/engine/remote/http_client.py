"""HTTP to one server and nowhere else. Its failures become ours here, without the user's secrets."""

import asyncio
import json
import ssl
from base64 import b64encode
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import httpx2
import msgspec

from foretype.engine.interface import EngineError, EngineLost
from foretype.settings import Settings, config_file

T = TypeVar("T")
Body = Mapping[str, object]

_CONNECT_SECONDS = 5
_KEEP_ALIVE_SECONDS = 300
_LONGEST_COMPLAINT = 300


class Refused(EngineError):
    """The server is well, but will not answer this request."""


class NotFound(Refused):
    """The server has no such path, or no such model."""


class HttpClient:
    def __init__(self, settings: Settings) -> None:
        # Docs of OpenAI-style servers give the URL with its `/v1`.
        self.url = settings.model.partition("#")[0].rstrip("/").removesuffix("/v1")
        self._seconds = settings.timeout_seconds
        key, login = settings.api_key.strip(), b64encode(settings.login.encode()).decode()
        self._secrets = [secret for secret in (key, login, settings.login.partition(":")[2]) if secret]
        self._client = httpx2.AsyncClient(
            base_url=_checked(self.url),
            headers={"Authorization": f"Basic {login}" if login else f"Bearer {key}"} if key or login else None,
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            limits=httpx2.Limits(keepalive_expiry=_KEEP_ALIVE_SECONDS),
            # A redirect, or a proxy from the environment, would take the user's code to a host that they never named.
            follow_redirects=False,
            trust_env=False,
            verify=httpx2.create_ssl_context(),
        )
        self.host = self._client.base_url.netloc.decode()

    async def aclose(self) -> None:
        await self._client.aclose()

    async def request(self, path: str, reply: type[T], body: Body | None = None, *, at_least: float = 0) -> T:
        """A POST if there is a body, else a GET. `at_least` lengthens the time-out."""
        async with self._response(path, body, max(at_least, self._seconds)) as response:
            return msgspec.json.decode(await response.aread(), type=reply)

    async def stream(self, path: str, event: type[T], body: Body, take: Callable[[T], None]) -> None:
        """Pass on each server-sent event, or line of JSON. Cancelling closes the connection, which stops the server."""
        async with self._response(path, body, self._seconds) as response:
            rest = b""
            # `aiter_lines` would also split at U+2028, which JSON leaves as it is.
            async for chunk in response.aiter_bytes():
                *lines, rest = (rest + chunk).split(b"\n")
                for line in lines:
                    if (data := line.removeprefix(b"data:").strip()).startswith(b'{"error"'):
                        raise EngineLost(f"{self.url} failed: {self._complaint(data)}. See the server's log.")
                    if data.startswith(b"{"):
                        take(msgspec.json.decode(data, type=event))

    @asynccontextmanager
    async def _response(self, path: str, body: Body | None, seconds: float) -> AsyncIterator[httpx2.Response]:
        try:
            async with asyncio.timeout(seconds):
                response = await self._send(path, body)
                try:
                    if not response.is_success:
                        raise self._error(response.status_code, self._complaint(await response.aread()))
                    yield response
                finally:
                    await response.aclose()
        except TimeoutError:
            raise EngineLost(
                f"{self.url} did not answer in {seconds:g} s. If it is only slow, raise timeout_seconds."
            ) from None
        except httpx2.RequestError as error:
            raise self._unreachable(_cause(error)) from None
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise NotFound(f"{self.url}{path} is not llama-server's, Ollama's or vLLM's. Check the URL.") from None

    async def _send(self, path: str, body: Body | None) -> httpx2.Response:
        request = self._client.build_request("GET" if body is None else "POST", path, json=body)
        # The server may close a kept connection just as we use it.
        with suppress(httpx2.RemoteProtocolError, httpx2.ReadError, httpx2.WriteError):
            return await self._client.send(request, stream=True)
        return await self._client.send(request, stream=True)

    def _unreachable(self, cause: BaseException) -> EngineError:
        match cause:
            case ssl.SSLCertVerificationError():
                return EngineError(
                    f"The certificate of {self.url} is not trusted: {cause.verify_message}. "
                    "If it is from a private authority, name that one's file in SSL_CERT_FILE."
                )
            case ConnectionRefusedError():
                reason = "the connection was refused"
            case TimeoutError() | asyncio.CancelledError():
                reason = "it does not answer"
            case _:
                reason = self._redacted(str(cause)).rstrip(".") or "the connection broke"
        return EngineLost(f"Could not reach {self.url}: {reason}. Check the URL, and that the server is running.")

    def _error(self, status: int, complaint: str) -> EngineError:
        answered = f"{self.url} answered {status}"
        if status < 400:
            return EngineError(
                f"{answered}, a redirect. Code goes only to the URL in model, so put the final one there."
            )
        if status in (401, 403):
            return EngineError(
                f"{answered}: it {'refused the key or login' if self._secrets else 'wants a key'}. "
                f"Set FORETYPE_API_KEY, or api_key in {config_file()}."
            )
        if status in (404, 405):
            return NotFound(f"{answered}: {complaint}. Check that it is the URL of llama-server, Ollama or vLLM.")
        kind = EngineLost if status in (408, 429) or status >= 500 else Refused
        return kind(f"{answered}: {complaint}. If that goes on, see the server's log.")

    def _complaint(self, body: bytes) -> str:
        """The server's own words, from `{"error": {"message": …}}` and the like."""
        said: Any = body.decode(errors="replace")
        with suppress(msgspec.DecodeError):
            said = msgspec.json.decode(said)
        for key in ("error", "message", "detail"):
            said = said.get(key, said) if isinstance(said, dict) else said
        return " ".join(self._redacted(str(said)).split())[:_LONGEST_COMPLAINT].rstrip(".") or "no reason given"

    def _redacted(self, text: str) -> str:
        for secret in self._secrets:
            # Inside a structured complaint, quotes and backslashes are escaped.
            for spelling in (json.dumps(secret)[1:-1], repr(secret)[1:-1], secret):
                text = text.replace(spelling, "…")
        return text


def _checked(url: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL):
        if (parsed := httpx2.URL(url)).host and 0 <= (parsed.port or 0) < 2**16:
            return parsed
    raise EngineError("The model's URL has no valid host and port. Write it like http://127.0.0.1:8080.")


def _cause(error: BaseException) -> BaseException:
    """The system's own error says the most."""
    while not (isinstance(error, OSError) and error.errno) and (inner := error.__cause__ or error.__context__):
        error = inner
    return error
