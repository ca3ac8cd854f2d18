"""The one way to get an engine."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from operator import attrgetter

from foretype.engine.interface import Engine, Progress
from foretype.engine.ipc.client import joined
from foretype.engine.ipc.protocol import Load
from foretype.settings import Settings

_connection = attrgetter("model", "api_key", "login", "timeout_seconds", "idle_minutes")


def open_engine(
    settings: Settings, on_progress: Callable[[Progress], None] = lambda _: None
) -> AbstractAsyncContextManager[Engine]:
    """Entering the result downloads and loads the model, or connects to the server that has it."""
    if settings.is_remote:
        # Importing the HTTP client would delay the reply to `initialize`.
        from foretype.engine.remote.engine import open_remote

        return open_remote(settings, on_progress)
    return joined(settings, on_progress)


def is_same_engine(before: Settings, after: Settings) -> bool:
    """Whether an engine that was opened with the first settings serves for the second."""
    if before.is_remote or after.is_remote:
        return _connection(before) == _connection(after)
    return Load.of(before) == Load.of(after) and before.idle_minutes == after.idle_minutes
