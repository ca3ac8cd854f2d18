"""The prompts that the engine has prefilled, and the best one that a key can afford."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from rapidfuzz.distance import Prefix

from foretype.completion.fitting import is_closers
from foretype.context.builder import ContextBuilder, PromptPlan
from foretype.context.inputs import Found
from foretype.engine.interface import Prompt
from foretype.prompt.budgets import Budgets
from foretype.prompt.formats import Format
from foretype.prompt.wishes import Section
from foretype.workspace.place import Place

# Characters typed after an anchor. FIM models saw short middles in training, and the window has room for these.
_MOST_TYPED = 500
_LEAD = 300
# Prompts that we remember as prefilled. Fewer than the engine's KV sequences, so that it still holds them all.
_CACHED_PROMPTS = 4
# The most seconds that a key waits for the sources of context to prepare.
_PATIENCE = 0.01
# How far the text may outgrow a budget: this much makes new context due, and twice this much forces it.
_GROWTH_TOKENS = 150
# A key waits this many times as long as for a short prompt if that gets it a full one.
_WORTH_WAITING = 1.5


class At(Enum):
    """Where to freeze a prompt. The further back, the more can be deleted without prefilling the suffix again."""

    LINE_START = auto()
    LAST_PIECE = auto()
    CURSOR = auto()


@dataclass(frozen=True)
class Anchor:
    """A prompt frozen shortly before the cursor. What is typed only appends to it, so the model's KV cache holds."""

    plan: PromptPlan
    format: Format
    above: str
    below: str
    frozen: Prompt

    @property
    def lead(self) -> str:
        """The end of the text above the anchor, for the n-grams."""
        return self.above[-_LEAD:]

    def typed(self, place: Place) -> str:
        """The text from the anchor to the cursor."""
        return self.plan.text_above(place)[len(self.above) :]

    def prompt(self, typed: str) -> Prompt:
        return (*self.frozen, typed)

    def spelled(self, place: Place) -> str:
        return self.format.spelled(self.prompt(self.typed(place)))

    def leads_to(self, place: Place) -> bool:
        """Whether the text that the anchor froze is still there."""
        above = self.plan.text_above(place)
        return above.startswith(self.above) and _suffix(self.plan, self.format, place) == self.below

    def holds(self, place: Place) -> bool:
        """Whether the anchor leads to the place, and ends between two pieces not far from the cursor."""
        typed = self.format.vocabulary.boundary(self.plan.text_above(place)) - len(self.above)
        return 0 <= typed <= _MOST_TYPED and self.leads_to(place)


def drop_anchor(plan: PromptPlan, format: Format, place: Place, at: At) -> Anchor:
    text = plan.text_above(place)
    if at is not At.CURSOR:
        whole_line = at is At.LINE_START and len(place.before) < _MOST_TYPED // 2
        # Indentation always follows the anchor, so that the model can be asked for less of it.
        end = text.rfind("\n") + 1 if whole_line or not place.before.strip() else len(text)
        text = text[: format.vocabulary.boundary(text[:end])]
    below = _suffix(plan, format, place)
    return Anchor(plan, format, text, below, format.prompt(place, plan.context, text, below))


def _suffix(plan: PromptPlan, format: Format, place: Place) -> str:
    if not format.reads_below:
        return ""
    # Each bracket that the editor closes would change the suffix, so closers are matched against the result.
    rest = "" if is_closers(place.after) else place.after
    return "".join(f"{line}\n" for line in (rest, *place.below[: plan.lines_below]))


