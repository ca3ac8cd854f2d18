"""One key's path, from a place in a document to an edit that fits there. `inline.py` has the whole of it."""
