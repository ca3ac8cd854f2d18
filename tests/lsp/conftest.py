import asyncio
from contextlib import AsyncExitStack

import pytest

from foretype.evaluation.connection import SERVER, Connection

INLINE = {"textDocument": {"inlineCompletion": {}}}
URI = "file:///project/areas.py"


class Client(Connection):
    def open(self, text, uri=URI, language="python"):
        self.notify(
            "textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": language, "version": 0, "text": text}}
        )

    def insert(self, line, character, text, uri=URI):
        at = {"line": line, "character": character}
        changes = [{"range": {"start": at, "end": at}, "text": text}]
        self.notify("textDocument/didChange", {"textDocument": {"uri": uri, "version": 1}, "contentChanges": changes})

    def configure(self, **settings):
        self.notify("workspace/didChangeConfiguration", {"settings": {"foretype": settings}})

    def ask(self, line, character, uri=URI, explicit=True, method="inlineCompletion"):
        params = {"textDocument": {"uri": uri}, "position": {"line": line, "character": character}}
        return self.request(f"textDocument/{method}", {**params, "context": {"triggerKind": 1 if explicit else 2}})

    async def texts(self, *arguments, **options):
        """The first suggestion, if there is one."""
        return (await self.alternatives(*arguments, **options))[:1]

    async def lines(self, *arguments, **options):
        """The same, without the further lines that may follow."""
        return [text.splitlines()[0] for text in await self.texts(*arguments, **options)]

    async def alternatives(self, *arguments, **options):
        return [item["insertText"] for item in (await self.ask(*arguments, **options))["result"]["items"]]

    def sent(self, method):
        return [message["params"] for message in self.received if message["method"] == method]

    async def message(self):
        while not self.sent("window/showMessage"):
            await asyncio.sleep(0.01)
        return self.sent("window/showMessage")[-1]["message"]


@pytest.fixture
async def start(tiny):
    """Starts the real server, as an editor with those capabilities would."""
    async with AsyncExitStack() as stack:

        async def start(capabilities=INLINE, options=None, arguments=("--model", "tiny"), answers=(), **params):
            client = await stack.enter_async_context(Client([*SERVER, "--stdio", *arguments]))
            client.answers.update(answers)
            params = {"processId": None, "rootUri": "file:///project", "capabilities": capabilities, **params}
            reply = await client.request("initialize", {**params, "initializationOptions": options})
            client.capabilities = reply["result"]["capabilities"]
            client.notify("initialized", {})
            return client

        yield start
