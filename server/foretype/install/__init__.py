"""Sets up editors, and diagnoses an install. The server never imports it."""


class SetupError(Exception):
    """An editor cannot be set up. The message names the cause and the next step."""
