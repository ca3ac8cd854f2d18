"""What a model's name stands for."""

import re
import stat
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from foretype.engine.interface import EngineError


@dataclass(frozen=True)
class HubModel:
    repository: str
    file: str
    megabytes: int = 0
    revision: str | None = None
    # Set where the repository has no GGUF: the files that `file` is made from.
    sources: tuple[str, ...] = ()

    @property
    def folder(self) -> Path:
        return platformdirs.user_cache_path("foretype", appauthor=False) / "models" / self.repository

    @property
    def path(self) -> Path:
        return self.folder / self.file


CATALOGUE = {
    "tiny": HubModel(
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        "smollm2-135m-instruct-q8_0.gguf",
        megabytes=145,
        revision="12fd25f77366fa6b3b4b768ec3050bf629380bac",
        sources=("config.json", "tokenizer.json", "model.safetensors"),
    ),
    **{
        size: HubModel(f"ggml-org/Qwen2.5-Coder-{size.upper()}-Q8_0-GGUF", f"qwen2.5-coder-{size}-q8_0.gguf", megabytes)
        for size, megabytes in {"0.5b": 530, "1.5b": 1650, "7b": 8100}.items()
    },
}
_HUB_FILE = re.compile(r"(\w[\w.-]*/\w[\w.-]*)/((?:\w[\w.-]*/)*\w[\w.+-]*\.gguf)")
_CHOICES = (
    f"Use one of auto, {', '.join(CATALOGUE)}, "
    "the path of a .gguf file, owner/repo/file.gguf on huggingface.co, or a server's http(s):// URL."
)


def default_name(*, on_gpu: bool) -> str:
    return "1.5b" if on_gpu else "0.5b"


def look_up(name: str) -> HubModel | Path:
    try:
        model = CATALOGUE.get(name.lower()) or _file_or_hub_model(name)
    # RuntimeError is for an unknown `~user`, and ValueError for a NUL or a name that is not Unicode.
    except (OSError, RuntimeError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else str(error).rstrip(".")
        raise EngineError(f"Could not open the model {name[:200]!r}: {cause}. {_CHOICES}") from error
    if isinstance(model, HubModel):
        try:
            model.path.open("rb").close()
        except FileNotFoundError:
            pass
        except OSError as error:
            raise EngineError(
                f"Could not open {model.path}: {error.strerror}. "
                "Make the cache folder readable, or set model to the path of a .gguf file."
            ) from error
    return model


def _file_or_hub_model(name: str) -> HubModel | Path:
    with suppress(FileNotFoundError, NotADirectoryError):
        if stat.S_ISREG((path := Path(name).expanduser().absolute()).stat().st_mode):
            path.open("rb").close()
            # The path must reach the engine as UTF-8.
            str(path).encode()
            return path
    # A name that begins with a folder that is here is a mistyped path, and is not sent to the hub.
    if (match := _HUB_FILE.fullmatch(name)) and not Path(name.partition("/")[0]).is_dir():
        return HubModel(match[1], match[2])
    raise EngineError(f"There is no model or file named {name}. {_CHOICES}")


def smaller_model(most_bytes: float) -> str | None:
    """The largest model of at most that size. Decoding speed goes with size, since each token reads all weights."""
    fitting = [name for name, model in CATALOGUE.items() if model.megabytes * 1e6 <= most_bytes]
    return max(fitting, key=lambda name: CATALOGUE[name].megabytes, default=None)
