"""What a user asks of a compression. The server imports this as it starts, so it imports nothing heavy."""

import re
from collections.abc import Mapping
from typing import Annotated

import msgspec
from msgspec import Meta

DEFAULT_RATE = 0.5
# A line that is indented, or that ends as no sentence does.
_CODE = re.compile(r"(?m)^[ \t]+\S|[][(){}:;=]\s*$")


class CompressionError(ValueError):
    """A request or an input that cannot be used. The message names the cause and the next step."""


class Request(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    query: str = ""
    budget: Annotated[int, Meta(ge=1)] | None = None
    rate: Annotated[float, Meta(gt=0, le=1)] | None = None
    # The tiktoken encoding that counts the budget, if the model's own tokens do not.
    tokenizer: str | None = None
    preserve: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.budget and self.rate:
            raise ValueError("give a budget or a rate, not both")
        for pattern in self.preserve:
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression ({error})") from error

    @classmethod
    def of(cls, values: Mapping[str, object]) -> "Request":
        """The request with these values, checked. `None` stands for a value's default."""
        try:
            return msgspec.convert({name: value for name, value in values.items() if value is not None}, cls)
        except msgspec.ValidationError as error:
            raise CompressionError(f"Cannot compress: {str(error).replace('$.', '')}.") from error

    @property
    def is_prose(self) -> bool:
        return bool(query := self.query.strip()) and not _CODE.search(query)

    def budget_for(self, tokens: int) -> int:
        return self.budget or int(tokens * (self.rate or DEFAULT_RATE))
