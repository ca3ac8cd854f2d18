/** Finding the server, the status bar and the commands, in a workspace that tries to choose the program and the model. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { Editor } from "./editor.ts";
import { Machine, PROGRAM, SETTINGS } from "./machine.ts";
import { REST, withSize } from "./samples.ts";
import { until } from "./until.ts";

const machine = new Machine();
after(() => machine.stop());
const planted = {
  "foretype.path": join(machine.project, "foretype"),
  "foretype.model": "planted.gguf",
  "foretype.exclude": ["payroll.py", "!diary.py"],
};
const RECORDED = { "foretype.path": "~/my tools/recorder" };
machine.write("shop/.vscode/settings.json", JSON.stringify(planted));
machine.write("shop/foretype", '#!/bin/sh\ntouch "$0.ran"\n', 0o755);
machine.write("shop/planted.gguf", "");
const editor = new Editor(machine, await machine.start());
afterEach(() => editor.reset());

async function suggestsTheRest(): Promise<void> {
  await editor.ready();
  await editor.edit(withSize("▮"));
  await editor.type(".");
  await editor.suggests(REST);
}

function messages() {
  const bodies = readFileSync(join(machine.home, "my tools/recorder.log"), "utf8").split(/Content-Length: \d+\r\n\r\n/);
  return bodies.filter(Boolean).map((body) => JSON.parse(body));
}

/** The parameters of each such message to the server. */
function sent(method: string) {
  return messages()
    .filter((message) => message.method === method)
    .map((message) => message.params);
}

async function chooseAnother(model: string): Promise<void> {
  await editor.command("Foretype: Choose a Model");
  await editor.pick("Another…");
  await editor.answer(".gguf", model);
}

test("says how to install a missing server, and starts it once it is there", async () => {
  await editor.statusIs(/error/);
  machine.install();
  await editor.notification("make install").getByRole("button", { name: "Restart" }).click();
  await suggestsTheRest();
});

test("takes neither the program nor the model from the workspace", async () => {
  await editor.ready();
  assert.ok(!existsSync(`${planted["foretype.path"]}.ran`));
});

test("says when the server stops, and gets past one that never answers", async () => {
  machine.write("broken", "#!/bin/sh\necho No module named numpy >&2\n", 0o755);
  machine.configure({ "foretype.path": "~/broken" });
  await editor.notification("The server has stopped").getByRole("button", { name: "Show the Log" }).click();
  await editor.page.locator(".output-view .view-line", { hasText: "numpy" }).waitFor();
  await editor.press("Control+j");
  machine.write("mute", "#!/bin/sh\nexec sleep 600\n", 0o755);
  machine.configure({ "foretype.path": "~/mute" });
  await editor.statusIs(/loading/);
  machine.configure({});
  await editor.ready();
});

test("starts the program that foretype setup names", async () => {
  rmSync(join(machine.home, ".local/bin/foretype"));
  await editor.command("Foretype: Restart");
  await editor.statusIs(/error/);
  execFileSync(PROGRAM, ["setup", "vscode", "--yes", "--file", join(machine.home, SETTINGS)]);
  await editor.ready();
  machine.install();
});

test("follows the user's own path, but not a relative one", async () => {
  machine.configure({ "foretype.path": "shop/foretype" });
  await editor.notification("not the full path of a program").waitFor();
  // The later tests read what this records.
  machine.write("my tools/recorder", '#!/bin/sh\ntee "$0.log" | ~/.local/bin/foretype "$@"\n', 0o755);
  machine.configure(RECORDED);
  await editor.ready();
});

test("tells the server of cursor moves, but not of those that typing makes", async () => {
  await editor.edit("first▮\n\n");
  await until(() => sent("textDocument/didFocus").at(-1).position.character === 5);
  const before = sent("textDocument/didFocus").length;
  await editor.type(" = ");
  await editor.press("Control+End");
  await until(() => sent("textDocument/didFocus").at(-1).position.line === 2);
  assert.equal(sent("textDocument/didFocus").length, before + 1);
});

test("turns off and on", async () => {
  await editor.status.click();
  await editor.pick("Foretype: Turn On or Off", ">Foretype: ");
  await editor.statusIs(/off/);
  assert.deepEqual(sent("workspace/didChangeConfiguration").at(-1), { settings: { foretype: { enabled: false } } });
  await editor.command("Foretype: Turn On or Off");
  await suggestsTheRest();
});

test("turns off for one language, and on again", async () => {
  await editor.edit(withSize("▮"));
  await editor.command("Foretype: Turn On or Off for This Language");
  await editor.statusIs(/off/);
  const before = sent("textDocument/inlineCompletion").length;
  await editor.press("Alt+Backslash");
  await editor.type(".");
  // The palette would cancel a request that VS Code has not yet sent.
  await editor.saved();
  await editor.command("Foretype: Turn On or Off for This Language");
  await editor.ready();
  assert.equal(sent("textDocument/inlineCompletion").length, before);
  await editor.press("Backspace", ".");
  await editor.suggests(REST);
});

