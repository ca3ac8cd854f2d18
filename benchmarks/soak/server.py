"""The real server, with one more command, which returns its copy of some documents."""

from functools import partial

from foretype.cli import main
from foretype.lsp import server

create_session = server.create_session


async def texts(workspace, uris):
    return [document.text if (document := workspace.document(uri)) is not None else None for uri in uris]


def create_open_session(*arguments):
    session = create_session(*arguments)
    session.editor.command("texts")(partial(texts, session.workspace))
    return session


server.create_session = create_open_session
main(["serve", "--model", "tiny"])
