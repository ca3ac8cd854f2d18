"""`foretype compress`"""

import asyncio
import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from pathlib import Path

from tqdm import tqdm

from foretype.cli import UsageError, overrides
from foretype.cli.arguments import add_json, add_settings, positive
from foretype.cli.loading import loaded
from foretype.cli.terminal import inert
from foretype.compression.compressor import compress
from foretype.compression.inputs import Inputs
from foretype.compression.ranking import Judge
from foretype.compression.report import Compressed
from foretype.compression.request import DEFAULT_RATE, CompressionError, Request
from foretype.engine.interface import Progress
from foretype.settings import Settings, user_settings

SUMMARY = "cut code to a token budget, keeping what tells a model most about a query"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files and folders; - or none for standard input")
    parser.add_argument("--query", metavar="TEXT", help="a question, or code to continue; none for a summary")
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--budget", type=positive, metavar="N", help="the most tokens to print")
    size.add_argument("--rate", type=float, help=f"the share of the tokens to keep (default {DEFAULT_RATE})")
    parser.add_argument("--tokenizer", metavar="ENCODING", help="count in a tiktoken encoding, such as o200k_base")
    parser.add_argument("--preserve", action="append", metavar="REGEX", help="keep each statement with such a line")
    parser.add_argument("--language", default="", metavar="ID", help="of standard input, or in place of the files' own")
    parser.add_argument("--quiet", action="store_true", help="print no progress and no report")
    add_settings(parser)
    add_json(parser)


def run(options: Namespace) -> None:
    settings = user_settings(overrides(options))
    try:
        request = Request.of({name: getattr(options, name) for name in Request.__struct_fields__})
        result = asyncio.run(compress(_inputs(options, settings), request, _judging(settings, quiet=options.quiet)))
    except CompressionError as error:
        raise UsageError(str(error)) from error
    if options.json:
        print(json.dumps(asdict(result)))
        return
    sys.stdout.buffer.write((inert(result.text) if sys.stdout.isatty() else result.text).encode())
    sys.stdout.buffer.flush()
    if not options.quiet:
        print(inert("\n".join(_report(result))), file=sys.stderr)


def _inputs(options: Namespace, settings: Settings) -> Inputs:
    if not options.paths and sys.stdin.isatty():
        raise UsageError("Name a file or a folder to compress, or pipe code in.")
    inputs = Inputs(options.language, settings.exclude)
    for path in options.paths or ["-"]:
        if path == "-":
            inputs.add_stream(sys.stdin.buffer, "stdin")
        else:
            inputs.add_path(Path(path))
    return inputs


@asynccontextmanager
async def _judging(settings: Settings, *, quiet: bool) -> AsyncIterator[Judge]:
    async with loaded(settings) as engine:
        with tqdm(bar_format="{l_bar}{bar}| {remaining}", desc="Counting", leave=False, disable=quiet or None) as bar:

            def show(progress: Progress) -> None:
                if not progress.done:
                    bar.set_description(progress.step)
                    bar.reset(progress.total)
                bar.update(progress.done - bar.n)

            yield Judge(engine, on_progress=show)


def _report(result: Compressed) -> Iterator[str]:
    if kept := [chunk for chunk in result.chunks if chunk.reason]:
        yield "\n      AMI  fate     because    chunk"
    for chunk in kept:
        ami = "" if chunk.ami is None else f"{chunk.ami:.4g}"
        place = f"{chunk.path}:{chunk.first_line}-{chunk.last_line} {chunk.name}".rstrip()
        yield f"{ami:>9}  {chunk.fate:7}  {chunk.reason:9}  {place}"
    yield from result.notes
    if result.tokens == result.input_tokens:
        yield "The input already fits."
    else:
        yield f"Kept {result.tokens:,} of {result.input_tokens:,} tokens, for a budget of {result.budget:,}."
