/** Where Foretype departs from the language client's defaults. */

import { homedir } from "node:os";
import type { LogOutputChannel } from "vscode";
import { CloseAction, ErrorAction, LanguageClient, ShowMessageNotification } from "vscode-languageclient/node";
import { SELECTOR, wantsSuggestions } from "./documents";
import { describe, relay } from "./messages";
import { preferences } from "./preferences";
import { PREFERENCES, REFRESH, WANTS_STATUS } from "./protocol";
import { forServer } from "./settings";
import { refresh, suggest } from "./suggestions";

export class Client extends LanguageClient {
  constructor(command: string, log: LogOutputChannel) {
    // In the workspace's folder, a model's relative name could stand for one of the workspace's files.
    const program = { command, args: ["serve"], options: { cwd: homedir() } };
    let isFirst = true;
    super("foretype", "Foretype", program, {
      documentSelector: SELECTOR,
      outputChannel: log,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue }),
        closed: () => ({ action: CloseAction.DoNotRestart }),
      },
      middleware: {
        // The library opens the documents as it starts, and the server must have the preferences before those.
        sendNotification: (type, send, params) => {
          if (isFirst) void send(PREFERENCES, preferences() as typeof params);
          isFirst = false;
          return send(type, params);
        },
        workspace: { configuration: ({ items }) => items.map(forServer) },
        provideInlineCompletionItems: (document, position, context, token) =>
          wantsSuggestions(document) ? suggest(this, document, position, context, token) : [],
      },
    });
    this.registerFeature(WANTS_STATUS);
    this.onNotification(REFRESH, ({ textDocument }) => void refresh(textDocument.uri));
    this.onNotification(ShowMessageNotification.type, relay);
  }

  /** The library would notify the user of each broken pipe, and bury the server's own words in stack traces. */
  override error(message: string, cause?: unknown): void {
    super.error(message, cause && describe(cause), false);
  }
}
