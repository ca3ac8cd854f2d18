"""What a completer has to say between requests."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Listener:
    # Given something for the user to know.
    notice: Callable[[str], None] = lambda _: None
    # Given a document's URI, when asking again there would get more lines.
    lengthened: Callable[[str], None] = lambda _: None
