"""`foretype setup`"""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from foretype.cli import UsageError
from foretype.install import SetupError, emacs, helix, neovim, vscode
from foretype.install.change import Change

SUMMARY = "show the change that sets up an editor, and make it if you agree"
_EDITORS = {"neovim": neovim, "helix": helix, "emacs": emacs, "vscode": vscode}


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("editor", choices=_EDITORS, metavar="EDITOR", help=", ".join(_EDITORS))
    parser.add_argument("--yes", action="store_true", help="do not ask")
    parser.add_argument("--file", type=Path, help="the file to change, if the editor's is not in its usual place")
    parser.add_argument("--language", action="append", metavar="NAME", help="for Helix: this one, not the usual ones")


def run(options: Namespace) -> None:
    editor = _EDITORS[options.editor]
    if options.language and editor is not helix:
        raise UsageError("--language is for Helix. The other editors need no list of languages.")
    edit = partial(helix.edit, languages=options.language) if options.language else editor.edit
    try:
        change = Change.of(options.file or editor.default_file(), edit)
        if change.diff:
            print(change.diff, end="\n\n")
            if not (options.yes or _agrees()):
                raise UsageError("Nothing was changed. Answer y, or pass --yes, to make the change.")
            change.apply()
    except SetupError as error:
        raise UsageError(str(error)) from error
    print(f"Changed {change.path}." if change.diff else "Its settings already have Foretype, so nothing was changed.")
    print(editor.NEXT_STEP)


def _agrees() -> bool:
    try:
        return input("Make this change? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False
