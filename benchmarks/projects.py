"""The pinned projects that the benchmarks type into. Settings are tuned on one set and reported on the other."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks.standins import BUILD


@dataclass(frozen=True)
class Project:
    # A requirement for pip, with `==`, or for npm, with `@`.
    package: str
    sources: str
    language: str
    licence: str

    def fetch(self) -> Path:
        folder = BUILD / "projects" / self.package
        if not (folder / self.sources).exists():
            folder.mkdir(parents=True, exist_ok=True)
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary", ":all:"]
            command = pip if "==" in self.package else ["npm", "pack", "--silent"]
            subprocess.run([*command, self.package], cwd=folder, check=True, stdout=subprocess.DEVNULL)
            [archive] = [*folder.glob("*.whl"), *folder.glob("*.tgz")]
            shutil.unpack_archive(archive, folder, "zip" if archive.suffix == ".whl" else "gztar")
        return folder / self.sources


PROJECTS = {
    "tuning": (
        Project("click==8.1.7", "click", "Python", "BSD-3-Clause"),
        Project("immer@10.1.1", "package/src", "TypeScript", "MIT"),
        Project("commander@12.1.0", "package/lib", "JavaScript", "MIT"),
        Project("bcrypt@5.1.1", "package/src", "C++", "MIT"),
    ),
    "reporting": (
        Project("httpx==0.28.1", "httpx", "Python", "BSD-3-Clause"),
        Project("@tanstack/query-core@5.62.0", "package/src", "TypeScript", "MIT"),
        Project("fastify@5.1.0", "package/lib", "JavaScript", "MIT"),
        Project("tree-sitter@0.22.1", "package/vendor/tree-sitter/lib/src", "C", "MIT"),
    ),
}
