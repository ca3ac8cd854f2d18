/** What the server writes in a pause appears without another key. */

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Editor } from "./editor.ts";
import { CONFIG, Machine, ROOT } from "./machine.ts";
import { until } from "./until.ts";

const machine = new Machine();
after(() => machine.stop());
const server = `cd '${ROOT}' && exec .venv/bin/python -m tests.editors.scripted_model ~/says.txt`;
machine.write(".local/bin/foretype", `#!/bin/sh\n${server}\n`, 0o755);
machine.write(CONFIG, "");
machine.write("says.txt", "");
const editor = new Editor(machine, await machine.start());
await editor.statusIs(/scripted/);

test("an empty body gets a whole block, though the model is unsure of it", async () => {
  await editor.edit("def double(n)▮");
  await editor.type(":");
  await until(async () => (await editor.tooltip()).includes("finished"));
  machine.write("says.txt", "¿total = n + n\n    ¿return total\n");
  await editor.press("Enter");
  await until(async () => (await editor.ghostText()).includes("return total"));
  await editor.press("Tab");
  assert.equal(await editor.saved(), "def double(n):\n    total = n + n\n    return total");
});

test("a block also comes where nothing was on screen", async () => {
  await editor.reset();
  machine.write("says.txt", "");
  await editor.edit("# Load the price▮");
  await editor.type("s");
  await until(async () => (await editor.tooltip()).includes("finished"));
  machine.write("says.txt", "¿prices = load()\n¿show(prices)\n\nlater()\n");
  await editor.press("Enter");
  await editor.suggests("prices = load()\nshow(prices)");
});
