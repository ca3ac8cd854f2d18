import { type ExtensionContext, workspace } from "vscode";
import { registerCommands } from "./commands";
import { followFocus } from "./focus";
import { followPreferences } from "./preferences";
import { providePrompt } from "./prompt";
import { Server } from "./server";
import { showStatus } from "./status";
import { followPartialAccepts } from "./suggestions";

const server = new Server();

export function activate(context: ExtensionContext): void {
  context.subscriptions.push(
    server.log,
    showStatus(server),
    followPreferences(server),
    followFocus(server),
    followPartialAccepts(),
    providePrompt(),
    registerCommands(server),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("foretype.path")) void server.restart();
      else if (change.affectsConfiguration("foretype")) server.sendSettings();
    }),
  );
  void server.restart();
}

export function deactivate(): Promise<void> {
  return server.stop();
}
