"""A prompt and the fate of each wish, for `foretype explain` and `foretype/explain` alike."""

from dataclasses import dataclass
from operator import attrgetter
from typing import TYPE_CHECKING, Self

from foretype.workspace.place import Place

if TYPE_CHECKING:
    from foretype.completion.inline import Completer


@dataclass(frozen=True)
class Explanation:
    prompt: str
    format: str
    budget: int
    tokens: int
    wishes: list[dict[str, float | str]]

    @classmethod
    def at(cls, place: Place, completer: "Completer") -> Self:
        anchor = completer.explain(place)
        plan, prompt = anchor.plan, anchor.spelled(place)
        wishes = [
            {
                "source": wish.source,
                "label": wish.label,
                "priority": round(wish.priority, 3),
                "tokens": wish.tokens,
                "fate": "kept" if wish in plan.granted else "dropped",
            }
            for wish in sorted(plan.wishes, key=attrgetter("priority"), reverse=True)
        ]
        return cls(prompt, anchor.format.name, plan.budget, sum(wish.tokens for wish in plan.granted), wishes)

    @property
    def report(self) -> str:
        rows = ("{priority:8.3f}  {tokens:6}  {fate:7}  {source:11}  {label}".format_map(wish) for wish in self.wishes)
        summary = f"{self.format} format, {self.tokens} of {self.budget} tokens"
        return "\n".join((summary, "priority  tokens  fate     source       wish", *rows))