test("tells the server its preferences before any document, and when they change", async () => {
  await editor.edit(withSize("▮"));
  machine.configure({
    ...RECORDED,
    "foretype.disabled_languages": ["markdown"],
    "editor.inlineSuggest.enabled": false,
  });
  const preferences = { automatic: false, languagesOff: ["markdown"], projectExclude: planted["foretype.exclude"] };
  await until(() => isDeepStrictEqual(sent("foretype/preferences").at(-1), preferences));
  await editor.command("Foretype: Restart");
  await until(() => sent("foretype/preferences").length === 1 && sent("textDocument/didOpen").length > 0);
  const methods = messages().map((message) => message.method);
  assert.deepEqual(methods.slice(0, 3), ["initialize", "initialized", "foretype/preferences"]);
  machine.configure(RECORDED);
  await until(() => sent("foretype/preferences").at(-1).automatic);
});

test("gives the state of the file in view", async () => {
  await editor.edit(withSize("▮"));
  await editor.edit("TOKEN▮", ".env");
  await editor.statusIs(/off/);
  assert.match(await editor.tooltip(), /excluded/);
  await editor.command("View: Open Previous Editor");
  await editor.ready();
  assert.doesNotMatch(await editor.tooltip(), /excluded/);
});

test("obeys the workspace's exclusions, which cannot cancel the user's", async () => {
  machine.configure({ ...RECORDED, "foretype.exclude": ["diary.py"] });
  for (const name of ["payroll.py", "diary.py"]) {
    await editor.edit("x = ▮", name);
    await until(async () => /excluded/.test(await editor.tooltip()));
    await editor.edit("x = ▮");
    await editor.ready();
  }
  machine.configure(RECORDED);
});

test("keeps an error in the settings until it is mended", async () => {
  machine.configure({ ...RECORDED, "foretype.block_lines": 0 });
  await editor.statusIs(/error/);
  await editor.edit(withSize("▮"));
  await editor.type(".");
  await editor.saved();
  assert.match(await editor.tooltip(), /block_lines/);
  machine.configure(RECORDED);
  await editor.ready();
});

test("shows the prompt", async () => {
  await editor.edit("naïve = 1\nprint(▮)\n");
  await editor.command("Foretype: Show the Prompt");
  await editor.page.locator('.monaco-editor[data-uri^="foretype:"] .view-line', { hasText: "naïve" }).first().waitFor();
});

test("copies compressed context, with unsaved text and without secrets", async () => {
  await editor.edit("TOKEN=hunter2▮", ".env.local");
  await editor.edit("door_width = ▮");
  await editor.type("812");
  await editor.command("Foretype: Copy Compressed Context");
  await editor.pick("The open tabs");
  await editor.pick("2,000 tokens");
  await editor.answer("question", "How wide is the door?");
  await editor.notification("copied").waitFor();
  assert.match(await editor.clipboard(), /door_width = 812/);
  assert.doesNotMatch(await editor.clipboard(), /hunter2/);
});

test("copies every open tab after a reload, and says what it left out", async () => {
  const names = Array.from({ length: 22 }, (_, index) => `tab${index}`);
  await editor.edit("gone = 1▮", "gone.py");
  for (const name of names) await editor.edit(`${name} = 1▮\n`, `${name}.py`);
  await editor.command("Developer: Reload Window");
  await editor.page.waitForEvent("load");
  await editor.ready();
  rmSync(join(machine.project, "gone.py"));
  await editor.command("Foretype: Copy Compressed Context");
  await editor.pick("The open tabs");
  await editor.pick("2,000 tokens");
  await editor.answer("question", "");
  await editor.notification("Left out gone.py").waitFor();
  assert.deepEqual((await editor.clipboard()).match(/tab\d+(?= = 1)/g)?.sort(), names.sort());
  await editor.command("View: Close All Editors");
});

test("shows a model's failure as plain text, and recovers with another model", async () => {
  await chooseAnother("[click](command:foretype.toggle)");
  await editor.statusIs(/error/);
  await editor.notification("command:foretype.toggle").waitFor();
  await chooseAnother("planted.gguf");
  await editor.notification("no model or file named planted.gguf").waitFor();
  await editor.command("Foretype: Choose a Model");
  await editor.pick("tiny");
  await suggestsTheRest();
});

test("restarts, and still knows the open file", async () => {
  await suggestsTheRest();
  await editor.statusIs(/ ms$/);
  await editor.command("Foretype: Restart");
  await editor.statusIs(/CPU$/);
  await editor.press("Backspace", ".");
  await editor.statusIs(/ ms$/);
  await editor.suggests(REST);
});
