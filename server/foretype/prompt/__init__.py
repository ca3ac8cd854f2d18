"""Pure functions from pieces of text to a prompt that fits its budget."""
