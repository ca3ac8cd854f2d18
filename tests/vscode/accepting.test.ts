/** The real server with a scripted model: what it makes of the model's words comes out right in the editor. */

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Editor } from "./editor.ts";
import { Machine, ROOT } from "./machine.ts";
import { until } from "./until.ts";

const machine = new Machine({
  "editor.inlineSuggest.enabled": false,
  "[javascript]": { "editor.insertSpaces": false },
  "[typescript]": { "editor.tabSize": 3 },
});
after(() => machine.stop());
const server = `cd '${ROOT}' && exec .venv/bin/python -m tests.editors.scripted_model ~/says.txt`;
machine.write(".local/bin/foretype", `#!/bin/sh\n${server}\n`, 0o755);
const editor = new Editor(machine, await machine.start());
await editor.statusIs(/scripted/);
afterEach(() => editor.reset());

const [WORD, LINE] = ["Control+ArrowRight", "Control+ArrowDown"];
const WITH_OPEN = "path) as file:\n    data = json.load(file)\n";

async function suggest(text: string, modelSays: string, name?: string): Promise<void> {
  machine.write("says.txt", modelSays);
  await editor.edit(text, name);
  await editor.ask();
}

/** Pauses as a person does, so that VS Code has asked again by the next key. */
async function acceptWord(text: string): Promise<void> {
  await setTimeout(200);
  await until(async () => (await editor.ghostText()) !== "");
  await editor.gives([WORD], text);
}

test("accepts all of a suggestion that writes the buffer's closer itself", async () => {
  await suggest("with open(▮)", WITH_OPEN);
  await editor.press("Tab");
  assert.equal(await editor.saved(), "with open(path) as file:\n    data = json.load(file)");
});

test("accepts all of a suggestion that ends as the text that it overwrites", async () => {
  await suggest("int a = ▮;", "f(1); g();\n", "ends.c");
  await editor.press("Tab");
  assert.equal(await editor.saved(), "int a = f(1); g();");
});

for (const [name, ending] of Object.entries({ LF: "\n", CRLF: "\r\n" })) {
  test(`accepts a line past the buffer's closer, then words, in a file with ${name}`, async () => {
    await suggest(`import json${ending}with open(▮)`, WITH_OPEN);
    const start = "import json\nwith open(path) as file:\n";
    await editor.gives([LINE], `${start}▮`);
    for (const text of ["", "data", "data ", "data = ", "data = json", "data = json.", "data = json.load"]) {
      await acceptWord(`${start}    ${text}▮`);
    }
    await editor.suggests("(file)");
    await editor.gives([LINE], `${start}    data = json.load(file)▮`);
  });
}

test("words leave the closers that are still open", async () => {
  await suggest('items.append(Item(row["▮"]))', 'name"], row["id"]))\n');
  await acceptWord('items.append(Item(row["name▮"]))');
  await acceptWord('items.append(Item(row["name"], ▮))');
  await acceptWord('items.append(Item(row["name"], row▮))');
  await acceptWord('items.append(Item(row["name"], row["▮"]))');
  await editor.suggests("id");
});

test("an accepted opener gets its closer, in the same undo step", async () => {
  await suggest("run(▮)", "load(path), 2)\n");
  await acceptWord("run(load▮)");
  await acceptWord("run(load(▮))");
  await editor.gives(["Escape", "Control+z"], "run(load▮)");
});

test("an opener that was typed and paired gets no second closer", async () => {
  await suggest("run(▮)", "load(path), 2)\n");
  await editor.type("load(");
  await acceptWord("run(load(path▮))");
  await editor.gives(["Tab"], "run(load(path), 2▮)");
});

for (const [name, indentation] of Object.entries({ "tabs.js": "\t", "three.ts": "   " })) {
  test(`with no indented line yet, ${name} is indented as the editor is set`, async () => {
    await suggest("function one() {▮}", "\n    return 1;\n}\n", name);
    await editor.press("Tab");
    assert.equal(await editor.saved(), `function one() {\n${indentation}return 1;\n}`);
  });
}
