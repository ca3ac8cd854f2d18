"""VS Code's extension gets the program's path, in the user's settings."""

from pathlib import Path

import platformdirs

from foretype.install import jsonc, places

NEXT_STEP = (
    "To install the extension, run this in Foretype's checkout:\n"
    "  make vsix && code --install-extension dist/foretype.vsix"
)


def default_file() -> Path:
    return platformdirs.user_config_path("Code", appauthor=False, roaming=True) / "User/settings.json"


def edit(text: str) -> str:
    return jsonc.with_string(text, "foretype.path", places.program())
