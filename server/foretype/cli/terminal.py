"""Makes the user's text safe to print, since a terminal would obey its escape sequences."""

import re


def inert(text: str) -> str:
    """The text with each control character spelled out, but for tabs and line breaks."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda control: ascii(control[0])[1:-1], text)
