/** Accepting suggestions that a weak model cannot be made to give, whole and in part. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { cursorIn, Editor } from "./editor.ts";
import { Machine, ROOT } from "./machine.ts";
import { until } from "./until.ts";

const machine = new Machine({
  "editor.quickSuggestions": { other: "off" },
  "[go]": { "editor.insertSpaces": false, "editor.tabSize": 8 },
});
after(() => machine.stop());
const server = `'${ROOT}/.venv/bin/python' '${ROOT}/tests/editors/scripted_server.py'`;
machine.write(".local/bin/foretype", `#!/bin/sh\ntee "$0.log" | ${server}\n`, 0o755);
const editor = new Editor(machine, await machine.start());
await editor.status.waitFor({ timeout: 120_000 });
await until(() => heard().includes('"initialized"'));
afterEach(() => editor.reset());

const [WORD, LINE] = ["Control+ArrowRight", "Control+ArrowDown"];
const WITH_OPEN = [
  ["path)", ""],
  [" as file:\n    data = json.load(", ")"],
  ["file)", ""],
];
const NESTED = [
  ["load(", ")"],
  ["path)", ""],
  [", 2", ""],
];
const ROW = [
  ['name"', "]))"],
  ["]", "))"],
  [", row[", "]))"],
  ['"', '"]))'],
  ['id"', "]))"],
  ["]))", ""],
];
let files = 0;
let name = "";

function heard(): string {
  return readFileSync(join(machine.home, ".local/bin/foretype.log"), "utf8");
}

/** The server answers at that cursor from now on. */
function script(text: string, steps: string[][], overwrites = 0): void {
  const [line, left] = cursorIn(text);
  const place = `${line - 1}:${left.length}`;
  machine.write(`shop/${name}.json`, JSON.stringify({ [place]: { invoked: [steps], automatic: [steps], overwrites } }));
}

async function suggest(text: string, steps: string[][], overwrites = 0, ending = "py"): Promise<void> {
  name = `example${++files}.${ending}`;
  await editor.edit(text, name);
  script(text, steps, overwrites);
  await editor.ask();
}

test("accepts all of a suggestion that writes the buffer's closer itself", async () => {
  await suggest("with open(▮)", WITH_OPEN, 1);
  await editor.gives(["Tab"], "with open(path) as file:\n    data = json.load(file▮)");
});

test("accepts all of a suggestion that ends as the text that it overwrites", async () => {
  await suggest(
    "int a = ▮;",
    [
      ["f(1);", ""],
      [" g();", ""],
    ],
    1,
    "c",
  );
  await editor.gives(["Tab"], "int a = f(1); g()▮;");
  assert.equal(await editor.saved(), "int a = f(1); g();");
});

for (const [name, ending] of Object.entries({ LF: "\n", CRLF: "\r\n" })) {
  test(`accepts a line past the buffer's closer, then words, in a file with ${name}`, async () => {
    await suggest(`import json${ending}with open(▮)`, WITH_OPEN, 1);
    const start = "import json\nwith open(path) as file:\n";
    await editor.gives([LINE], `${start}▮`);
    for (const text of [
      "    ",
      "    data",
      "    data ",
      "    data = ",
      "    data = json",
      "    data = json.",
      "    data = json.load",
    ]) {
      await editor.gives([WORD], `${start}${text}▮`);
    }
    script(`${start}    data = json.load(▮)`, [["file", ""]]);
    await editor.gives([WORD], `${start}    data = json.load(▮)`);
    await editor.suggests("file");
    await editor.gives(["Tab"], `${start}    data = json.load(file▮)`);
  });
}

test("words leave the closers that are still open", async () => {
  await suggest('items.append(Item(row["▮"]))', ROW, 4);
  await editor.gives([WORD], 'items.append(Item(row["name▮"]))');
  await editor.gives([WORD], 'items.append(Item(row["name"], ▮))');
  await editor.gives([WORD], 'items.append(Item(row["name"], row▮))');
  script('items.append(Item(row["name"], row["▮"]))', [["id", ""]]);
  await editor.gives([WORD], 'items.append(Item(row["name"], row["▮"]))');
  await editor.suggests("id");
  await editor.gives(["Tab"], 'items.append(Item(row["name"], row["id▮"]))');
});

test("an accepted opener gets its closer, in the same undo step", async () => {
  await suggest("run(▮)", NESTED);
  await editor.gives([WORD], "run(load▮)");
  await editor.gives([WORD], "run(load(▮))");
  await editor.gives(["Escape", "Control+z"], "run(load▮)");
});

test("an opener that was typed and paired gets no second closer", async () => {
  await suggest("run(▮)", NESTED);
  await editor.type("load(");
  await editor.gives([WORD], "run(load(path▮))");
  await editor.gives(["Tab"], "run(load(path), 2▮)");
});

test("a request has the indentation that the editor would use", async () => {
  await suggest("func main() {▮", [["}", ""]], 0, "go");
  assert.match(heard(), /"formattingOptions":\{"tabSize":8,"insertSpaces":false\}/);
  await suggest("if x:\n  a = 1\n  b = ▮", [["2", ""]]);
  assert.match(heard(), /"formattingOptions":\{"tabSize":2,"insertSpaces":true\}/);
});
