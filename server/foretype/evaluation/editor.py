"""A small editor with ghost text, which speaks to the real server."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from foretype.engine.interface import EngineError
from foretype.evaluation.connection import Connection, Message
from foretype.suggest.draft import Suggestion


@dataclass
class Buffer:
    """An open file, as the text on each side of the cursor."""

    uri: str
    before: str
    after: str
    version: int = 0

    def position(self, shift: int = 0) -> Message:
        text = self.before[: len(self.before) + shift] if shift < 0 else self.before + self.after[:shift]
        return {"line": text.count("\n"), "character": len(text) - text.rfind("\n") - 1}


class Editor:
    def __init__(self, connection: Connection, root: Path) -> None:
        self.connection, self._root = connection, root

    def open(self, path: str, before: str, after: str = "") -> Buffer:
        buffer = Buffer((self._root / path).as_uri(), before, after)
        item = {"uri": buffer.uri, "languageId": "", "version": 0, "text": before + after}
        self.connection.notify("textDocument/didOpen", {"textDocument": item})
        return buffer

    def close(self, buffer: Buffer) -> None:
        self.connection.notify("textDocument/didClose", {"textDocument": {"uri": buffer.uri}})

    def type(self, buffer: Buffer, text: str, *, erases: int = 0, overwrites: int = 0, ahead: str = "") -> None:
        """Put `text` before the cursor and `ahead` after it, in place of so many characters on each side."""
        span = {"start": buffer.position(-erases), "end": buffer.position(overwrites)}
        buffer.before = buffer.before[: len(buffer.before) - erases] + text
        buffer.after = ahead + buffer.after[overwrites:]
        buffer.version += 1
        document = {"uri": buffer.uri, "version": buffer.version}
        changes = [{"range": span, "text": text + ahead}]
        self.connection.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    async def ask(self, buffer: Buffer, *, explicit: bool = False) -> Suggestion | None:
        cursor, context = buffer.position(), {"triggerKind": 1 if explicit else 2}
        params = {"textDocument": {"uri": buffer.uri}, "position": cursor, "context": context}
        for item in (await self.connection.request("textDocument/inlineCompletion", params))["result"]["items"]:
            overwritten = item["range"]["end"]["character"] - cursor["character"]
            return Suggestion(item["insertText"], overwrites=buffer.after[:overwritten])
        return None

    async def wait_for_model(self) -> None:
        await self.ask(Buffer("untitled:nothing", "", ""), explicit=True)
        for message in self.connection.received:
            if message["method"] == "window/showMessage" and message["params"]["type"] == 1:
                raise EngineError(message["params"]["message"].removeprefix("Foretype: "))


@asynccontextmanager
async def editor_for(root: Path, settings: Mapping[str, object]) -> AsyncIterator[Editor]:
    """An editor on the project at `root`, once its model has loaded."""
    capabilities = {"general": {"positionEncodings": ["utf-32"]}, "textDocument": {"inlineCompletion": {}}}
    async with Connection() as connection:
        await connection.request(
            "initialize",
            {
                "processId": None,
                "rootUri": root.as_uri(),
                "capabilities": capabilities,
                "initializationOptions": settings,
            },
        )
        connection.notify("initialized", {})
        editor = Editor(connection, root)
        await editor.wait_for_model()
        yield editor
