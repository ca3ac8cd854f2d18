"""A remote model's vocabulary and tokenizer, from what its server tells of them."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any, Self

from msgspec import Struct

from foretype.engine.interface import EngineError
from foretype.engine.remote.http_client import Body, HttpClient
from foretype.engine.vocabulary import TokenKind, Tokens, Vocabulary

# llama-server and vLLM list no tokens, so these are decoded with this between them. No token holds a digit and a sign.
_SEPARATOR = "7~"
_TOKENS_AT_ONCE = 16384
# GGUF's token types.
_NEVER_TEXT, _ADDED, _BYTE = (2, 3, 5), 4, 6
# Byte-level vocabularies spell a byte that would not print as a letter from U+0100 on.
_UNPRINTED = (*range(33), *range(127, 161), 173)
_BYTES = {256 + index: byte for index, byte in enumerate(_UNPRINTED)}


class _Coded(Struct):
    tokens: list[int] = []
    # llama-server calls the text `content`, and vLLM calls it `prompt`.
    content: str = ""
    prompt: str = ""


class ServerTokenizer:
    """The tokenizer of a server that has `/tokenize` and `/detokenize`, as llama-server and vLLM do."""

    def __init__(self, http: HttpClient, model: str, fields: Callable[[str, bool], Body]) -> None:
        """`fields` is a request to tokenize a text, and whether to begin it as the model's prompts must begin."""
        self._http, self._model, self._fields = http, model, fields

    async def learn(self, size: int | None = None) -> Self:
        """Fetch the vocabulary. Without a size, it ends where tokens decode to nothing."""
        line_break, begun = await self._encode("\n"), await self._encode("\n", begin=True)
        # SentencePiece puts a space before every text. A line break in front takes that space, and is dropped.
        self._lead = line_break if len(line_break) > 1 else []
        separator = (await self._encode(f"\n{_SEPARATOR}"))[len(line_break) :]
        bos = begun[0] if begun[0] != line_break[0] else None
        self.vocabulary = _from_spellings(await self._spellings(separator, size), bos)
        return self

    async def tokenize(self, text: str) -> Tokens:
        """Servers match markers even in plain text. Cut in two, they are text again."""
        tokens = (await self._encode(f"\n{text}" if self._lead else text))[len(self._lead) :] if text else ()
        if all(self.vocabulary.texts[token] for token in tokens):
            return tuple(tokens)
        spelled = [spelling.lstrip("▁") for spelling, token in self.vocabulary.markers.items() if token in tokens]
        cut = next((text.index(each) + len(each) - 1 for each in spelled if each in text), None)
        if cut is None:
            return tuple(token for token in tokens if self.vocabulary.texts[token])
        return await self.tokenize(text[:cut]) + await self.tokenize(text[cut:])

    async def _encode(self, text: str, *, begin: bool = False) -> list[int]:
        return (
            await self._http.request("/tokenize", _Coded, {"model": self._model, **self._fields(text, begin)})
        ).tokens

    async def _spellings(self, separator: Sequence[int], size: int | None) -> list[str]:
        spellings: list[str] = []
        for start in count(0, _TOKENS_AT_ONCE):
            tokens = range(start, min(start + _TOKENS_AT_ONCE, size or 2**31))
            body = {"model": self._model, "tokens": [each for token in tokens for each in (*separator, token)]}
            decoded = await self._http.request("/detokenize", _Coded, body)
            spellings += (decoded.content or decoded.prompt).split(_SEPARATOR)[1:]
            if len(spellings) != tokens.stop:
                raise EngineError("The server's /detokenize does not give this model's tokens. Choose another model.")
            if tokens.stop == size or (not size and not spellings[-1]):
                break
        while not size and not spellings[-1]:
            spellings.pop()
        return spellings


def _from_spellings(spellings: Sequence[str], bos: int | None) -> Vocabulary:
    """The vocabulary from each token as the server decodes it. The markers and the way to split text show in those."""
    joins_punctuation, joins_digits = "(self" in spellings, "123" in spellings
    pre_tokenizer = "" if not joins_punctuation else "llama-bpe" if joins_digits else "qwen2"
    # A GGUF, and so the prompt formats, spell a marker's leading space as `▁`.
    in_gguf = (f"▁{text[1:]}" if text.startswith(" ") else text for text in spellings)
    suspects = ((token, spelling, TokenKind.UNTOLD) for token, spelling in enumerate(in_gguf))
    return Vocabulary.of(map(str.encode, spellings), suspects, pre_tokenizer, bos=bos)


def from_gguf(metadata: Mapping[str, Any]) -> Vocabulary:
    """The vocabulary without its BOS, which a server that takes text adds by itself."""
    fields = {key.removeprefix("tokenizer.ggml."): value for key, value in metadata.items()}
    if not (fields.get("tokens") and fields.get("token_type")):
        raise EngineError("The server does not give this model's vocabulary. Choose a model in GGUF format.")
    fim = [fields.get(f"fim_{marker}_token_id") for marker in ("pre", "suf", "mid", "rep", "sep")]
    texts, suspects = [], []
    for token, (spelling, kind) in enumerate(zip(fields["tokens"], fields["token_type"], strict=True)):
        if kind == _BYTE:
            texts.append(bytes.fromhex(spelling[3:5]))
            continue
        # A GGUF gives some markers the type of plain text, which llama.cpp mends only as it loads the file.
        suspects.append((token, spelling, TokenKind.CONTROL if kind in _NEVER_TEXT else TokenKind.UNTOLD))
        if fields.get("model") == "gpt2" and kind != _ADDED:
            texts.append(spelling.translate(_BYTES).encode("latin-1", errors="replace"))
        else:
            texts.append(spelling.replace("▁", " ").encode())
    return Vocabulary.of(texts, suspects, fields.get("pre", ""), fim)
