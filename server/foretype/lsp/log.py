"""The server's log, which is its standard error: editors keep that. It has no text of the user's, and an end."""

import logging
import sys
import threading
import traceback
from collections.abc import Iterator
from typing import TextIO

# Less than a pipe holds, so an editor that never reads the log cannot block the server.
MAX_LOG_BYTES = 60_000
_FRAMES = 12

log = logging.getLogger("foretype")


def keep_log() -> None:
    """Takes over each way in which Python and our libraries write to standard error."""
    logging.basicConfig(handlers=[_Log(sys.stderr)], force=True)
    # pygls logs each refused request and each late cancellation. `report_server_error` logs the real failures.
    logging.getLogger("pygls.protocol").setLevel(logging.CRITICAL)
    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: log.error("The server failed.", exc_info=error)
    threading.excepthook = lambda failure: log.error("A thread failed.", exc_info=failure.exc_value)
    sys.unraisablehook = lambda failure: log.error("A clean-up failed.", exc_info=failure.exc_value)


class _Log(logging.Handler):
    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self._stream, self._room = stream, MAX_LOG_BYTES

    def emit(self, record: logging.LogRecord) -> None:
        if self._room < 0:
            return
        entry = "".join(_lines(record))
        self._room -= len(entry.encode(errors="backslashreplace"))
        self._stream.write(entry if self._room >= 0 else "The log is full. Restart the server for another.\n")
        self._stream.flush()


def _lines(record: logging.LogRecord) -> Iterator[str]:
    """Libraries quote whole messages, and any exception may quote its input. So only their places are given."""
    if record.name.partition(".")[0] == log.name:
        yield f"{record.getMessage()}\n"
    else:
        yield f"{record.levelname} from {record.name}, at {record.filename}:{record.lineno}.\n"
    if record.exc_info and (error := record.exc_info[1]):
        yield from traceback.format_tb(error.__traceback__, -_FRAMES)
        yield f"{type(error).__name__}\n"
