"""Plays the user: an editor, the typing replay, and its scores. The server never imports it."""
