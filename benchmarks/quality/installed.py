"""Real projects with their dependencies installed, and which names in them are a library's.

That is decided by go-to-definition in Jedi and in TypeScript's language service, which share no code with Foretype.
"""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks.projects import Project
from benchmarks.standins import BUILD

_FOLDER = BUILD / "projects" / "installed"
_JUDGES = Path(__file__).with_name("judges")
_PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
# The date pins the dependencies of the dependencies.
_NPM = ("npm", "install", "--silent", "--ignore-scripts", "--legacy-peer-deps", "--before=2024-12-20", "--prefix")


@dataclass(frozen=True)
class Installed:
    project: Project
    dependencies: str

    @property
    def root(self) -> Path:
        return _FOLDER / self.project.package.replace("/", "+")

    def install(self) -> Path:
        """The sources are copied anew, since a benchmark that was stopped may have left a hole in one."""
        sources = self.project.fetch()
        shutil.copytree(sources, self.root / sources.name, dirs_exist_ok=True)
        if not (done := self.root / ".installed").exists():
            if self.project.language == "Python":
                _run(sys.executable, "-m", "venv", "--without-pip", venv := self.root / ".venv")
                _run(*_PIP, "--python", venv, "install", "--no-deps", "--no-compile", *self.dependencies.split())
            else:
                _run(*_NPM, self.root, *self.dependencies.split())
            done.touch()
        return self.root

    def library_names(self, lines: list[tuple[str, int]]) -> list[list[tuple[str, int]]]:
        """For each path and row, the names that are defined in a library, with the columns that they end at."""
        question, kept = json.dumps(lines), self.root / ".names"
        if not kept.exists() or not kept.read_text().startswith(f"{question}\n"):
            if not (tools := _FOLDER / "judges").exists():
                _run(*_PIP, "install", "--target", tools, "jedi==0.19.2", "parso==0.8.4")
                _run(*_NPM, tools, "typescript@5.7.2")
            is_python = self.project.language == "Python"
            judge = (sys.executable, _JUDGES / "names.py") if is_python else ("node", _JUDGES / "names.cjs")
            kept.write_text(f"{question}\n{_run(*judge, tools.resolve(), self.root.resolve(), given=question)}")
        return json.loads(kept.read_text().partition("\n")[2])


def _run(*command: str | Path, given: str = "") -> str:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout


_REACT = "react@18.3.1 @types/react@18.3.12 @types/react-dom@18.3.1"
_ARRAYS = "numpy==2.1.3 pandas==2.2.3 matplotlib==3.9.3"

INSTALLED = {
    "tuning": (
        Installed(
            Project("flask==3.0.3", "flask", "Python", "BSD-3-Clause"),
            "werkzeug==3.1.3 jinja2==3.1.4 click==8.1.7 itsdangerous==2.2.0 blinker==1.9.0 markupsafe==3.0.2",
        ),
        Installed(
            Project("httpie==3.2.4", "httpie", "Python", "BSD-3-Clause"),
            "requests==2.32.3 urllib3==2.2.3 pygments==2.18.0 rich==13.9.4 multidict==6.1.0 defusedxml==0.7.1 "
            "requests-toolbelt==1.0.0 charset-normalizer==3.4.0",
        ),
        Installed(
            Project("geopandas==1.0.1", "geopandas", "Python", "BSD-3-Clause"),
            f"{_ARRAYS} shapely==2.0.6 pyproj==3.7.0 packaging==24.2 pytest==8.3.4",
        ),
        Installed(
            Project("@reduxjs/toolkit@2.5.0", "package/src", "TypeScript", "MIT"),
            f"{_REACT} immer@10.1.1 redux@5.0.1 redux-thunk@3.1.0 reselect@5.1.1 react-redux@9.2.0 msw@2.6.8 "
            "@testing-library/react@16.1.0 @testing-library/dom@10.4.0",
        ),
        Installed(Project("@tiptap/core@2.10.3", "package/src", "TypeScript", "MIT"), "@tiptap/pm@2.10.3"),
        Installed(
            Project("ra-ui-materialui@5.4.1", "package/src", "TypeScript", "MIT"),
            f"{_REACT} ra-core@5.4.1 @mui/material@5.16.9 react-hook-form@7.54.0 react-router-dom@6.28.0 clsx@2.1.1 "
            "@tanstack/react-query@5.62.0 @types/lodash@4.17.13 @testing-library/react@16.1.0 "
            "@testing-library/dom@10.4.0",
        ),
    ),
    "reporting": (
        Installed(
            Project("fastapi==0.115.6", "fastapi", "Python", "MIT"),
            "starlette==0.41.3 pydantic==2.10.3 pydantic-core==2.27.1 typing-extensions==4.12.2 anyio==4.7.0",
        ),
        Installed(
            Project("mkdocs==1.6.1", "mkdocs", "Python", "BSD-2-Clause"),
            "click==8.1.7 jinja2==3.1.4 markdown==3.7 markupsafe==3.0.2 pyyaml==6.0.2 watchdog==6.0.0 packaging==24.2 "
            "pathspec==0.12.1 ghp-import==2.1.0 mergedeep==1.3.4 pyyaml-env-tag==0.1 babel==2.16.0",
        ),
        Installed(Project("seaborn==0.13.2", "seaborn", "Python", "BSD-3-Clause"), f"{_ARRAYS} scipy==1.14.1"),
        Installed(
            Project("@apollo/server@4.11.2", "package/src", "TypeScript", "MIT"),
            "@apollo/server@4.11.2 graphql@16.9.0 @types/node@20.17.10 @types/cors@2.8.17 @types/uuid@9.0.8",
        ),
        Installed(
            Project("@tanstack/react-query@5.62.0", "package/src", "TypeScript", "MIT"),
            f"{_REACT} @tanstack/query-core@5.62.0",
        ),
        Installed(
            Project("@refinedev/antd@5.45.1", "package/src", "TypeScript", "MIT"),
            f"{_REACT} @refinedev/core@4.56.0 @refinedev/ui-types@1.23.1 @tanstack/react-query@4.36.1 antd@5.22.3 "
            "dayjs@1.11.13 sunflower-antd@1.0.0-beta.3 react-markdown@6.0.3",
        ),
    ),
}
