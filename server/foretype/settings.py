"""Every setting, with its type, default and description, and the order in which sources override each other."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal, get_args
from urllib.parse import unquote

import msgspec
import platformdirs
from msgspec import Meta

FormatName = Literal[
    "auto",
    "plain",
    "qwen",
    "starcoder2",
    "deepseek",
    "codellama",
    "codegemma",
    "granite",
    "granite4",
    "codestral",
    "mellum",
    "seed",
]
SourceName = Literal["cells", "edits", "definitions", "project", "tabs"]
# Settings by name, and where they came from.
Source = tuple[Mapping[str, object], str]
# Settings that are never shown, and that editors are not asked to keep.
SECRETS = ("api_key", "login")
_URL = re.compile(r"(?P<scheme>\w+://)(?:(?P<login>[^/?#]*)@)?(?P<rest>.*)", re.DOTALL)


class SettingsError(Exception):
    """A setting that cannot be used. The message names it and where it came from."""


class Settings(msgspec.Struct, frozen=True):
    enabled: Annotated[bool, Meta(description="Whether to suggest at all. If not, no model loads.")] = True
    model: Annotated[
        str,
        Meta(min_length=1, description="A catalogue name, a `.gguf` path, `owner/repo/file.gguf`, or a server's URL."),
    ] = "auto"
    api_key: Annotated[str, Meta(description="The bearer token for a server. `FORETYPE_API_KEY` overrides it.")] = ""
    login: Annotated[
        str, Meta(description="`user:password` for a server behind basic authentication. Goes with one `model`.")
    ] = ""
    timeout_seconds: Annotated[
        float, Meta(gt=0, le=3600, description="How long a server may take over one request before it counts as lost.")
    ] = 30
    gpu_layers: Annotated[
        int, Meta(ge=-1, description="Layers to put on the GPU: -1 for as many as fit, 0 for none.")
    ] = -1
    threads: Annotated[
        int, Meta(ge=0, le=256, description="CPU threads for the model: 0 for one per core, up to 8.")
    ] = 0
    idle_minutes: Annotated[
        float, Meta(ge=0, le=10080, description="Minutes until an unused model is unloaded: 0 to keep it loaded.")
    ] = 30
    exclude: Annotated[
        tuple[str, ...], Meta(description="Patterns, as in `.gitignore`, of files that are never read or completed.")
    ] = ()
    format: Annotated[
        FormatName, Meta(description="The prompt format: `auto` reads it from the model's own tokens.")
    ] = "auto"
    layout: Annotated[
        Literal["anchored", "standard"],
        Meta(description="`standard` puts the middle marker at the cursor, and reads the suffix on every key."),
    ] = "anchored"
    prompt_tokens: Annotated[
        int, Meta(ge=0, le=32768, description="The prompt's size in tokens: 0 to suit the model's speed.")
    ] = 0
    recipe: Annotated[
        Literal["foretype", "copilot"],
        Meta(description="`copilot` takes context as GitHub Copilot first did: 60-line snippets of open tabs alone."),
    ] = "foretype"
    sources: Annotated[
        tuple[SourceName, ...], Meta(description="Where context comes from, besides the lines around the cursor.")
    ] = get_args(SourceName)
    rerank: Annotated[
        Literal["auto", "on", "off"],
        Meta(description="Whether the model ranks its own context in idle time: `auto` where it reads fast enough."),
    ] = "auto"
    ngrams: Annotated[
        bool, Meta(description="Whether what your own code does after the same words counts in the model's odds.")
    ] = True
    snippet_lines: Annotated[
        int, Meta(ge=0, le=60, description="The longest snippet from a similar tab: 0 for no excerpts at all.")
    ] = 20
    confidence: Annotated[
        float, Meta(ge=0, le=1, description="How sure the model must be: lower it for more and longer suggestions.")
    ] = 0.5
    block_lines: Annotated[int, Meta(ge=1, le=100, description="The longest suggestion in lines: 1 for no blocks.")] = (
        16
    )

    def __post_init__(self) -> None:
        if 0 < self.prompt_tokens < 64:
            raise ValueError("prompt_tokens must be 0, or at least 64")
        if not re.fullmatch(r"\s*[!-~]*\s*", self.api_key):
            raise ValueError("api_key must be one word in ASCII")
        if url := _URL.fullmatch(self.model.strip()):
            if url["scheme"].lower() not in ("http://", "https://") or re.search(r"[?@]", url["rest"]):
                raise ValueError(
                    "a model's URL must be http(s)://[user:password@]host[:port][/path][#name], "
                    "with any /, ? or # in the password percent-encoded. A key goes in api_key"
                )
            # With its login taken out, the model's URL can be shown anywhere.
            msgspec.structs.force_setattr(self, "model", url["scheme"] + url["rest"])
            msgspec.structs.force_setattr(self, "login", unquote(url["login"] or "") or self.login)

    def __repr__(self) -> str:
        shown = (f"{name}={getattr(self, name)!r}" for name in self.__struct_fields__ if name not in SECRETS)
        return f"Settings({', '.join(shown)})"

    @property
    def is_remote(self) -> bool:
        return bool(_URL.fullmatch(self.model))

    def overridden(self, values: Mapping[str, object], source: str) -> "Settings":
        for name in values.keys() - set(self.__struct_fields__):
            close = get_close_matches(name, self.__struct_fields__, n=1)
            hint = f"Did you mean {close[0]!r}?" if close else f"There are: {', '.join(self.__struct_fields__)}."
            raise SettingsError(f"Unknown setting {name!r} in {source}. {hint}")
        if values.get("model", self.model) != self.model:
            values = {"login": "", **values}
        try:
            changed = msgspec.convert({**msgspec.structs.asdict(self), **values}, Settings)
        except msgspec.ValidationError as error:
            raise SettingsError(f"Bad setting in {source}: {str(error).replace('$.', '')}.") from error
        # An editor that sends its default, `[]`, must not erase the patterns in `config.toml`.
        earlier = self.exclude if "exclude" in values else ()
        return msgspec.structs.replace(changed, exclude=(*earlier, *changed.exclude))


def config_file() -> Path:
    return platformdirs.user_config_path("foretype", appauthor=False, roaming=True) / "config.toml"


def user_sources(command_line: Mapping[str, object]) -> list[Source]:
    """`config.toml`, then the environment, then the command line."""
    path = config_file()
    try:
        sources: list[Source] = [(tomllib.loads(path.read_text("utf-8-sig")), str(path))]
    except (FileNotFoundError, NotADirectoryError):
        sources = []
    except OSError as error:
        raise SettingsError(f"Could not read {path}: {error.strerror}. Check it and its folder.") from error
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"Could not read {path} as UTF-8 TOML: {error}.") from error
    for name, variable in (("model", "FORETYPE_MODEL"), ("api_key", "FORETYPE_API_KEY")):
        if value := os.environ.get(variable):
            sources.append(({name: value}, variable))
    return [*sources, (command_line, "the command line")]


def merged(sources: Iterable[Source]) -> Settings:
    """The defaults, overridden by each source in turn."""
    settings = Settings()
    for values, source in sources:
        settings = settings.overridden(values, source)
    return settings


def user_settings(command_line: Mapping[str, object]) -> Settings:
    return merged(user_sources(command_line))
