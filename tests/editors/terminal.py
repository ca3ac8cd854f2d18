"""A terminal to type into and to read, from tmux."""

import os
import subprocess
import time
import uuid

from tests.editors.programs import TMUX


def until(condition, describe=lambda: ""):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.01)
    return result


class Terminal:
    def __enter__(self):
        self._name = f"foretype-{uuid.uuid4().hex[:8]}"
        return self

    def __exit__(self, *_):
        self._tmux("kill-server", check=False)

    def run(self, *command):
        self._tmux("new-session", "-d", "-x", "140", "-y", "40", *map(str, command))

    @property
    def screen(self):
        return self._tmux("capture-pane", "-p")

    @property
    def cursor_column(self):
        return int(self._tmux("display-message", "-p", "#{cursor_x}"))

    def press(self, *keys):
        """Keys by tmux's names, or text."""
        self._tmux("send-keys", *keys)

    def see(self, text):
        until(lambda: text in self.screen, lambda: f"No {text!r} in:\n{self.screen}")

    def see_no(self, text):
        until(lambda: text not in self.screen, lambda: f"Still {text!r} in:\n{self.screen}")

    def _tmux(self, *arguments, check=True):
        command = [TMUX, "-u", "-f", os.devnull, "-L", self._name, *arguments]
        environment = os.environ | {"LC_ALL": "C.UTF-8"}
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=check, env=environment).stdout