class PromptCache:
    def __init__(self, builder: ContextBuilder, budgets: Budgets) -> None:
        self.builder, self.budgets = builder, budgets
        self._format, self._count = builder.format, builder.format.vocabulary.count
        self.is_standard = builder.settings.layout == "standard"
        # The prefilled anchors, the latest first, each with the text that was last sent from it.
        self._anchors: list[tuple[Anchor, str]] = []

    @property
    def is_provisional(self) -> bool:
        """Whether the prompt in use is a short one."""
        return bool(self._anchors) and self._anchors[0][0].plan.budget < self.budgets.full

    @property
    def max_prefill(self) -> int | None:
        """A key's prompt needs more tokens prefilled than this only if the engine has evicted what we remember."""
        return int(2 * _WORTH_WAITING * self.budgets.first) if self._anchors and not self.is_standard else None

    def lookup(self, place: Place) -> Anchor:
        """The best prompt that a key can wait for. The cache does not change."""
        last = self._anchors[0][0] if self._anchors else None
        if last and self.builder.serves(last.plan, place):
            if self._at(last.plan) is At.LINE_START and last.holds(place):
                return last
            if self._is_affordable(moved := self._drop(last.plan, place), place):
                return moved
        found = self.builder.find(place, _PATIENCE)
        affordable = (anchor for anchor in self._candidates(place, found) if self._is_affordable(anchor, place))
        return next(affordable, None) or self._drop(self.builder.select(place, self.budgets.first, found), place)

    def mark_prefilled(self, anchor: Anchor, place: Place) -> None:
        """The anchor becomes the first to be tried, in place of any other from the same plan."""
        others = [entry for entry in self._anchors if entry[0].plan.granted is not anchor.plan.granted]
        self._anchors = [(anchor, anchor.spelled(place)), *others][:_CACHED_PROMPTS]

    def clear(self) -> None:
        self._anchors = []

    def for_explicit_request(self, place: Place, found: Found) -> Anchor:
        plan = self.builder.select(place, self.budgets.full, found)
        return self._drop(plan, place, At.LAST_PIECE)

    def improvement(self, place: Place, found: Found) -> Anchor:
        """The anchor worth prefilling in idle time. New context means a whole prefill, so it must earn that."""
        fresh = self.builder.select(place, self.budgets.full, found)
        for plan in self._usable(place):
            anchor, has_best = self._drop(plan, place), plan.has_best_of(fresh)
            reaches = plan.first_line <= (fresh.first_line + place.line) // 2
            if plan.budget == fresh.budget and has_best and reaches and self._growth(anchor) <= _GROWTH_TOKENS:
                return anchor
        return self._drop(fresh, place)

    def full(self, place: Place, found: Found) -> Anchor:
        return self._drop(self.builder.select(place, self.budgets.full, found), place)

    def _candidates(self, place: Place, found: Found) -> Iterator[Anchor]:
        yield self.full(place, found)
        for plan in self._usable(place):
            yield self._drop(plan, place)

    def _usable(self, place: Place) -> Iterator[PromptPlan]:
        for anchor, _ in self._anchors:
            if anchor.plan.covers(place) and self.builder.is_true(anchor.plan):
                yield replace(anchor.plan, tabs=self.builder.tabs(place))

    def _is_affordable(self, anchor: Anchor, place: Place) -> bool:
        prompt = anchor.spelled(place)
        cached = max((Prefix.similarity(prompt, sent) for _, sent in self._anchors), default=0)
        # Whoever asks for the standard layout has chosen to wait.
        uncached = 0 if self.is_standard else self._count((prompt[cached:],))
        return uncached <= self.budgets.first * _WORTH_WAITING and self._growth(anchor) <= 2 * _GROWTH_TOKENS

    def _growth(self, anchor: Anchor) -> int:
        return self._count(anchor.frozen) - self.budgets.full

    def _drop(self, plan: PromptPlan, place: Place, at: At | None = None) -> Anchor:
        return drop_anchor(plan, self._format, place, At.CURSOR if self.is_standard else at or self._at(plan))

    def _at(self, plan: PromptPlan) -> At:
        """The nearer the anchor is to the cursor, the more the prompt is like those that the model was trained on."""
        if self.is_standard:
            return At.CURSOR
        suffix = sum(wish.tokens for wish in plan.granted if wish.section is Section.BELOW)
        return At.LAST_PIECE if 0 < suffix <= self.budgets.unnoticed else At.LINE_START
