"""A temporary copy of a project, so that measuring never touches the user's files."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from foretype.evaluation.holes import Hole


@contextmanager
def copy_of(project: Mapping[str, str]) -> Iterator[Path]:
    with TemporaryDirectory(prefix="foretype-") as scratch:
        root = Path(scratch) / "project"
        for path, text in project.items():
            _write(root / path, text)
        yield root


@contextmanager
def with_hole(root: Path, hole: Hole) -> Iterator[None]:
    """The hole's text must be missing from the disk too, or the index would give it away."""
    whole = (path := root / hole.path).read_bytes()
    _write(path, hole.before + hole.after)
    yield
    path.write_bytes(whole)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
