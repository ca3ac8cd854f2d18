/** Tells the server where the cursor is, so that the model has read the place before the first key. */

import { Disposable, window } from "vscode";
import { cursorOf, wantsSuggestions } from "./documents";
import { DID_FOCUS } from "./protocol";
import type { Server } from "./server";

export function followFocus(server: Server): Disposable {
  let version: number | undefined;

  function tell(): void {
    const editor = window.activeTextEditor;
    version = editor?.document.version;
    void server.running?.sendNotification(
      DID_FOCUS,
      editor && wantsSuggestions(editor.document) ? cursorOf(editor) : {},
    );
  }

  return Disposable.from(
    server.onStarted(tell),
    window.onDidChangeActiveTextEditor(tell),
    window.onDidChangeWindowState(({ focused }) => focused && tell()),
    window.onDidChangeTextEditorSelection(({ textEditor }) => {
      if (textEditor !== window.activeTextEditor) return;
      // A move that comes with an edit is typing, which the server has seen.
      if (textEditor.document.version === version) tell();
      version = textEditor.document.version;
    }),
  );
}
