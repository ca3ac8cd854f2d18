"""Checks each thing that a suggestion depends on, in order."""

import shutil
from collections.abc import AsyncIterator, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from foretype import __version__
from foretype.engine import calibration
from foretype.engine.catalogue import HubModel, look_up
from foretype.engine.hardware import gpu_backend
from foretype.engine.interface import Calibration, Description, EngineError
from foretype.engine.ipc.process import model_name
from foretype.engine.opening import open_engine
from foretype.install import SetupError, places
from foretype.prompt.formats import Format
from foretype.settings import Settings, SettingsError, config_file, user_settings
from foretype.workspace.privacy.exclusion import Exclusions

# Even the smallest models guess over half the tokens of code.
_LEAST_RIGHT = 0.3


@dataclass(frozen=True)
class Finding:
    subject: str
    verdict: Literal["ok", "warning", "error"]
    # For a warning or an error, with what to do about it.
    text: str


async def examine(command_line: Mapping[str, object]) -> AsyncIterator[Finding]:
    yield _install()
    try:
        settings = user_settings(command_line)
        Exclusions().set_patterns(settings.exclude)
        yield _settings(settings)
        for finding in _model(await _load(settings), settings):
            yield finding
    except SettingsError as error:
        yield Finding("settings", "error", str(error))
    except EngineError as error:
        yield Finding("model", "error", str(error))
    except Exception as error:
        yield Finding("model", "error", f"Could not load it: {error!r}. Check the `model` setting.")


def _install() -> Finding:
    try:
        program = places.program()
    except SetupError as error:
        return Finding("install", "error", str(error))
    text = f"Foretype {__version__} at {program}."
    if not (on_path := shutil.which("foretype")):
        return Finding("install", "warning", f"{text} It is not on PATH: add it, or run `foretype setup EDITOR`.")
    if not Path(on_path).samefile(program):
        return Finding("install", "warning", f"{text} Editors that search PATH will find another, {on_path}.")
    return Finding("install", "ok", text)


def _settings(settings: Settings) -> Finding:
    if not settings.enabled:
        return Finding("settings", "warning", f"Suggestions are turned off. Set enabled = true in {config_file()}.")
    path = config_file()
    return Finding("settings", "ok", f"Read {path}." if path.exists() else f"There is no {path}, and none is needed.")


async def _load(settings: Settings) -> Description:
    """Never downloads."""
    model = None if settings.is_remote else look_up(model_name(settings))
    if isinstance(model, HubModel) and not model.path.exists():
        raise EngineError(f"It is not downloaded yet. Run `foretype pull {settings.model}`.")
    async with open_engine(settings) as engine:
        return engine.describe()


def _model(model: Description, settings: Settings) -> Iterator[Finding]:
    yield Finding("model", "ok", model.path)
    yield _device(model, settings)
    speed = model.speed
    yield Finding("speed", "ok", f"Reads {speed.prefill:,.0f} tokens a second, and writes {speed.decode:,.0f}.")
    if not model.remote:
        yield from _calibration(calibration.load(model, Format(model.vocabulary, settings.format).name))
    # These name an unused GPU with the command that gets it used, and a model that is too slow here.
    yield from (Finding("advice", "warning", notice) for notice in model.notices)
    yield from (Finding("missing", "warning", lack) for lack in (model.remote.lacks if model.remote else ()))


def _calibration(measured: Calibration) -> Iterator[Finding]:
    if not measured.tokens:
        yield Finding(
            "accuracy", "ok", "Not measured yet. That happens in an editor, when you stop typing for a while."
        )
        return
    weights, (slope, bias, votes) = ", ".join(f"{each:.2f}" for each in measured.ngram_weights), measured.reliability
    text = (
        f"Of {measured.tokens:,} tokens of your code, the model guessed {measured.right_alone:.0%}, and "
        f"{measured.right_with_ngrams:.0%} with n-grams. Their weights are {weights}; "
        f"its odds count with slope {slope:.2f}, bias {bias:.2f} and {votes:.2f} for their votes."
    )
    yield Finding("accuracy", "ok", text)
    if measured.right_alone < _LEAST_RIGHT:
        advice = "That is so few that the prompt format is probably wrong. Set `format`, or choose a model for code."
        yield Finding("format", "warning", advice)
    if measured.anchoring_hurts:
        yield Finding("layout", "warning", "This model needs the standard layout, which is slower, and is given that.")


def _device(model: Description, settings: Settings) -> Finding:
    if model.device != "CPU":
        return Finding("device", "ok", f"{model.device}.")
    if settings.gpu_layers == 0:
        return Finding("device", "ok", "CPU, since gpu_layers is 0.")
    if gpu_backend():
        return Finding("device", "warning", "CPU, though there is a GPU.")
    return Finding("device", "ok", "CPU. Found no GPU that llama.cpp could use.")
