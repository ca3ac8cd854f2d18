/** The server's process, through its starts and stops. */

import { homedir } from "node:os";
import { EventEmitter, window } from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  type LanguageClientOptions,
  ShowMessageNotification,
  State,
} from "vscode-languageclient/node";
import { SELECTOR, wantsSuggestions } from "./documents";
import { describe, offerRemedies, relay } from "./messages";
import { findProgram } from "./program";
import { STATUS, type Status, WANTS_STATUS } from "./protocol";
import * as settings from "./settings";

const STARTING: Status = { state: "loading", message: "Starting the server." };
const STOPPED: Status = { state: "error", message: "The server has stopped. See its log, or restart it." };

export class Server {
  readonly log = window.createOutputChannel("Foretype", { log: true });
  status = STARTING;
  private readonly statusChanged = new EventEmitter<void>();
  readonly onStatus = this.statusChanged.event;
  private readonly started = new EventEmitter<void>();
  readonly onStarted = this.started.event;
  private client?: LanguageClient;
  private restarting = Promise.resolve();

  get running(): LanguageClient | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  /** For commands, which must say why they cannot work. */
  get required(): LanguageClient {
    if (!this.running) throw new Error(this.status.message);
    return this.running;
  }

  /** One at a time: a client that is still starting cannot be stopped. */
  restart(): Promise<void> {
    this.restarting = this.restarting.then(() => this.stop()).then(() => this.start());
    return this.restarting;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // It rejects where the server has crashed or hangs, and ends the process all the same.
    await client?.dispose().catch(() => {});
  }

  sendSettings(): void {
    const params = { settings: { foretype: settings.forServer() } };
    void this.running?.sendNotification(DidChangeConfigurationNotification.type, params);
  }

  private async start(): Promise<void> {
    this.report(STARTING);
    try {
      this.client = this.newClient(findProgram(settings.read("path")));
      await this.client.start();
    } catch (error) {
      this.report({ state: "error", message: describe(error) });
      void offerRemedies(describe(error));
    }
  }

  private newClient(command: string): LanguageClient {
    // In the workspace's folder, a model's relative name could stand for one of the workspace's files.
    const program = { command, args: ["serve"], options: { cwd: homedir() } };
    const client = new LanguageClient("foretype", "Foretype", program, { ...OPTIONS, outputChannel: this.log });
    client.registerFeature(WANTS_STATUS);
    client.onNotification(STATUS, (status) => this.report(status));
    client.onNotification(ShowMessageNotification.type, relay);
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped && client === this.client) this.report(STOPPED);
      // The client opens the documents only after this event.
      if (newState === State.Running) void client.start().then(() => this.started.fire());
    });
    return client;
  }

  private report(status: Status): void {
    this.status = status;
    this.statusChanged.fire();
  }
}

const OPTIONS: LanguageClientOptions = {
  documentSelector: SELECTOR,
  middleware: {
    workspace: { configuration: ({ items }) => items.map(settings.forServer) },
    provideInlineCompletionItems: (document, position, context, token, ask) =>
      wantsSuggestions(document) ? ask(document, position, context, token) : [],
  },
};
