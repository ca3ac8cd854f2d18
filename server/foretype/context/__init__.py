"""Chooses what goes into a prompt. `builder.py` has the whole of it."""
