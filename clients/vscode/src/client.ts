/** Where Foretype departs from the language client's defaults. */

import { homedir } from "node:os";
import type { LogOutputChannel } from "vscode";
import { CloseAction, ErrorAction, LanguageClient, ShowMessageNotification } from "vscode-languageclient/node";
import { SELECTOR, wantsSuggestions } from "./documents";
import { describe, relay } from "./messages";
import { WANTS_STATUS } from "./protocol";
import { forServer } from "./settings";

export class Client extends LanguageClient {
  constructor(command: string, log: LogOutputChannel) {
    // In the workspace's folder, a model's relative name could stand for one of the workspace's files.
    const program = { command, args: ["serve"], options: { cwd: homedir() } };
    super("foretype", "Foretype", program, {
      documentSelector: SELECTOR,
      outputChannel: log,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue }),
        closed: () => ({ action: CloseAction.DoNotRestart }),
      },
      middleware: {
        workspace: { configuration: ({ items }) => items.map(forServer) },
        provideInlineCompletionItems: (document, position, context, token, ask) =>
          wantsSuggestions(document) ? ask(document, position, context, token) : [],
      },
    });
    this.registerFeature(WANTS_STATUS);
    this.onNotification(ShowMessageNotification.type, relay);
  }

  /** The library would notify the user of each broken pipe, and bury the server's own words in stack traces. */
  override error(message: string, cause?: unknown): void {
    super.error(message, cause && describe(cause), false);
  }
}
