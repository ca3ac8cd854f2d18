"""`foretype eval`"""

import asyncio
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

import msgspec
from tqdm import tqdm

from foretype.cli import UsageError, overrides
from foretype.cli.arguments import add_json, add_settings, assignment, positive
from foretype.cli.loading import loaded
from foretype.evaluation.editor import editor_for
from foretype.evaluation.holes import dig_holes, read_project
from foretype.evaluation.replay import Typist
from foretype.evaluation.scores import Scored, figures, figures_table, paired_intervals
from foretype.settings import SECRETS, Settings, user_settings
from foretype.workspace.privacy.exclusion import Exclusions

SUMMARY = "replay typing on a copy of your code, and measure the suggestions"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default=".", metavar="DIR")
    parser.add_argument("--places", type=positive, default=12, help="how many places to type at (default 12)")
    parser.add_argument("--seed", type=int, default=0, help="chooses the places (default 0)")
    parser.add_argument("--key-ms", type=positive, default=100, help="the time from key to key (default 100)")
    parser.add_argument("--human", action="store_true", help="type with auto-closed brackets and backspaces")
    parser.add_argument(
        "--against", action="append", type=assignment, metavar="NAME=VALUE", help="compare with this setting changed"
    )
    add_settings(parser)
    add_json(parser)


def run(options: Namespace) -> None:
    settings = msgspec.structs.replace(user_settings(overrides(options)), enabled=True)
    setups = {settings.model: settings}
    if options.against:
        other = settings.overridden(dict(options.against), "--against")
        # The settings have taken any password out of the model's URL.
        shown = dict(options.against) | dict.fromkeys(SECRETS, "…") | {"model": other.model}
        setups[" ".join(f"{name}={shown[name]}" for name, _ in options.against)] = other
    scored = asyncio.run(_replay(options, setups))
    columns = {label: figures(takes) for label, takes in scored.items()}
    intervals = paired_intervals(*scored.values()) if options.against else None
    if options.json:
        # msgspec writes a figure that has no cases as null, where json would write NaN.
        print(msgspec.json.encode({"setups": columns, "intervals": intervals}).decode())
    else:
        print(figures_table(columns, intervals))


async def _replay(options: Namespace, setups: dict[str, Settings]) -> dict[str, list[Scored]]:
    if not (root := Path(options.folder)).is_dir():
        raise UsageError(f"{root} is not a folder.")
    patterns, warn = [pattern for each in setups.values() for pattern in each.exclude], partial(print, file=sys.stderr)
    if reason := Exclusions.for_command(patterns, lambda _: None).of_path(root):
        raise UsageError(f"{root} is excluded: {reason}.")
    project = read_project(root, options.seed, Exclusions.for_command(patterns, warn, root))
    if not (holes := dig_holes(project, options.places, options.seed)):
        raise UsageError(f"Found no source file under {root} with three lines of code in a row.")
    for settings in setups.values():
        # A download shows its progress, and a bad second model fails before the first is measured.
        async with loaded(settings):
            pass
    typist, scored = Typist(options.key_ms / 1000, options.human, options.seed), {}
    for label, settings in setups.items():
        start = partial(editor_for, settings=msgspec.structs.asdict(settings))
        bar = tqdm(holes, label, unit="place", file=sys.stderr, disable=None)
        scored[label] = [Scored(take) async for take in typist.replay(project, bar, start)]
    return scored
