/** The real server with a scripted model: what it makes of the model's words comes out right in the editor. */

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { Editor } from "./editor.ts";
import { Machine, ROOT } from "./machine.ts";

const machine = new Machine({
  "editor.inlineSuggest.enabled": false,
  "[javascript]": { "editor.insertSpaces": false },
});
after(() => machine.stop());
const server = `cd '${ROOT}' && exec .venv/bin/python -m tests.editors.scripted_model ~/says.txt`;
machine.write(".local/bin/foretype", `#!/bin/sh\n${server}\n`, 0o755);
const editor = new Editor(machine, await machine.start());
await editor.statusIs(/scripted/);
afterEach(() => editor.reset());

async function suggest(text: string, modelSays: string, name?: string): Promise<void> {
  machine.write("says.txt", modelSays);
  await editor.edit(text, name);
  await editor.ask();
}

test("a line, and then the rest", async () => {
  await suggest("with open(▮)", "path) as file:\n    data = json.load(file)\n");
  await editor.gives(["Control+ArrowDown"], "with open(path) as file:\n▮");
  await editor.gives(["Control+ArrowDown"], "with open(path) as file:\n    data = json.load(file)▮");
});

test("the rest stays on the screen after closers were added", async () => {
  await suggest("run(▮)", "load(path), 2)\n");
  await editor.gives(["Control+ArrowRight"], "run(load▮)");
  await editor.gives(["Control+ArrowRight"], "run(load(▮))");
  await editor.gives(["Control+ArrowRight"], "run(load(path▮))");
  await editor.gives(["Tab"], "run(load(path), 2▮)");
});

test("two words leave the closers that are still open", async () => {
  await suggest('items.append(Item(row["▮"]))', 'name"], row["id"]))\n');
  await editor.gives(["Control+ArrowRight"], 'items.append(Item(row["name▮"]))');
  await editor.gives(["Control+ArrowRight"], 'items.append(Item(row["name"], ▮))');
});

test("a file with no indented line gets the editor's tabs", async () => {
  await suggest("function one() {▮}", "\n    return 1;\n}\n", "one.js");
  await editor.press("Tab");
  assert.equal(await editor.saved(), "function one() {\n\treturn 1;\n}");
});
