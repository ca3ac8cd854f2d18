/** A new user's machine: an empty home folder, the packaged extension, and code-server in a headless Chromium. */

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { until } from "./until.ts";

export const ROOT = resolve(import.meta.dirname, "../..");
// Its own launcher splits arguments at spaces, and does not pass signals on.
const CODE_SERVER = join(ROOT, "build/code-server/share/code-server/out/node/entry.js");
export const PROGRAM = join(ROOT, ".venv/bin/foretype");
// code-server counts as a remote machine, which has a file of its own for settings such as Foretype's.
export const SETTINGS = ".local/share/code-server/Machine/settings.json";
export const CONFIG = ".config/foretype/config.toml";
const MODELS = execFileSync(
  join(ROOT, ".venv/bin/python"),
  ["-c", "import platformdirs; print(platformdirs.user_cache_path('foretype') / 'models', end='')"],
  { encoding: "utf8" },
);
const QUIET = {
  "chat.disableAIFeatures": true,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "workbench.editor.enablePreview": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export class Machine {
  readonly home = mkdtempSync(join(tmpdir(), "foretype-"));
  readonly project = join(this.home, "shop");
  private codeServer?: ChildProcess;
  private browser?: Browser;

  constructor(editorSettings: object = {}) {
    mkdirSync(this.project);
    this.configure({});
    this.link(MODELS, ".cache/foretype/models");
    // The tests are of the editor, so the model's doubts should not cut a suggestion short.
    this.write(CONFIG, 'model = "tiny"\nthreads = 1\nconfidence = 0.05\n');
    this.write(".local/share/code-server/User/settings.json", JSON.stringify({ ...QUIET, ...editorSettings }));
  }

  write(name: string, text: string, mode = 0o644): void {
    writeFileSync(this.place(name), text, { mode });
  }

  configure(settings: object): void {
    this.write(SETTINGS, JSON.stringify(settings));
  }

  /** Puts the server where `make install` does, which is not on PATH. */
  install(): void {
    this.link(PROGRAM, ".local/bin/foretype");
  }

  async start(options: BrowserContextOptions = {}): Promise<Page> {
    const inherited = Object.entries(process.env).filter(([name]) => !/^(XDG_|FORETYPE_|VSCODE_|NODE_TEST)/.test(name));
    const env = { ...Object.fromEntries(inherited), HOME: this.home, PATH: "/usr/bin:/bin" };
    execFileSync(process.execPath, [CODE_SERVER, "--install-extension", join(ROOT, "dist/foretype.vsix")], { env });

    const flags = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
    this.codeServer = spawn(process.execPath, [CODE_SERVER, ...flags, "--disable-workspace-trust"], {
      env: { ...env, EXTENSIONS_GALLERY: "{}" },
      stdio: ["ignore", "pipe", "ignore"],
      detached: true,
    });
    process.once("exit", () => this.kill());
    let output = "";
    this.codeServer.stdout?.on("data", (data) => {
      output += data;
    });
    const address = await until(() => output.match(/listening on (http\S+)/)?.[1]);

    const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    this.browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
    const page = await this.browser.newPage({ permissions: ["clipboard-read", "clipboard-write"], ...options });
    await page.goto(`${address}?folder=${encodeURIComponent(this.project)}`);
    return page;
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.codeServer && this.kill()) await once(this.codeServer, "exit");
    rmSync(this.home, { recursive: true, maxRetries: 10 });
  }

  /** The whole group: an extension host outlives its window by hours. */
  private kill(): boolean {
    const { pid, exitCode, signalCode } = this.codeServer ?? {};
    return pid !== undefined && exitCode === null && signalCode === null && process.kill(-pid);
  }

  private link(target: string, name: string): void {
    symlinkSync(target, this.place(name));
  }

  private place(name: string): string {
    const path = join(this.home, name);
    mkdirSync(dirname(path), { recursive: true });
    return path;
  }
}
