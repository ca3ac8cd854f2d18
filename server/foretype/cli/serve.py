"""`foretype serve`"""

import gc
from argparse import ArgumentParser, Namespace

from foretype.cli import overrides
from foretype.cli.arguments import add_settings

SUMMARY = "run the language server on standard input and output"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="accepted because some editors pass it")
    add_settings(parser)


def run(options: Namespace) -> None:
    # lsprotocol defines a thousand classes. Collecting among them would slow the start, and later a key.
    gc.disable()
    from foretype.lsp.server import serve

    gc.freeze()
    gc.enable()
    serve(overrides(options))
