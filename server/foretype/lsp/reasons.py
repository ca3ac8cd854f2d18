"""Why a request had no suggestion, in the user's words."""

from foretype.workspace.document import Position
from foretype.workspace.exclusion import SECRET
from foretype.workspace.paths import aliases_of
from foretype.workspace.place import HOLDS_A_SECRET, objection
from foretype.workspace.tabs import Workspace

TOO_SLOW = "Too slow: you had moved on before the model finished."
TOO_FAR_RIGHT = "The suggestion belongs further left than the cursor, which ghost text cannot show."
MODEL_STOPPED = "The model stopped."


def no_place(workspace: Workspace, uri: str, at: Position) -> str:
    if document := workspace.document(uri):
        return f"This line {objection(document, at, workspace.encoding) or HOLDS_A_SECRET}."
    return excluded(workspace, uri) or "The editor has not opened this file."


def excluded(workspace: Workspace, uri: str) -> str:
    """Empty unless the file is excluded. The editor need not have opened it."""
    if workspace.document(uri) is not None:
        return ""
    if not (reason := workspace.exclusion(uri) or workspace.exclusions.of(aliases_of(uri))):
        return ""
    return "This file is excluded." if reason == SECRET else f"This file is excluded: {reason}."
