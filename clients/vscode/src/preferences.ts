/** Tells the server what the editor's own settings leave it to do. */

import { Disposable, window, workspace } from "vscode";
import { PREFERENCES, type Preferences } from "./protocol";
import type { Server } from "./server";
import { disabledLanguages, projectExclude } from "./settings";

export function followPreferences(server: Server): Disposable {
  let sent = "";

  function tell(): void {
    const now = preferences();
    if (JSON.stringify(now) === sent) return;
    sent = JSON.stringify(now);
    void server.running?.sendNotification(PREFERENCES, now);
  }

  return Disposable.from(
    workspace.onDidChangeConfiguration(tell),
    workspace.onDidChangeWorkspaceFolders(tell),
    // Each language may have its own `editor.inlineSuggest.enabled`. A change of language opens the document anew.
    window.onDidChangeActiveTextEditor(tell),
    workspace.onDidOpenTextDocument(tell),
  );
}

export function preferences(): Preferences {
  const editor = workspace.getConfiguration("editor", window.activeTextEditor?.document);
  return {
    automatic: editor.get("inlineSuggest.enabled") !== false,
    languagesOff: disabledLanguages(),
    projectExclude: projectExclude(),
  };
}
