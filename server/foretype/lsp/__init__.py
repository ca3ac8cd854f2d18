"""The language server. Nothing outside it knows the protocol."""
