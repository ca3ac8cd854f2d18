/** Drives VS Code by keys, as a user does, and reads what is on the screen. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import type { Machine } from "./machine.ts";
import { until } from "./until.ts";

/** The number of the line that has `▮`, and the text to its left. */
function cursorIn(text: string): [number, string] {
  const above = text.slice(0, text.indexOf("▮")).split("\n");
  return [above.length, above.at(-1) ?? ""];
}

export class Editor {
  readonly page: Page;
  readonly status: Locator;
  private readonly machine: Machine;
  private file = "";
  private files = 0;

  constructor(machine: Machine, page: Page) {
    this.machine = machine;
    this.page = page;
    this.status = page.locator('[id="foretype.foretype.status"]');
  }

  /** Opens a new file, with the cursor at `▮`. */
  async edit(text: string, name = `areas${++this.files}.py`): Promise<void> {
    const [line, left] = cursorIn(text);
    await this.open(name, text.replace("▮", ""), `:${line}:${left.length + 1}`);
    await this.page.locator(`.monaco-editor.focused[data-uri$="${name}"]`).waitFor();
    await this.cursorIsIn(text);
  }

  async cursorIsIn(text: string): Promise<void> {
    const [line, left] = cursorIn(text);
    await this.page.getByText(`Ln ${line}, Col ${[...left].length + 1}`, { exact: true }).waitFor();
  }

  async open(name: string, text: string, place = ""): Promise<void> {
    this.file = join(this.machine.project, name);
    this.machine.write(`shop/${name}`, text);
    await this.press("Control+p");
    await this.pick(name, this.file + place);
  }

  async command(title: string): Promise<void> {
    await this.press("F1");
    await this.pick(title, `>${title}`);
  }

  async pick(label: string, filter = label): Promise<void> {
    await this.page.locator(".quick-input-box input").fill(filter);
    await this.page.locator(".quick-input-list .label-name").getByText(label, { exact: true }).first().click();
  }

  async answer(question: string, text: string): Promise<void> {
    await this.page.locator(".quick-input-message", { hasText: question }).waitFor();
    await this.page.locator(".quick-input-box input").fill(text);
    await this.press("Enter");
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async type(text: string): Promise<void> {
    // A new editor sets up its ghost text only when the page is next idle.
    await this.page.evaluate(() => new Promise((idle) => requestIdleCallback(() => idle(true))));
    await this.page.keyboard.type(text);
  }

  /** The buffer's lines on the screen, without ghost text. */
  async text(): Promise<string> {
    const lines = await this.page
      .locator(".monaco-editor.focused .lines-content > .view-lines > .view-line")
      .evaluateAll((all) =>
        all
          .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
          .map((line) =>
            [...line.querySelectorAll('span > span:not([class*="ghost-text"])')]
              .map((part) => part.textContent)
              .join(""),
          ),
      );
    return lines.join("\n").replaceAll("\u00a0", " ");
  }

  /** Its first line is drawn among the buffer's text, and the rest below. */
  async ghostText(): Promise<string> {
    const first = await this.page.locator('.view-lines [class*="ghost-text"]').allTextContents();
    const rest = await this.page.locator(".suggest-preview-text .view-line").allTextContents();
    return [first.join(""), ...rest].join("\n").replaceAll("\u00a0", " ");
  }

  async suggests(text: string): Promise<void> {
    await until(async () => {
      assert.equal(await this.ghostText(), text);
      return true;
    });
  }

  async ask(): Promise<void> {
    await this.type("");
    await this.press("Alt+Backslash");
    await until(async () => (await this.ghostText()) !== "");
  }

  /** Presses the keys, and waits until the buffer has this text and cursor. */
  async gives(keys: string[], text: string): Promise<void> {
    await this.press(...keys);
    await until(async () => {
      assert.equal(await this.text(), text.replace("▮", ""));
      return true;
    });
    await this.cursorIsIn(text);
  }

  async statusIs(text: RegExp): Promise<void> {
    await until(async () => {
      assert.match(await this.status.innerText(), text);
      return true;
    });
  }

  ready(): Promise<void> {
    return this.statusIs(/smollm2.* · CPU/);
  }

  async tooltip(): Promise<string> {
    return (await this.status.getAttribute("aria-label")) ?? "";
  }

  notification(text: string): Locator {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async saved(): Promise<string> {
    const dirty = this.page.locator(".tab.active.dirty");
    await dirty.waitFor();
    await this.press("Control+s");
    await dirty.waitFor({ state: "detached" });
    return readFileSync(this.file, "utf8");
  }

  /** Drops unsaved text too, so that one test's tabs are not the next one's context. */
  async reset(): Promise<void> {
    await this.command("Notifications: Clear All Notifications");
    const tabs = this.page.locator(".tabs-container .tab");
    for (let left = await tabs.count(); left > 0; left--) {
      await this.command("View: Revert and Close Editor");
      await until(async () => (await tabs.count()) < left);
    }
  }
}
