"""A small editor with ghost text: the keys that type a text, a buffer, and its requests to the real server."""

import random
import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from foretype.engine.interface import EngineError
from foretype.evaluation.connection import SERVER, Connection, Message
from foretype.evaluation.holes import Hole

_CLOSER_OF = {"(": ")", "[": "]", "{": "}", '"': '"'}
_SLIPS_PER_LETTER = 0.04


@dataclass(frozen=True)
class Key:
    text: str
    # How much of the true text stands before the cursor afterwards. None after a slip.
    progress: int | None = None
    # The characters that the key removes before the cursor, and after it.
    erases: int = 0
    overwrites: int = 0
    # The closer that the editor adds after the cursor.
    ahead: str = ""


def steady_keys(text: str) -> list[Key]:
    """A key for each character. Enter also indents the next line, as editors do."""
    return [Key(match[0], match.end()) for match in re.finditer(r"\n[ \t]*|.", text)]


def human_keys(text: str, choose: random.Random) -> list[Key]:
    """The keys for the text in an editor that closes brackets and quotes, with slips that are deleted at once."""
    pairs, keys, done = _pairs(text), [], 0
    for key in steady_keys(text):
        if key.text.isalpha() and choose.random() < _SLIPS_PER_LETTER:
            slip = choose.choice("asdfjklm".replace(key.text, ""))
            keys += [Key(slip), Key("", done, erases=1)]
        ahead = text[pairs[done]] if done in pairs else ""
        keys.append(Key(key.text, key.progress, overwrites=done in pairs.values(), ahead=ahead))
        done += len(key.text)
    return keys


def _pairs(text: str) -> dict[int, int]:
    """From each opener's offset to its closer's, where both are on one line."""
    pairs: dict[int, int] = {}
    openers: list[int] = []
    for offset, character in enumerate(text):
        if openers and character == _CLOSER_OF[text[openers[-1]]]:
            pairs[openers.pop()] = offset
        elif character in _CLOSER_OF:
            openers.append(offset)
        elif character == "\n":
            openers.clear()
    return pairs


class Buffer:
    """An open file with a cursor. Only the cursor's line changes, so a key costs the same in a file of any size."""

    def __init__(self, uri: str, before: str, after: str) -> None:
        self.uri, self.version = uri, 0
        *self.above, self.left = before.split("\n")
        self.right, *self.below = after.split("\n")

    def position(self, shift: int = 0) -> Message:
        return {"line": len(self.above), "character": len(self.left) + shift}

    def press(self, key: Key) -> None:
        *finished, self.left = (self.left[: len(self.left) - key.erases] + key.text).split("\n")
        self.above += finished
        self.right = key.ahead + self.right[key.overwrites :]
        self.version += 1


class Editor:
    def __init__(self, connection: Connection, root: Path) -> None:
        self.connection, self._root = connection, root
        self._open: list[str] = []

    def open(self, path: str, before: str, after: str = "") -> Buffer:
        buffer = Buffer((self._root / path).as_uri(), before, after)
        item = {"uri": buffer.uri, "languageId": "", "version": 0, "text": before + after}
        self.connection.notify("textDocument/didOpen", {"textDocument": item})
        self._open.append(buffer.uri)
        return buffer

    async def arrive(self, hole: Hole) -> Buffer:
        while self._open:
            self.connection.notify("textDocument/didClose", {"textDocument": {"uri": self._open.pop()}})
        for path, text in hole.tabs.items():
            self.open(path, text)
        return self.open(hole.path, hole.before, hole.after)

    def press(self, buffer: Buffer, key: Key) -> None:
        span = {"start": buffer.position(-key.erases), "end": buffer.position(key.overwrites)}
        buffer.press(key)
        document = {"uri": buffer.uri, "version": buffer.version}
        changes = [{"range": span, "text": key.text + key.ahead}]
        self.connection.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    async def ask(self, buffer: Buffer, *, explicit: bool = False) -> Key | None:
        """The suggestion, as the key that accepts it."""
        cursor, context = buffer.position(), {"triggerKind": 1 if explicit else 2}
        params = {"textDocument": {"uri": buffer.uri}, "position": cursor, "context": context}
        for item in (await self.connection.request("textDocument/inlineCompletion", params))["result"]["items"]:
            overwritten = item["range"]["end"]["character"] - cursor["character"]
            return Key(item["insertText"], overwrites=overwritten)
        return None

    async def check_model(self) -> None:
        """Wait for the model to load, and raise any error that the server has shown."""
        await self.ask(Buffer("untitled:nothing", "", ""), explicit=True)
        for message in self.connection.received:
            if message["method"] == "window/showMessage" and message["params"]["type"] == 1:
                raise EngineError(message["params"]["message"].removeprefix("Foretype: "))


@asynccontextmanager
async def editor_for(
    root: Path, settings: Mapping[str, object], server: Sequence[str] = SERVER, listens: bool = False
) -> AsyncIterator[Editor]:
    """An editor on the project at `root`, once its model has loaded. It `listens` for the status and refreshes."""
    capabilities: Message = {"general": {"positionEncodings": ["utf-32"]}, "textDocument": {"inlineCompletion": {}}}
    capabilities |= {"experimental": {"foretypeStatus": listens}}
    params: Message = {"processId": None, "rootUri": root.as_uri(), "capabilities": capabilities}
    async with Connection(server) as connection:
        await connection.request("initialize", params | {"initializationOptions": settings})
        connection.notify("initialized", {})
        editor = Editor(connection, root)
        await editor.check_model()
        yield editor
        await editor.check_model()
