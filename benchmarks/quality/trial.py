"""Puts cursors to the real pipeline, as explicit requests for one line."""

from collections.abc import AsyncIterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from benchmarks.quality.cursors import Cursor
from foretype.completion.inline import Completer
from foretype.engine.interface import Engine
from foretype.evaluation.holes import copy_of, with_hole
from foretype.settings import Settings
from foretype.workspace.document import Position
from foretype.workspace.index import Indexer
from foretype.workspace.place import Place
from foretype.workspace.postings import WORD
from foretype.workspace.tabs import Workspace


class Outcome(NamedTuple):
    exact: bool
    names_reached: int
    names: int


async def outcomes(engine: Engine, cursors: Sequence[Cursor], settings: Settings) -> list[Outcome]:
    results = []
    async for cursor, completer, place in scenes(engine, cursors, settings):
        reached = cursor.names & set(WORD.findall(completer.explain(place).spelled(place)))
        found = await completer.alternatives(place, 1)
        exact = isinstance(found, list) and found[0].text.rstrip() == cursor.truth
        results.append(Outcome(exact, len(reached), len(cursor.names)))
    return results


async def scenes(
    engine: Engine, cursors: Sequence[Cursor], settings: Settings
) -> AsyncIterator[tuple[Cursor, Completer, Place]]:
    for files, folder in {id(cursor.files): (cursor.files, cursor.root) for cursor in cursors}.values():
        with nullcontext(folder) if folder else copy_of(files) as root:
            workspace = Workspace([root.as_uri()])
            completer = Completer(Indexer(workspace), engine, settings)
            for cursor in (cursor for cursor in cursors if cursor.files is files):
                with with_hole(root, cursor.hole):
                    opened = _open(workspace, root, cursor)
                    *above, before = cursor.hole.before.split("\n")
                    place = completer.place(opened[-1], Position(len(above), len(before)))
                    await completer.prefetcher.catch_up(place, patience=60)
                    yield cursor, completer, place
                    for uri in opened:
                        workspace.close(uri)
            completer.close()


def _open(workspace: Workspace, root: Path, cursor: Cursor) -> list[str]:
    """Returns the URIs, the cursor's last."""
    hole = cursor.hole
    texts = {(root / path).as_uri(): text for path, text in hole.tabs.items()}
    own = [*cursor.cells, hole.before + hole.after]
    uris = [f"cell:{root / hole.path}#{n}" for n in range(len(own))] if cursor.cells else [(root / hole.path).as_uri()]
    workspace.notebooks[hole.path] = uris
    for uri, text in (texts := texts | dict(zip(uris, own, strict=True))).items():
        workspace.open(uri, "", text)
    for path, text in cursor.edited:
        workspace.focus((root / path).as_uri()).replace_all(text)
    return list(texts)
