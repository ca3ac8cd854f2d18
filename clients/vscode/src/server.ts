/** The server's process, through its starts and stops. */

import { EventEmitter, window } from "vscode";
import { DidChangeConfigurationNotification, State } from "vscode-languageclient";
import { Client } from "./client";
import { describe, offerRemedies } from "./messages";
import { findProgram } from "./program";
import { STATUS, type Status } from "./protocol";
import * as settings from "./settings";

const STARTING: Status = { state: "loading", message: "Starting the server." };
const STOPPED = "The server has stopped. Its log may say why.";

export class Server {
  readonly log = window.createOutputChannel("Foretype", { log: true });
  status = STARTING;
  private readonly statusChanged = new EventEmitter<void>();
  readonly onStatus = this.statusChanged.event;
  private readonly started = new EventEmitter<void>();
  readonly onStarted = this.started.event;
  private client?: Client;
  private restarting = Promise.resolve();

  get running(): Client | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  /** For commands, which must say why they cannot work. */
  get required(): Client {
    if (!this.running) throw new Error(this.status.message);
    return this.running;
  }

  /** One at a time: a client that is still starting cannot be stopped. */
  restart(): Promise<void> {
    // A program that never answers would hold up the queue.
    if (this.client?.state === State.Starting) this.client.serverProcess?.kill();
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
      this.started.fire();
    } catch (error) {
      this.fail(this.client ? STOPPED : describe(error));
    }
  }

  private newClient(command: string): Client {
    const client = new Client(command, this.log);
    client.onNotification(STATUS, (status) => this.report(status));
    client.onDidChangeState(({ oldState }) => {
      if (oldState === State.Running && client === this.client) this.fail(STOPPED);
    });
    return client;
  }

  private fail(message: string): void {
    this.report({ state: "error", message });
    void offerRemedies(message);
  }

  private report(status: Status): void {
    this.status = status;
    this.statusChanged.fire();
  }
}
