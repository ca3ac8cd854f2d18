"""Opens the files that `complete` and `explain` name, as an editor would have them."""

import re
import sys
from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from pathlib import Path

from foretype.cli import UsageError, overrides
from foretype.cli.loading import loaded
from foretype.completion.inline import Completer
from foretype.settings import user_settings
from foretype.workspace.document import Position
from foretype.workspace.index import Indexer
from foretype.workspace.paths import project_folder
from foretype.workspace.place import Place, objection
from foretype.workspace.privacy.exclusion import Exclusions
from foretype.workspace.tabs import Workspace

# A command has no idle time in which to index, so it takes the files that it can read in this long, the nearest first.
_INDEX_SECONDS = 1.0


@asynccontextmanager
async def at_cursor(options: Namespace) -> AsyncIterator[tuple[Completer, Place]]:
    if not (match := re.fullmatch(r"(.+):([1-9]\d*):([1-9]\d*)", options.cursor, re.DOTALL)):
        raise UsageError(f"Expected FILE:LINE:COL, with lines and columns counted from 1, not {options.cursor}.")
    path, position = Path(match[1]), Position(int(match[2]) - 1, int(match[3]) - 1)
    settings = user_settings(overrides(options))
    warn = cache(partial(print, file=sys.stderr))
    workspace = Workspace([project_folder(path).as_uri()], tell=warn)
    workspace.exclusions.set_patterns(settings.exclude)
    named = Exclusions.for_command(settings.exclude, warn)
    for tab in options.tab:
        if reason := _open(workspace, Path(tab), named) or workspace.why_no_context(Path(tab).absolute().as_uri()):
            warn(f"Left out {tab}: {reason}.")
    if reason := _open(workspace, path, named):
        raise UsageError(f"Foretype makes no suggestions in {path}: {reason}.")
    _check(workspace, uri := path.absolute().as_uri(), path, position)
    async with loaded(settings) as engine:
        completer = Completer(Indexer(workspace), engine, settings)
        place = completer.place(uri, position)
        assert place
        await completer.prefetcher.catch_up(place, _INDEX_SECONDS)
        yield completer, place
        completer.close()


def _open(workspace: Workspace, path: Path, named: Exclusions) -> str:
    """Open the file, and return why it is excluded, if it is."""
    try:
        return named.of_path(path) or workspace.exclusion(workspace.open_file(path))
    except OSError as error:
        raise UsageError(f"Could not read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text (byte {error.start}). Save it as UTF-8.") from error


def _check(workspace: Workspace, uri: str, path: Path, position: Position) -> None:
    """Say why there can be no suggestion, before a model is loaded for nothing."""
    document = workspace.focus(uri)
    assert document
    if position.line >= len(document):
        raise UsageError(f"{path} ends at line {len(document)}.")
    if fault := objection(document, Position(position.line, 0), workspace.encoding):
        raise UsageError(f"Line {position.line + 1} of {path} {fault}.")
    if position.column > (length := len(document.line(position.line))):
        raise UsageError(f"Line {position.line + 1} of {path} ends at column {length + 1}.")
