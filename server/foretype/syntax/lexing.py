"""Tells code from strings, comments and prose, with Pygments."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from foretype.syntax.languages import Language

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# A character of a word. Chinese, Japanese and Thai put no spaces between words, so theirs each stand alone.
LETTER = r"[^\W\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uff66-\uff9f\U00020000-\U0003ffff]"
# Many lexers know a long string or comment only by its end, which a line that is being typed does not have yet.
_TERMINATORS = {
    "/*": "*/",
    "(*": "*)",
    "<#": "#>",
    "<!--": "-->",
    "[[": "]]",
    '"""': '"""',
    "'''": "'''",
    "```": "```",
    "`": "`",
    "<script": "</script>",
    "<style": "</style>",
}
_OPENERS = re.compile("|".join(map(re.escape, _TERMINATORS)) + r"""|<<[-~<]?['"]?(?P<heredoc>[A-Z_]+\b)""")


class Role(Enum):
    CODE = auto()
    STRING = auto()
    # A regular expression or a character.
    LITERAL = auto()
    COMMENT = auto()
    # Also what the lexer cannot make out.
    PROSE = auto()


# By the start of a token type's name, the first that fits.
_ROLES = {
    "Token.Literal.String.Interpol": Role.CODE,
    "Token.Literal.String.Symbol": Role.PROSE,
    "Token.Literal.String.Regex": Role.LITERAL,
    "Token.Literal.String.Char": Role.LITERAL,
    "Token.Literal.String": Role.STRING,
    "Token.Literal.Scalar": Role.PROSE,
    "Token.Comment.Preproc": Role.PROSE,
    "Token.Comment": Role.COMMENT,
    "Token.Text.Whitespace": Role.CODE,
    **dict.fromkeys(("Token.Text", "Token.Generic", "Token.Other", "Token.Error"), Role.PROSE),
}


class Run(NamedTuple):
    start: int
    stop: int
    role: Role


def runs(text: str, language: Language) -> Iterator[Run]:
    """The stretches of `text` that have one role each. What the text leaves open runs on past its last line break."""
    openers = _OPENERS.finditer(text)
    terminators = dict.fromkeys(opener["heredoc"] or _TERMINATORS[opener[0]] for opener in openers)
    if language.misread:
        text = re.sub(language.misread, " ", text)
    start, stop, role = 0, 0, Role.CODE
    # The offsets that Pygments gives are wrong where one language is embedded in another.
    for _, kind, value in lexer_for(language).get_tokens_unprocessed("\n".join((text, "", *terminators, ""))):
        is_escape = role is Role.LITERAL and value.startswith("\\")
        if value and not is_escape and (following := _role(kind)) is not role:
            if start < stop:
                yield Run(start, stop, role)
            start, role = stop, following
        if (stop := stop + len(value)) > len(text) + 1:
            break
    yield Run(start, stop, role)


@cache
def lexer_for(language: Language) -> "Lexer":
    """The first call for a language takes up to a tenth of a second."""
    from pygments.lexers import get_lexer_by_name

    # PHP is taken to begin inside its tag. Markdown would load the lexer of each language that a fence names.
    lexer = get_lexer_by_name(language.lexer or language.name, startinline=True, handlecodeblocks=False)
    # Markup loads the lexers of its scripts and styles when it first meets them.
    list(lexer.get_tokens_unprocessed("<script>a</script><style>a</style>"))
    return lexer


@cache
def _role(kind: object) -> Role:
    return next((role for name, role in _ROLES.items() if str(kind).startswith(name)), Role.CODE)
