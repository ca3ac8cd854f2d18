"""Where `make test-editors` installs the editors."""

from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
NEOVIM = {"0.10": ROOT / "build/nvim-0.10/bin/nvim", "0.12": ROOT / "build/nvim/bin/nvim"}
HELIX = ROOT / "build/helix/bin/hx"
TMUX = ROOT / "build/helix/bin/tmux"
EMACS = ROOT / "build/emacs/bin/emacs"
