/** Real VS Code, the real server and the real model: type, accept, and check the buffer. */

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { Editor } from "./editor.ts";
import { Machine } from "./machine.ts";
import { BLOCK, EXAMPLES, FINISHED, HEAD, REST, withBody, withSize } from "./samples.ts";
import { until } from "./until.ts";

// Tab would go to the suggest widget whenever that happened to open first. One test opens it by hand.
const machine = new Machine({ "editor.quickSuggestions": { other: "off" } });
after(() => machine.stop());
machine.install();
const editor = new Editor(machine, await machine.start());
await editor.ready();
afterEach(() => editor.reset());

const EMPTY_BODY = FINISHED.replace(`${HEAD}\n    ${BLOCK}`, `${HEAD}▮`);

async function typeUntilTheRestIsSuggested(): Promise<void> {
  await editor.edit(withSize("▮"));
  await editor.type(".");
  await editor.suggests(REST);
}

test("accepts a line, and shows the wait", async () => {
  await typeUntilTheRestIsSuggested();
  await editor.statusIs(/ · \d+ ms/);
  await editor.press("Tab");
  assert.equal(await editor.saved(), FINISHED);
});

for (const [name, ending] of Object.entries({ LF: "\n", CRLF: "\r\n" })) {
  test(`accepts a block in a file with ${name}`, async () => {
    await editor.edit(EMPTY_BODY.replaceAll("\n", ending));
    await editor.type("\n");
    await editor.suggests(BLOCK);
    await editor.press("Tab");
    assert.equal(await editor.saved(), FINISHED.replaceAll("\n", ending));
  });
}

test("reuses the bracket that the editor closed", async () => {
  await editor.edit(withBody(`size = door.${REST}\n    return round▮`));
  await editor.type("(");
  await editor.suggests("size, 2");
  await editor.press("Tab");
  assert.equal(await editor.saved(), FINISHED);
});

test("accepts after other scripts and emoji on the cursor's line", async () => {
  const labelled = (text: string) => text.replaceAll("size = ", 'size["naïve δ😀"] = ');
  await editor.edit(labelled(withSize("▮")));
  await editor.type(".");
  await editor.suggests(REST);
  await editor.press("Tab");
  assert.equal(await editor.saved(), labelled(FINISHED));
});

test("accepts a word", async () => {
  await typeUntilTheRestIsSuggested();
  await editor.press("Control+ArrowRight");
  await editor.suggests(" * door.height");
  assert.equal(await editor.saved(), withSize(".width"));
});

test("accepts one line of a block", async () => {
  await editor.edit(EMPTY_BODY);
  await editor.type("\n");
  await editor.suggests(BLOCK);
  await editor.press("Control+ArrowDown");
  assert.equal((await editor.saved()).trimEnd(), withBody(`size = door.${REST}`).trimEnd());
});

test("doubles nothing when accepting right after a key that follows the suggestion", async () => {
  await typeUntilTheRestIsSuggested();
  await editor.press("w", "Tab");
  assert.equal(await editor.saved(), FINISHED);
});

test("erases nothing when accepting right after a key that departs from it", async () => {
  await typeUntilTheRestIsSuggested();
  await editor.press("x", "Tab");
  // Tab indents, or takes a new suggestion if one has come already.
  assert.equal((await editor.saved()).replace(/door\.x(?!width).*/, "door.x"), withSize(".x"));
});

test("continues the entry that is selected in the suggest widget", async () => {
  await typeUntilTheRestIsSuggested();
  await editor.press("w", "i", "Control+Space");
  await editor.page.locator(".suggest-widget.visible .focused", { hasText: "width" }).waitFor();
  await editor.suggests(REST.slice(2));
  await editor.press("Tab");
  await editor.suggests(" * door.height");
  await editor.press("Tab");
  assert.equal(await editor.saved(), FINISHED);
});

test("cycles through alternatives on request", async () => {
  await editor.edit("colours = ['red', 'green']\nfruits = [▮\n");
  await editor.press("Alt+Backslash");
  const first = await until(async () => (await editor.ghostText()) || undefined);
  await editor.press("Alt+BracketRight");
  const second = await until(async () => {
    const text = await editor.ghostText();
    return text !== "" && text !== first && text;
  });
  await editor.press("Tab");
  assert.equal(await editor.saved(), `colours = ['red', 'green']\nfruits = [${second}\n`);
});

test("works in an untitled buffer", async () => {
  await editor.command("File: New Untitled Text File");
  await editor.page.locator('.monaco-editor.focused[data-uri^="untitled:"]').waitFor();
  await editor.command("Change Language Mode");
  await editor.pick("Python");
  await editor.page.locator('[id="status.editor.mode"]', { hasText: "Python" }).waitFor();
  await editor.page.evaluate((text) => navigator.clipboard.writeText(text), withSize(""));
  await editor.press("Control+v");
  await editor.page.getByText("Ln 14, Col 1").waitFor();
  await editor.press("ArrowUp", "ArrowUp", "End");
  await editor.type(".");
  await editor.suggests(REST);
  await editor.press("Tab", "Control+a", "Control+c");
  assert.equal(await editor.clipboard(), FINISHED);
});

test("works in a notebook, from what an earlier cell holds", async () => {
  const cell = (source: string) => ({ cell_type: "code", metadata: {}, outputs: [], source });
  const cells = [cell(EXAMPLES), cell(`${HEAD}\n    size = door\n    return round(size, 2)`)];
  const metadata = { language_info: { name: "python" } };
  await editor.open("areas.ipynb", JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 2 }));
  await editor.page.locator(".cell-editor-container .view-line", { hasText: /=\sdoor/ }).click();
  await editor.press("End");
  await editor.type(".");
  await editor.suggests(REST);
  await editor.press("Tab");
  assert.equal(JSON.parse(await editor.saved()).cells[1].source.join(""), `${HEAD}\n    ${BLOCK}`);
});
