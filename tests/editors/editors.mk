NVIM := build/nvim/bin/nvim

.PHONY: test-editors

test-editors: all $(NVIM)
	build/nvim/bin/stylua --check clients/neovim
	$(BIN)/pytest tests/editors

$(NVIM):
	micromamba create --yes --quiet --prefix "$(CURDIR)/build/nvim" --channel conda-forge 'nvim=0.12' stylua
