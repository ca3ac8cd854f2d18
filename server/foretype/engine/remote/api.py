"""What the remote engine needs of each kind of server, and the list of models, which all kinds give alike."""

from collections.abc import Callable, Sequence
from typing import Protocol

from msgspec import Struct

from foretype.engine.decoding import TopOdds
from foretype.engine.interface import EngineError, Remote
from foretype.engine.remote.http_client import HttpClient
from foretype.engine.vocabulary import Tokens, Vocabulary

# A callback for the token that the server decoded next, and the odds that it was chosen from.
OnToken = Callable[[int, TopOdds], None]

# How many tokens are in a server's top odds. Ollama allows no more, nor does vLLM by default.
TOP = 20
# A server may have to load the model before it first answers.
LOADING_SECONDS = 300


class Api(Protocol):
    kind: str
    remote: Remote
    vocabulary: Vocabulary
    window: int
    # The most tokens of text for one call of `score`.
    scored_at_once: int

    async def tokenize(self, text: str) -> Tokens:
        """The text's tokens, with never a marker among them, whatever it spells."""

    async def generate(self, prompt: Tokens, max_tokens: int, take: OnToken) -> None:
        """Continue greedily for so many tokens, or to the end of the text."""

    async def odds_among(self, prompt: Tokens, candidates: Sequence[int]) -> TopOdds:
        """The odds among these tokens alone, in any scale. Empty if the server cannot be asked."""

    async def score(self, context: Tokens, text: Tokens) -> dict[int, float]:
        """Each token's negative log-likelihood, by its place in the text. Some may be missing."""


class _Meta(Struct):
    n_vocab: int


class Listed(Struct):
    id: str
    owned_by: str = ""
    # llama-server gives this once the model is loaded.
    meta: _Meta | None = None


class _Listing(Struct):
    data: list[Listed] | None


async def listed_models(http: HttpClient) -> list[Listed]:
    return (await http.request("/v1/models", _Listing)).data or []


def choose(url: str, names: list[str], wanted: str) -> str:
    """The model that is named after the URL's `#`, or the only one."""
    if not names:
        raise EngineError(f"{url} has no model of its own. Give it one, with `ollama pull NAME` if it is Ollama.")
    if not wanted and len(names) == 1:
        return names[0]
    for name in (wanted, f"{wanted}:latest"):
        if name in names:
            return name
    problem = f"has no model named {wanted}" if wanted else "has several models"
    raise EngineError(f"{url} {problem}. Set model to {url}#NAME, with one of: {', '.join(sorted(names))}.")
