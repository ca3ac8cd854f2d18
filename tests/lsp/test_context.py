"""What the real model makes of notebooks and closed files, and its alternatives."""

NOTEBOOK = "file:///project/study.ipynb"


def cell(number, text):
    return {
        "uri": f"vscode-notebook-cell:/project/study.ipynb#{number}",
        "languageId": "python",
        "version": 0,
        "text": text,
    }


def listed(*cells):
    return [{"kind": 2, "document": each["uri"]} for each in cells]


async def test_a_cell_sees_the_earlier_cells_as_they_change(start):
    client = await start({"textDocument": {"inlineCompletion": {}}, "notebookDocument": {"synchronization": {}}})
    assert client.capabilities["notebookDocumentSync"]
    first, second, here = cell(1, "import os"), cell(2, "rainfall_by_month = load()"), cell(3, "")
    notebook = {"uri": NOTEBOOK, "notebookType": "jupyter-notebook", "version": 0, "cells": listed(first, here)}
    client.notify("notebookDocument/didOpen", {"notebookDocument": notebook, "cellTextDocuments": [first, here]})
    structure = {"array": {"start": 1, "deleteCount": 0, "cells": listed(second)}, "didOpen": [second]}
    typed = {"document": {"uri": here["uri"], "version": 1}, "changes": [{"text": "print(rainf"}]}
    change = {"cells": {"structure": structure, "textContent": [typed]}}
    client.notify("notebookDocument/didChange", {"notebookDocument": {"uri": NOTEBOOK, "version": 1}, "change": change})
    at = {"textDocument": {"uri": here["uri"]}, "position": {"line": 0, "character": 11}}
    prompt = (await client.request("foretype/explain", at))["result"]["prompt"]
    assert prompt.endswith("\nimport os\n\nrainfall_by_month = load()\n\nprint(rainf")
    assert (await client.texts(0, 11, here["uri"]))[0].startswith("all_by_month")


async def test_a_name_comes_from_a_file_that_is_not_open(start, tmp_path):
    (tmp_path / "conf.py").write_text("class Config:\n    def retry_delay_seconds(self):\n        return 3\n")
    client = await start(rootUri=tmp_path.as_uri())
    client.open("from conf import Config\n\nconfig = Config()\nconfig.retry", uri := (tmp_path / "a.py").as_uri())
    assert (await client.texts(3, 12, uri))[0].startswith("_delay_seconds")


async def test_an_explicit_request_has_three_different_alternatives_and_a_key_has_one(start):
    client = await start()
    client.open("import os\nimport sys\nimport ")
    assert len(set(await client.alternatives(2, 7))) == 3
    assert len(await client.alternatives(2, 7, explicit=False)) == 1
