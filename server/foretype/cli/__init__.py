"""The `foretype` command. Each module here with a `SUMMARY`, `declare(parser)` and `run(options)` is a subcommand."""

import argparse
import os
import pkgutil
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import import_module
from io import TextIOWrapper
from types import ModuleType
from typing import cast

from foretype import __version__
from foretype.cli.terminal import inert
from foretype.engine.interface import EngineError
from foretype.settings import SettingsError


class UsageError(Exception):
    """Input that a command cannot use."""


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        try:
            _run(sys.argv[1:] if arguments is None else arguments)
        finally:
            _flush_output()
    except (EngineError, SettingsError, UsageError) as error:
        return _fail(str(error))
    # The output's reader has seen enough, as `head` does. Shells report the same for a program that SIGPIPE ends.
    except BrokenPipeError:
        return 141
    except OSError as error:
        action = f"use {error.filename}" if error.filename else "finish"
        return _fail(f"Could not {action}: {error.strerror or error}. Mend that, and run this again.")
    except KeyboardInterrupt:
        return 130
    return 0


def overrides(options: argparse.Namespace) -> dict[str, object]:
    """The settings that were given on the command line."""
    return dict(options.set) | ({"model": options.model} if options.model else {})


def _run(arguments: Sequence[str]) -> None:
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    # Importing the other commands would slow the start of `serve`.
    commands = _commands(name for name in names if name in arguments[:1]) or _commands(names)
    options = _parser(commands).parse_args(arguments)
    # On Windows a pipe would get a code page that lacks most characters.
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", errors="surrogateescape")
    commands[options.command].run(options)


def _flush_output() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        # Python would flush again as it exits, and print that failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _fail(message: str) -> int:
    with suppress(OSError):
        print(inert(message), file=sys.stderr)
    return 1


def _commands(names: Iterable[str]) -> dict[str, ModuleType]:
    modules = {name: import_module(f"{__name__}.{name}") for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, "SUMMARY")}


def _parser(commands: dict[str, ModuleType]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="foretype", description="Code completion from a model on your own machine.")
    parser.add_argument("--version", action="version", version=f"foretype {__version__}")
    choices = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, command in commands.items():
        command.declare(choices.add_parser(name, help=command.SUMMARY, description=command.SUMMARY))
    return parser
