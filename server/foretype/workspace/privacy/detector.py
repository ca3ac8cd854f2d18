"""Finds the secrets in a line: by a token's known form, by the name that a value is given, or because it is random.

Every pattern is bounded or possessive, so the time is linear in the line's length.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

Span = tuple[int, int]

# Tokens that say what they are

_TOKEN = re.compile(
    r"""(?:(?<![\w-])|(?<=\\[nt])|(?<=^-)|(?<=/bot))(?:
      (?:AKIA|ASIA|ABIA|ACCA)(?=[A-Z\d]{8})
    | gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt)-|npm_|hf_|pypi-(?=Ag)|rubygems_|dckr_pat_|do[opr]_v1_|shp(?:at|ca|ss)_
    | xox[abeprs]-|xapp-|sk-|[sr]k_(?:live|test)_|whsec_|gsk_|xai-|pplx-|r8_|lin_api_|glsa_|sq0(?:atp|csp)-
    | PMAK-|GOCSPX-|AIza|ya29\.|SG\.|hv[sb]\.|dapi|AGE-SECRET-KEY-
    | \d{8,10}:(?=AA)|eyJ(?=[\w-]{8,999}+\.eyJ)
    )(?P<body>[\w-]{8,}+(?:\.[\w-]{8,}+)*+)""",
    re.VERBOSE | re.ASCII,
)
# Places that are for a password, though nothing there names one.
_LOGIN = re.compile(
    r"""://[^\s/:@"']{0,64}+:(?P<url>[^\s/"']{3,128})@
    | :(?P<dsn>[^\s/:"']{3,64})@(?:tcp|unix)\(
    | \s(?:-u|--user)[ =]?["']?[\w.@-]{1,64}+:(?P<curl>[^\s"']{3,128}+)
    | (?:mysql\w{0,5}|mariadb)\b[^|;&]{0,80}?\s-p["']?(?P<mysql>[^\s"']{3,128}+)
    | (?:(?:sshpass|\ login)\b[^|;&]{0,80}?\s-p\ ?|redis-cli\b[^|;&]{0,80}?\s-a\ )["']?(?P<option>[^\s"']{3,128}+)
    | (?:cookieParser|SecurityKey|SecretKeySpec|[Hh]mac\.[Nn]ew|createHmac|Fernet|[Ss]erializer)\(
      (?:["']sha\d++["'],\ ?|[^"']{0,40})["'](?P<crypto>[^\s"']{8,128}+)["']
    | "(?P<java>[^\s"]{6,128}+)"\.toCharArray\(\)\)
    | _(?:AUTH|CREDENTIALS|LOGIN)(?:=|:\ )["']?\w{1,64}+[/:](?P<joined>[^\s"'/]{3,128}+)
    | (?i:jwt)\.(?:sign|verify|encode|decode)\([^"']{1,80}?,\s?["'](?P<signing>[^\s"']{3,128}+)["']
    | (?:[Aa]uth\w{0,20}+|[Cc]redentials?|login)\W{1,5}?["'][\w.@-]{1,64}+["'],\s?["'](?P<pair>[^\s"']{3,128}+)["']
    """,
    re.VERBOSE,
)

# Values that are given a secret's name

_PASSWORD = (
    r"pass(?:word|wd|phrase|code)|(?<![a-z])(?:pass|pwd?|psk)|secret|identified\ by|requirepass|securestring|_salt"
)
_KINDS_OF_KEY = (
    "api|app|access|account|aes|auth|cipher|client|cookie|crypto|encryption|hmac|jwt|licen[cs]e|master|private|secret"
    "|security|session|sign(?:ing)?|subscription"
)
_KEY = rf"(?:{_KINDS_OF_KEY})[_ .-]?key|token|bearer"
_LONGEST_VALUE = 200
_NAME = re.compile(rf"(?:(?P<password>{_PASSWORD})|{_KEY})(?:_?\d{{1,2}}|_(?:base|value|prod|dev|staging))?(?![\w-])")
# What may stand between a name and its value.
_ASSIGNMENT = re.compile(
    r"""\\?["'`]?\]?(?:\[\d*+\])?
    (?:
      (?P<direct>(?:\s*+:[\w&'\[\]|?.\ ]{1,40}+|\ string\ ?)=(?=\s*+[\w#@]{0,2}["'`(])|\s*+(?:=>|[:?]?=(?!=)|:(?!:)-?))
    | (?P<element>>(?=[^<>]{4,200}+</))
    | \s*+(?P<attribute>\{\s*+(?:(?:type|sensitive|description)\s*+=\s*+(?:"[^"]*+"|\w++)\s*+)*+default\s*+=
      |value\s?[=:])
    | \s*+(?P<operator>[!=]==?|[,({]|\)?\s*+(?:or\b|\|\||\?\?|\?:|\{))
    | (?:\ is)?\s(?!`)
    )\s*+(?:[>|]-?\s++|\(\s*+|\\\s++|(?:String::from|\[\]byte|SecretStr|Buffer\.from|[\w.]{0,20}GetBytes)\()?""",
    re.VERBOSE,
)
# A literal may lack its closing quote while it is being typed.
_LITERAL = re.compile(
    r"""(?:[bru@LN]|r\#)?(?P<quote>\\?+(?:"{3}|["'`]))(?P<value>(?:(?!(?P=quote))(?:\\.|[^\\])){4,200}+)
    (?:(?P=quote)(?!\w)|$)""",
    re.VERBOSE,
)
_BARE = re.compile(r"""(?P<value>(?!\$[A-Za-z_])[^\s"'`;,<>(){}\[\]\\]{4,200}+)(?![(\[{])""")
_REST_OF_LINE = re.compile(r"""(?P<value>(?!\$)[^\s"'`<\[{]{4,200}+)(?<![,;])(?=\s*+$|\s++\#)""")
_COMMENT_OR_SCRIPT = re.compile(r"\s*+(?:/?\*++ |(?:export |%env )?[A-Z_]++=$)")
_NOT_A_VALUE = re.compile(
    r"""\$[{(] | ^\$\w+$ | \{[\w\s.\[\]'"!:|]*+\} | \{\{ | %\( | ^%\w+%?$ | %[sd]\b | ^< | ^\[.*\]$  # a template
    | ^[@:*&!]\w[a-z_]*$ | ^[A-Z][A-Z\d]*+(?:_[A-Z\d]++)+$ | ^[A-Za-z_]++(?:\.[A-Za-z_]\w*+)+$   # a name
    | ^\w++:// | ^[~.]{0,2}/ | ^[A-Z]:\\ | \.[a-z]{2,4}$ | ^-                                    # a path or an option
    | ^\\ | \\[dwsxu] | a-z | 0-9 | (?i:^(?:utf|sha|base|latin|[hre]s)-?\d+$)                    # a pattern or a format
    | ^[\W_]*+$ | (.)\1{3} | \.\.\. | (?i:your|example|change.?(?:me|this)|placeholder|dummy|redacted)  # a stand-in
    """,
    re.VERBOSE,
)
# Words that name a secret, or its type, and are not one.
_LABEL = re.compile(
    r"""(?:[a-z]++[ .-]){0,2}(?:\w*_)?(?:pass(?:word|wd|phrase)?|pwd|secret|token|(?:api)?key|auth)s?
      (?:_\w*|(?:[ .-][a-z]++){0,2}:?)
    | true|false|none|null|undefined|str(?:ing)?|text|required|optional|hidden|test|inherit""",
    re.VERBOSE,
)

# Values that look like a password, anywhere near a word for one or in a call that logs in

_LIKE_A_PASSWORD = re.compile(r"""(?<![^\s"'`=:>{])(?=\S{0,40}?\d)[A-Za-z\d][\w!@#$%^&*?+.-]{7,39}+(?![^\s"'`;<}\\])""")
_HAS_SIGN = re.compile(r"^(?=.*[A-Za-z]{2})(?=.*\d).*[!@#$%^&*]")
_WORDS_AND_DIGITS = re.compile(r"(?i:(?!sha|base|u?int|float|python|argon|pbkdf))[A-Za-z]{4,}+\d{2,}+[A-Za-z]*+")
_PASSWORD_CUE = re.compile(r"pass(?:word|wd|phrase)|(?<![a-z])(?:pwd?|pass(?=\W{1,4}\s?$|\s?[=:]))(?![a-z])")
_LATER_ARGUMENT = re.compile(
    r"""(?i:connect(?:ion)?|log_?in|authenticate|credentials?|client|\bbind|begin|ftp|PDO)\(.*,\s?["']$"""
)

# Values that look random

# An escape is matched so that it is never taken for the start of a run.
_RUN = re.compile(
    r"""\\(?:x\w\w|u\w{4}|U\w{8}|.)
    | (?P<run>(?:(?<=["'])[+/_-]{1,3}+)?[A-Za-z\d][\w+/~-]{11,}+(?:==?+(?![\w=]))?)
    | \w++""",
    re.VERBOSE | re.ASCII,
)
_LONG_RUN = re.compile(r"[A-Za-z\d][\w+/~-]{19}", re.ASCII)
_HEX = re.compile(r"(?:0x)?(?=.*[a-f])(?=.*\d)[\da-f-]{16,}", re.IGNORECASE)
# The last such word before a value says whether it is a key, or a hash or an id. The latter must be its own name.
_CUE = re.compile(
    r"""(?<![a-z])(?:
      (?P<public>(?:cache|sort|public|pub|primary|partition|idempotency|object|host)[_ -]?keys?
        |[gu]?u?ids?|hash(?:es)?|sha\d*|md5|h1|checksum|integrity|digest|commit|rev(?:ision)?|fingerprint|etag|nonce
        |ssh-\w+|ecdsa-\S+|alphabet|algorithm|hasher|cipher|model|base64,)
      (?=(?![a-z])[^,;]*+$)
    | [a-z]{0,12}?(?:keys?|tokens?|secrets?|passwords?|passwd)|pass|pwd|credentials?|creds|auth|authorization|bearer
      |(?:client|api|wallet|totp)(?=\()|appid|salt|pepper|hmac|sig|hooks(?=[./])|webhooks(?=/)|dsn|cookie
    )(?![a-z])""",
    re.VERBOSE,
)
# Clients of services take an account and then its key, under any name: `search = algolia("shop", "…")`.
_CLIENT_ARGUMENT = re.compile(r"""= (?:new |await )?[\w.]++(?:\(["'][\w-]++["']\))?\([^(),]{1,40}+, ["']$""")
_CUE_REACH = 80
_RUN_LABEL = re.compile(r"(?:[a-z]{2,12}+\d{0,3}+[/_-]){1,3}+")
_NAMED_AFTER = re.compile(r"""["'`]?[;,)]{0,3}\s*+(?:[!=]==?|#|//)(.{0,40})""")
_IN_A_PATH = re.compile(r"""://[^\s"'?#]*+$""")
_IN_A_URL = re.compile(r"""://[^\s"']*+$""")
_CAMEL = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_WORD_BREAK = re.compile(r"[\W_]|(?=[A-Z][a-z]{3})")
_UNBROKEN = re.compile(r"[A-Za-z\d+/]{12}")
_COUNTING = re.compile("01234|abcde", re.IGNORECASE)
# The 300 commonest pairs of letters in the words of source code, as each letter and those that follow it.
_FOLLOWERS = """
    abcdfgiklmnprstuvwxy baceilorsuy cacehiklorstuy dadeilorstu eabcdefgilmnopqrstvwxy faefilorstuy gaeghilnorsu
    haeiorstu iabcdefgklmnoprstvxz jeo keis ladefilopstuvy mabeilmopsu nacdefgiklnopstuvy oabcdefgiklmnoprstuvwx
    padehiloprstuy qu rabcdefgiklmnoprstuvy sacefhiklmnopstuwy tacdefhilmoprstuwy uabcdefgilmnprst vaeio waehinors
    xaceipt yeilmnpst zaei
"""
_USUAL_PAIRS = {
    tuple(case(letters[0] + follower))
    for letters in _FOLLOWERS.split()
    for follower in letters[1:]
    for case in (str.lower, str.upper, str.title)
} | {(first, second) for first in "0123456789" for second in "0123456789"}
# The share of unusual pairs is about 0.7 in a random key, and under 0.2 in most names.
_ODD_NEAR_A_NAME, _ODD_ALONE, _ODD_WITHOUT_DIGITS = 0.4, 0.5, 0.6

# Few lines have any of these hints, and the others need no closer look.
_HINT = re.compile(
    r"key|token|secret|pass|pw|psk|cred|auth|bearer|salt|pepper|hook|dsn|cookie|identified|securestring|login"
    r"|hmac|fernet|serializer\(|tochararray|appid|connect|bind\(|begin\(|pdo\(|ftp\(|jwt|totp|client\(|redis-cli"
    r"|://|@tcp|@unix| -u| --user|mysql|mariadb|gh[pousr]_|sk[_-]|akia|aiza|xox|hf_|eyj"
)


def find_secrets(line: str, above: str = "", *, is_code: bool = True) -> list[Span]:
    """Spans in order, and apart. `above` is the text that the line continues. In code, no bare word is a value."""
    text = f"{above} {line}" if above else line
    has_hint = _HINT.search(text.lower())
    if not has_hint and not _LONG_RUN.search(line):
        return []
    found = [*_tokens(text), *_random_values(text, is_code)]
    if has_hint:
        found += [*_logins(text), *_named_values(text, is_code), *_nearby_passwords(text, is_code)]
    spans: list[Span] = []
    offset = len(text) - len(line)
    for start, stop in sorted((max(start - offset, 0), stop - offset) for start, stop in found if stop > offset):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], stop)
        else:
            spans.append((start, stop))
    return spans


def _tokens(text: str) -> Iterator[Span]:
    for match in _TOKEN.finditer(text):
        body = match["body"]
        is_whole = re.fullmatch(r"[A-Z\d]{16}", body) or (re.search(r"[^\W_]{20}", body) and len(set(body)) > 2)
        if is_whole or _is_random(body, _ODD_NEAR_A_NAME):
            yield match.span()


def _logins(text: str) -> Iterator[Span]:
    for match in _LOGIN.finditer(text):
        assert match.lastgroup
        value = match[match.lastgroup]
        if not value.isdigit() and _is_password(value, may_be_words=match.lastgroup != "pair"):
            yield match.span(match.lastgroup)


def _named_values(text: str, is_code: bool) -> Iterator[Span]:
    read = 0
    # `lower` can change the length of text that is not ASCII.
    for name in _NAME.finditer(text.encode("ascii", "replace").decode().lower()):
        if name.end() < read or not (link := _ASSIGNMENT.match(text, name.end())):
            continue
        for match, may_be_words in _values_after(link, is_code):
            if is_secret := _suits(name, link, match["value"], may_be_words):
                yield match.span("value")
            # Names inside a secret, or inside a run too long for a value, need no look.
            if is_secret or len(match["value"]) == _LONGEST_VALUE:
                read = match.end()


def _suits(name: re.Match[str], link: re.Match[str], value: str, may_be_words: bool) -> bool:
    is_assigned = bool(link["direct"] or link["element"] or link["attribute"])
    if name["password"]:
        return _is_password(value, may_be_words=may_be_words and is_assigned)
    # A lexer's tokens are words and signs. A service's are long, or have digits.
    is_long = len(value) >= 16 and is_assigned and " " not in value
    if not is_long and (len(value) < 8 or not re.search(r"\d", value)):
        return False
    return _is_password(value, may_be_words=may_be_words and is_long and "key" in name[0])


def _nearby_passwords(text: str, is_code: bool) -> Iterator[Span]:
    for match in _LIKE_A_PASSWORD.finditer(text):
        value, (start, stop) = match[0], match.span()
        if not (_HAS_SIGN.search(value) or _WORDS_AND_DIGITS.fullmatch(value)) or _NOT_A_VALUE.search(value):
            continue
        before = text[max(start - _CUE_REACH, 0) : start]
        if is_code and not _is_in_text(before) and not before.endswith("q{"):
            continue
        around = _CAMEL.sub(" ", f"{before} {text[stop : stop + _CUE_REACH]}").lower()
        if _PASSWORD_CUE.search(around) or _LATER_ARGUMENT.search(before):
            yield start, stop


def _values_after(link: re.Match[str], is_code: bool) -> Iterator[tuple[re.Match[str], bool]]:
    """The values after a name, each with whether it is surely a value, even if it is only words."""
    text, start = link.string, link.end()
    before = text[max(start - 200, 0) : start]
    if literal := _LITERAL.match(text, start):
        # The quote may close a string that ends in the name, as in `"password=" + word + "&"`.
        if literal["value"][0].isalnum() or not before.count(literal["quote"]) % 2:
            yield literal, True
            # `user, password = "…", "…"`
            if re.search(r"^\s*+\w++, \w++ :?= $", before) and (second := _LITERAL.match(text, literal.end() + 2)):
                yield second, True
    elif link["operator"]:
        return
    elif not is_code and (rest := _REST_OF_LINE.match(text, start)) and not re.match(r"[\w.]++\(.*\)$", rest[0]):
        yield rest, "_" not in rest[0]
    elif (bare := _BARE.match(text, start)) and (not is_code or _is_in_text(before)):
        yield bare, bool(link["element"]) or (before.endswith("=") and ";" in before)


def _is_in_text(before: str) -> bool:
    """Whether code that ends so is in a string or a comment, or is a line of a script that a string holds."""
    if before.count('"') % 2 or before.count("'") % 2 or before.count("`") % 2:
        return True
    return "# " in before or "// " in before or "-- " in before or bool(_COMMENT_OR_SCRIPT.match(before))


def _is_password(value: str, *, may_be_words: bool) -> bool:
    if len(value) >= 20 and not re.search(r"[\s{/\\]", value) and _is_random(value, _ODD_ALONE):
        return True
    if _NOT_A_VALUE.search(value):
        return False
    if " " in value:
        return may_be_words and bool(re.fullmatch(r"\w+( [a-z\d]+){2,}", value)) and "password" not in value.lower()
    if len(value) >= 6 and re.search(r"[\d!@#$%^&*]", value) and re.search(r"[^\W\d]", value):
        return True
    # A word that is not ASCII is far more often a translation of the label.
    return may_be_words and value.isascii() and not _LABEL.fullmatch(_CAMEL.sub("_", value).lower())


def _random_values(text: str, is_code: bool) -> Iterator[Span]:
    for match in _RUN.finditer(text):
        if not (run := match["run"]) or text.startswith("(", match.end()):
            continue
        start, stop = match.span()
        # In a URL's path, a slash is no part of a key.
        if "/" in run and _IN_A_PATH.search(text[max(start - _CUE_REACH, 0) : start]):
            start += run.index(part := max(run.split("/"), key=len))
            run, stop = part, start + len(part)
        is_hex = bool(_HEX.fullmatch(run[:200]))
        is_alphabet = _COUNTING.search(run) and len(set(run)) >= len(run) - 2
        if is_alphabet or not (is_hex or _is_random(run, _ODD_NEAR_A_NAME)):
            continue
        before = text[max(start - _CUE_REACH, 0) : start]
        # A run can begin with its own label, as in `sha512-…` and `cus_…`.
        label = prefix[0] if (prefix := _RUN_LABEL.match(run)) else ""
        after = remark[1] if (remark := _NAMED_AFTER.match(text, stop)) else ""
        cues = _cues(before + label) or _cues(after)
        if not cues:
            is_id = _IN_A_URL.search(before) or (label.endswith("_") and len(run) < 32)
            is_small_letters = not is_hex and bool(re.fullmatch(r"(?=(?:\D*+\d){2})[a-z\d]{20,}+", run))
            is_secret = (_is_mixed(run) or is_small_letters) and not is_id and _is_random(run, _ODD_ALONE)
            is_secret |= is_hex and len(run) in (32, 40) and bool(_CLIENT_ARGUMENT.search(before))
        else:
            is_value = bool(_UNBROKEN.search(run)) and (not is_code or _is_in_text(before))
            is_secret = not cues[-1]["public"] and (is_hex or is_value or _is_mixed(run))
        if is_secret:
            yield start, stop


def _cues(text: str) -> list[re.Match[str]]:
    return list(_CUE.finditer(_CAMEL.sub(" ", text).lower())) if text else []


def _is_mixed(run: str) -> bool:
    """Whether a run is as long as a key, with letters of both cases. A name has few digits, and a hash one case."""
    if len(run) < 20 or run.islower() or run.isupper() or not _UNBROKEN.search(run):
        return False
    return bool(re.search(r"\d", run)) or _is_random(run, _ODD_WITHOUT_DIGITS)


def _is_random(run: str, share: float) -> bool:
    """Whether that share of its neighbouring characters would be unusual in words."""
    pairs = [pair for part in _WORD_BREAK.split(run[:100]) for pair in pairwise(part)]
    # A pair counts once, so that padding such as `xxxxxxxx` is not random.
    return len(pairs) >= 7 and len(set(pairs) - _USUAL_PAIRS) >= share * len(pairs)
