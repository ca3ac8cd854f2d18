"""Sets one key in JSON with comments and trailing commas, and leaves every other character as it is."""

import json
import re
from itertools import pairwise

from foretype.install.change import appended

_TOKEN = re.compile(r'//[^\r\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|[\w.+-]+|\S', re.DOTALL)


def with_string(text: str, key: str, value: str) -> str:
    """Raises `ValueError` unless the text is one object, or nothing but comments."""
    tokens = [token for token in _TOKEN.finditer(text) if not token[0].startswith(("//", "/*"))]
    written = json.dumps(value, ensure_ascii=False)
    if not tokens:
        return appended(text, f'{{\n    "{key}": {written}\n}}\n')
    if key not in (values := _parse(tokens)):
        return _inserted(text, tokens, f'"{key}": {written}')
    if not isinstance(values[key], str | None):
        raise ValueError(f"{key} is not a string")
    old = _value_of(key, tokens)
    return text if values[key] == value else text[: old.start()] + written + text[old.end() :]


def _parse(tokens: list[re.Match[str]]) -> dict[str, object]:
    words = [token[0] for token in tokens]
    strict = (word for word, following in pairwise([*words, ""]) if word != "," or following not in ("}", "]"))
    try:
        values = json.loads(" ".join(strict))
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON ({error.msg})") from error
    if not isinstance(values, dict):
        raise ValueError("it is not a JSON object")
    return values


def _value_of(key: str, tokens: list[re.Match[str]]) -> re.Match[str]:
    """The key's last value at the top level, which is the one that counts."""
    depth, found = 0, []
    for token, following, value in zip(tokens, tokens[1:], tokens[2:], strict=False):
        depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
        if depth == 1 and following[0] == ":" and json.loads(token[0]) == key:
            found.append(value)
    return found[-1]


def _inserted(text: str, tokens: list[re.Match[str]], entry: str) -> str:
    """Insert the key as the first entry, so that no other line needs a comma."""
    opener, first = tokens[:2]
    lead = text[text.rfind("\n", 0, first.start()) + 1 : first.start()]
    indent = lead if lead.isspace() and first[0] != "}" else "    "
    rest = text[opener.end() :]
    comma = "" if first[0] == "}" else ","
    line_break = "" if re.match(r"[ \t]*\r?\n", rest) else "\n"
    return f"{text[: opener.end()]}\n{indent}{entry}{comma}{line_break}{rest}"
