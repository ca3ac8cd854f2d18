"""A key waits for at most one step of other work, so no step may grow with its input. Work is counted, not timed."""

import sys

import pytest

from benchmarks.stalls import dense, large_class
from foretype.context.builder import recipe
from foretype.context.sources import tabs as snippets
from foretype.engine.vocabulary import Vocabulary
from foretype.settings import Settings
from foretype.workspace import postings
from foretype.workspace.tabs import Workspace
from tests.on_disk import Folder

TYPED = "import { Shop } from './shop';\nShop.price(item_7_1, rate);\n▮"
HEAVY = {
    "long lines": lambda: dense(100, 9900),
    "many long lines": lambda: dense(1000, 9900),
    "dense lines": lambda: "export class Shop {}\n" + dense(200, 990),
    "one array": lambda: "export class Shop {}\nexport default [\n" + f" {'1,' * 400}\n" * 200 + "]",
    "one class": lambda: large_class(2000),
}


def most_calls_in_a_step(steps):
    calls = [0]

    def count(*_):
        calls[-1] += 1

    sys.setprofile(count)
    try:
        for _ in steps:
            calls.append(0)
    finally:
        sys.setprofile(None)
    return max(calls)


def record(monkeypatch, owner, name, measure):
    sizes, function = [0], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: sizes.append(measure(given[-1])) or function(*given))
    return sizes


@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.parametrize("kind", HEAVY)
async def test_a_heavy_file_is_read_in_small_steps_and_quoted_in_part(tmp_path, monkeypatch, kind, is_open):
    folder = Folder(tmp_path, {"a.js": TYPED, "shop.js": HEAVY[kind]()})
    if is_open:
        folder.workspace.open_file(tmp_path / "shop.js")
    scanned = record(monkeypatch, snippets, "words", len)
    indexed = record(monkeypatch, postings, "_hashes", len)
    counted = record(monkeypatch, Vocabulary, "count", lambda parts: len(str(parts)))
    await folder.prompt()
    assert max(scanned) < 30_000
    assert max(indexed) < 3000
    assert sum(counted) < 60_000


@pytest.mark.parametrize("kind", ["dense lines", "one class", "one array"])
def test_a_heavy_file_is_outlined_in_small_steps(tmp_path, kind):
    folder = Folder(tmp_path, {"a.js": TYPED, "shop.js": HEAVY[kind]()})
    list((index := folder.indexer.index).follow_disk(""))
    definitions = recipe(index, Settings())[0]["definitions"]
    assert most_calls_in_a_step(definitions.prepare(folder.place)) < 50_000
    assert any(definitions.excerpts(folder.place))


@pytest.mark.parametrize("ending", [".png", ".xyz", ".js"])
def test_a_huge_folder_is_gone_through_in_small_steps(tmp_path, ending):
    index = Folder(tmp_path, {f"many/{number}{ending}": "" for number in range(3000)}).indexer.index
    list(index.follow_disk(""))
    assert most_calls_in_a_step(index.follow_disk("")) < 5000


def test_a_key_does_not_look_through_thousands_of_excluded_tabs(monkeypatch):
    workspace = Workspace()
    for number in range(2000):
        workspace.open(f"untitled:{number}", "markdown", "")
    workspace.turn_off(["markdown"])
    looked_at = record(monkeypatch, Workspace, "why_no_context", bool)
    assert workspace.neighbours("") == []
    assert 0 < sum(looked_at) <= 100


async def test_the_short_lines_beside_a_long_one_are_quoted(tmp_path):
    other = f"parcel = weigh(crate)\nlabel = '{'parcel ' * 1000}'\nship(parcel)\n"
    prompt = await Folder(tmp_path, {"a.py": "parcel = weigh(crate)\n▮", "b.py": other}).prompt()
    assert "# parcel = weigh(crate)\n# ship(parcel)\n" in prompt
