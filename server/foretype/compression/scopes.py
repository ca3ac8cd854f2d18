"""The inputs that an editor can name: its tabs, or its project. Each is added in steps that a key can interrupt."""

from collections.abc import Iterator

from foretype.compression.sources import Inputs
from foretype.workspace.files import LeftOut
from foretype.workspace.paging import redact_ahead
from foretype.workspace.paths import locate
from foretype.workspace.project import Project


def add_tabs(inputs: Inputs, project: Project) -> Iterator[None]:
    workspace = project.workspace
    for uri in workspace.uris:
        workspace.review(uri)
        if reason := workspace.why_no_context(uri):
            inputs.add(LeftOut(locate(uri, "", workspace.folders).path or "untitled", reason))
        elif tab := workspace.document(uri):
            yield from redact_ahead(tab)
            inputs.add(tab)
        yield


def add_project(inputs: Inputs, project: Project) -> Iterator[None]:
    # The listing is kept up only while the user types, and a new file must not be missed.
    yield from project.list_files(inputs.add)
    for file in sorted(project.listed):
        if not isinstance(found := project.read(file), LeftOut):
            yield from redact_ahead(found)
        inputs.add(found)
        yield
