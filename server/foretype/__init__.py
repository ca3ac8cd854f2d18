"""Code completion from a model on your own machine."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from foretype.compression.api import compress
    from foretype.compression.report import Compressed
    from foretype.compression.request import CompressionError

__version__ = "0.1.0"
__all__ = ["Compressed", "CompressionError", "compress"]

_HOMES = {"compress": "api", "Compressed": "report", "CompressionError": "request"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Importing them with the package would slow the server's start."""
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.compression.{_HOMES[name]}"), name)
