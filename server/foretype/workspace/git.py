"""What only git knows of a repository: its configuration and the files that it tracks.

A repository's own configuration can name programs for git to run. `git config` runs none. `git ls-files` would run
the file system monitor, and in a partial clone a fetch, so both are turned off.
"""

import os
import shutil
import subprocess
import time
from bisect import bisect_left
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

from foretype.workspace.paths import contents_of, on_disk, stamp_of

_PATIENCE_SECONDS = 5
_POLL_SECONDS = 0.0005
# How long a newly opened file waits for git's first answers. Keys wait with it.
_FIRST_WAIT_SECONDS = 0.02
# An editor that git started has these variables, and they would override the repository that we name.
_INHERITED = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_THREADS = ThreadPoolExecutor(2, "git")


class Repository:
    """Without git, or if git refuses it, a repository has the default configuration and tracks nothing."""

    def __init__(self, top: str) -> None:
        # The root folder, as `Location.file` has it, ending in `/`.
        self.top = top
        self._folder = Path(on_disk(top))
        # A worktree has an index of its own, and shares the rest with the main one.
        self._own = _follow(self._folder / ".git", "gitdir: ") or self._folder / ".git"
        self._common = _follow(self._own / "commondir", "") or self._own
        self._users = Path(os.environ.get("XDG_CONFIG_HOME") or _expanded("~/.config"), "git")
        self._config = _Answer(self._folder, "config", "-z", "--get-regexp", r"^core\.(excludesfile|ignorecase)$")
        self._tracked = _Answer(self._folder, "ls-files", "-z")
        self._first_deadline = time.monotonic() + _FIRST_WAIT_SECONDS

    def refresh(self) -> None:
        """Ask git again in the background, if the answers may have changed."""
        self._config.refresh(self._common / "config", self._users / "config", _expanded("~/.gitconfig"))
        self._tracked.refresh(self._own / "index")

    def is_fresh(self) -> bool:
        """Whether git has answered the latest questions, after a moment's wait."""
        return not wait([*self._config.runs, *self._tracked.runs], _POLL_SECONDS).not_done

    def has_answered(self) -> bool:
        """Whether git has ever answered. Until it has, whatever is asked below would wait for it."""
        patience = max(self._first_deadline - time.monotonic(), 0)
        return not wait([self._config.runs[0], self._tracked.runs[0]], patience).not_done

    @property
    def ignore_files(self) -> list[Path]:
        """The ignore files outside the working tree, the weaker first."""
        named = self._settings().get("core.excludesfile", str(self._users / "ignore"))
        return [self._folder / _expanded(named), self._common / "info/exclude"]

    @property
    def ignores_case(self) -> bool:
        return self._settings().get("core.ignorecase", "no").lower() in ("true", "yes", "on", "1", "")

    def tracks(self, path: str) -> bool:
        """Whether git tracks that file, or any file in that folder. A folder's path ends in `/`."""
        names, wanted = self._tracked.output(), path.removeprefix(self.top).encode(errors="surrogateescape")
        wanted += b"" if path.endswith("/") else b"\0"

        def name_at(offset: int) -> bytes:
            return names[names.rfind(b"\0", 0, offset) + 1 : names.find(b"\0", offset)]

        # git sorts the names. Searched in place, a million of them cost no time to split.
        return names.startswith(wanted, bisect_left(range(len(names)), wanted.rstrip(b"\0"), key=name_at))

    def _settings(self) -> dict[str, str]:
        entries = (entry.partition("\n") for entry in os.fsdecode(self._config.output()).split("\0"))
        return {name: value for name, _, value in entries}


class _Answer:
    """A git command's output. While the command runs again, its last output stands."""

    def __init__(self, folder: Path, *arguments: str) -> None:
        self._folder, self._arguments = folder, arguments
        self._stamps: object = None
        self.runs: list[Future[bytes]] = []

    def refresh(self, *sources: Path) -> None:
        if (stamps := list(map(stamp_of, sources))) != self._stamps and all(run.done() for run in self.runs):
            self._stamps = stamps
            self.runs = [*self.runs[-1:], _THREADS.submit(_git, self._folder, self._arguments)]

    def output(self) -> bytes:
        return self.runs[-1 if self.runs[-1].done() else 0].result()


def _git(folder: Path, arguments: tuple[str, ...]) -> bytes:
    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    with suppress(OSError, subprocess.SubprocessError):
        if program := _program(folder):
            return subprocess.run(
                [program, "-C", folder, "-c", "core.fsmonitor=", *arguments],
                env=environment | {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_PATIENCE_SECONDS,
                check=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            ).stdout
    return b""


def _program(project: Path) -> str | None:
    """The path of git, never in the project. Given a bare name, Windows would try the working directory first."""
    folders = (Path(folder) for folder in os.get_exec_path())
    trusted = (folder for folder in folders if folder.is_absolute() and not folder.resolve().is_relative_to(project))
    name = "git.exe" if os.name == "nt" else "git"
    return next(filter(None, (shutil.which(str(folder / name)) for folder in trusted)), None)


def _follow(file: Path, prefix: str) -> Path | None:
    """The folder that one of git's pointer files names."""
    pointer = os.fsdecode(contents_of(file)).strip()
    return file.parent / pointer.removeprefix(prefix) if pointer else None


def _expanded(path: str) -> Path:
    # `Path.expanduser` raises for a user who does not exist.
    return Path(os.path.expanduser(path))  # noqa: PTH111
