"""`foretype serve`"""

from argparse import Namespace

from foretype.cli import overrides
from foretype.lsp.start import serve


def run(options: Namespace) -> None:
    serve(overrides(options))
