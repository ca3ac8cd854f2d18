"""The `foretype` command. Each subcommand imports what it needs when it runs, so that `serve` starts fast."""

import argparse
import json
import sys
from collections.abc import Sequence
from importlib import import_module

from foretype import __version__
from foretype.engine.interface import EngineError
from foretype.settings import SettingsError


class UsageError(Exception):
    """Input that a command cannot use."""


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        import_module(f"foretype.cli.{options.command}").run(options)
    except (EngineError, SettingsError, UsageError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def overrides(options: argparse.Namespace) -> dict[str, object]:
    """The settings that were given on the command line."""
    return dict(options.set) | ({"model": options.model} if options.model else {})


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="foretype", description="Code completion from a model on your own machine.")
    parser.add_argument("--version", action="version", version=f"foretype {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *, prints_data: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.add_argument("--model", help="auto, tiny, 0.5b, 1.5b, 7b, a .gguf path, or owner/repo/file.gguf")
        added.add_argument(
            "--set", action="append", default=[], type=_assignment, metavar="NAME=VALUE", help="any other setting"
        )
        if prints_data:
            added.add_argument("--json", action="store_true", help="print JSON")
        return added

    serve = command("serve", "run the language server on standard input and output", prints_data=False)
    serve.add_argument("--stdio", action="store_true", help="accepted because some editors pass it")
    for at_cursor in (
        command("complete", "print the suggestion at a cursor"),
        command("explain", "print the prompt for a cursor, and what was left out of it"),
    ):
        at_cursor.add_argument("cursor", metavar="FILE:LINE:COL", help="lines and columns count from 1")
        at_cursor.add_argument("--tab", action="append", default=[], metavar="FILE", help="another open file")
    command("pull", "download a model and check that it loads").add_argument("name", nargs="?", metavar="MODEL")
    replay = command("eval", "replay typing on a copy of your code, and measure the suggestions")
    replay.add_argument("folder", nargs="?", default=".", metavar="DIR")
    replay.add_argument("--places", type=_positive, default=12, help="how many places to type at (default 12)")
    replay.add_argument("--seed", type=int, default=0, help="chooses the places (default 0)")
    replay.add_argument("--key-ms", type=_positive, default=100, help="the time from key to key (default 100)")
    replay.add_argument("--human", action="store_true", help="type with auto-closed brackets and backspaces")
    replay.add_argument(
        "--against", action="append", type=_assignment, metavar="NAME=VALUE", help="compare with this setting changed"
    )
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, not {text!r}")
    return int(text)


def _assignment(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
