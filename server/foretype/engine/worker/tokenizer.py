"""Reads a model's vocabulary, and turns prompts into its tokens."""

import ctypes
from functools import lru_cache

import llama_cpp as llama

from foretype.engine.interface import Prompt
from foretype.engine.vocabulary import TokenKind, Tokens, Vocabulary
from foretype.engine.worker.loading import metadata

_NEVER_TEXT = llama.LLAMA_TOKEN_ATTR_CONTROL | llama.LLAMA_TOKEN_ATTR_UNKNOWN | llama.LLAMA_TOKEN_ATTR_UNUSED


class Tokenizer:
    def __init__(self, model: llama.llama_model_p) -> None:
        self._vocab = llama.llama_model_get_vocab(model) or llama.llama_vocab_p(0)
        self.vocabulary = _read_vocabulary(self._vocab, metadata(model, "tokenizer.ggml.pre"))
        # Most parts of a prompt are the same from key to key.
        self.text_tokens = lru_cache(maxsize=256)(self._text_tokens)

    def tokens(self, prompt: Prompt) -> tuple[Tokens, Tokens]:
        return self.vocabulary.tokenize(prompt, self.text_tokens)

    def _text_tokens(self, text: str) -> Tokens:
        data = text.encode()
        buffer = (llama.llama_token * (len(data) + 1))()
        count = llama.llama_tokenize(self._vocab, data, len(data), buffer, len(buffer), False, False)
        return tuple(plain for token in buffer[:count] for plain in self._as_text(token))

    def _as_text(self, token: int) -> Tokens:
        """llama.cpp matches user-defined markers even in plain text. Cut in two, they are text again."""
        if self.vocabulary.texts[token]:
            return (token,)
        if not llama.llama_vocab_get_attr(self._vocab, token) & llama.LLAMA_TOKEN_ATTR_USER_DEFINED:
            return ()
        spelling = self.vocabulary.spelling(token)
        return self.text_tokens(spelling[:-1]) + self.text_tokens(spelling[-1])


def _read_vocabulary(vocab: llama.llama_vocab_p, pre_tokenizer: str) -> Vocabulary:
    fim = [
        None if (token := find(vocab)) == llama.LLAMA_TOKEN_NULL else token
        for find in (
            llama.llama_vocab_fim_pre,
            llama.llama_vocab_fim_suf,
            llama.llama_vocab_fim_mid,
            llama.llama_vocab_fim_rep,
            llama.llama_vocab_fim_sep,
        )
    ]
    texts, suspects = [], []
    buffer = ctypes.create_string_buffer(1024)
    for token in range(llama.llama_vocab_n_tokens(vocab)):
        length = llama.llama_token_to_piece(vocab, token, buffer, len(buffer), 0, False)
        texts.append(ctypes.string_at(buffer, max(length, 0)))
        attributes = llama.llama_vocab_get_attr(vocab, token)
        if token in fim or attributes & (_NEVER_TEXT | llama.LLAMA_TOKEN_ATTR_USER_DEFINED):
            kind = TokenKind.CONTROL if attributes & _NEVER_TEXT else TokenKind.USER_DEFINED
            suspects.append((token, llama.llama_vocab_get_text(vocab, token).decode(errors="replace"), kind))
    bos = llama.llama_vocab_bos(vocab) if llama.llama_vocab_get_add_bos(vocab) else None
    return Vocabulary.of(texts, suspects, pre_tokenizer, fim, bos, llama.llama_vocab_eos(vocab))
