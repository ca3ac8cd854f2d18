/** Shows the prompt in a read-only tab, which the server never sees and so never takes for context. */

import { type Disposable, EventEmitter, Uri, ViewColumn, window, workspace } from "vscode";
import { cursorOf } from "./documents";
import { EXPLAIN } from "./protocol";
import type { Server } from "./server";

const URI = Uri.parse("foretype:Prompt.txt");
const changed = new EventEmitter<Uri>();
let text = "";

export function providePrompt(): Disposable {
  return workspace.registerTextDocumentContentProvider(URI.scheme, {
    onDidChange: changed.event,
    provideTextDocumentContent: () => text,
  });
}

export async function showPrompt(server: Server): Promise<void> {
  const editor = window.activeTextEditor;
  if (!editor) throw new Error("Put the cursor in a file first.");
  const { prompt, report } = await server.required.sendRequest(EXPLAIN, cursorOf(editor));
  text = `${report}\n\n${prompt}`;
  changed.fire(URI);
  await window.showTextDocument(URI, { viewColumn: ViewColumn.Beside, preserveFocus: true });
}
