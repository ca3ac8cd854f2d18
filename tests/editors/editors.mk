CONDA = micromamba create --yes --quiet --prefix "$(CURDIR)/$(patsubst %/bin,%,$(@D))" --channel conda-forge
EDITORS := build/nvim/bin/nvim build/nvim-0.10/bin/nvim build/helix/bin/hx build/emacs/bin/emacs

.PHONY: test-editors

test-editors: all $(EDITORS)
	build/nvim/bin/stylua --check --config-path clients/neovim/stylua.toml clients/neovim lua
	$(BIN)/pytest tests/editors

build/nvim/bin/nvim:
	$(CONDA) 'nvim=0.12' stylua

build/nvim-0.10/bin/nvim:
	$(CONDA) 'nvim=0.10'

build/helix/bin/hx:
	$(CONDA) 'helix=25.07' tmux

build/emacs/bin/emacs:
	$(CONDA) 'emacs=30'
