"""Which sources are asked, and the share of the budget that each may claim."""

from foretype.context.cells import EarlierCells
from foretype.context.definitions import Definitions
from foretype.context.edits import RecentEdits
from foretype.context.scene import Source
from foretype.context.similar import SimilarSnippets
from foretype.context.windows import ProjectWindows
from foretype.settings import Settings
from foretype.workspace.index import Index

# In the order that they claim.
SHARES = {"cells": 0.4, "edits": 0.12, "definitions": 0.15, "project": 0.5, "tabs": 0.35}


def recipe(index: Index, settings: Settings) -> tuple[dict[str, Source], dict[str, float]]:
    workspace = index.project.workspace
    if settings.recipe == "copilot":
        return {"tabs": SimilarSnippets(workspace, 60, query_lines=60, per_tab=1, most=4)}, {"tabs": 0.5}
    sources: dict[str, Source] = {
        "cells": EarlierCells(workspace),
        "edits": RecentEdits(workspace),
        "definitions": Definitions(index),
        "project": ProjectWindows(index),
        "tabs": SimilarSnippets(workspace, settings.snippet_lines),
    }
    chosen = [name for name in SHARES if name in settings.sources and settings.snippet_lines]
    return {name: sources[name] for name in chosen}, SHARES
