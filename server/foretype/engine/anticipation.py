"""Which keys the model expects next."""

from collections import defaultdict

from foretype.engine.healing import Lexicon, Predict, Tokens, heal, unconstrained

_MOST_KEYS = 4
_LEAST_LIKELY = 0.04


def likely_keys(predict: Predict, lexicon: Lexicon, prompt: Tokens, taken_back: Tokens) -> list[str]:
    """The likeliest first."""
    choice, _ = heal(predict, lexicon, prompt, taken_back)
    chances: dict[bytes, float] = defaultdict(float)
    for token, probability in choice.likeliest():
        chances[lexicon.texts[token][choice.typed :][:1]] += probability
    # The word may end here, however unlikely the model finds that: it does not know the user's names.
    ends_here = chances.pop(b"", 0.0)
    for token, probability in unconstrained(predict, prompt + taken_back).likeliest():
        chances[lexicon.texts[token][:1]] += ends_here * probability
    keys = sorted(chances, key=chances.__getitem__, reverse=True)[:_MOST_KEYS]
    return [key.decode() for key in keys if key and key.isascii() and chances[key] >= _LEAST_LIKELY]
