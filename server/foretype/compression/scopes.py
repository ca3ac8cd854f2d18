"""The inputs that an editor can name: its tabs, or its project."""

import asyncio

from foretype.compression.sources import Inputs
from foretype.workspace.project import Project
from foretype.workspace.tabs import Workspace


def tab_inputs(workspace: Workspace) -> Inputs:
    inputs = Inputs()
    for tab in reversed(workspace.neighbours("")):
        inputs.add_document(tab)
    return inputs


async def project_inputs(workspace: Workspace) -> Inputs:
    """A file at a time, so that no key waits."""
    inputs, project = Inputs(), Project(workspace)
    for _ in project.list_files():
        await asyncio.sleep(0)
    for file in sorted(project.listed):
        if document := project.document(file):
            inputs.add_document(document)
        await asyncio.sleep(0)
    return inputs
