/** Copies the code that a question needs, to paste into a chat. */

import { isUtf8 } from "node:buffer";
import {
  env,
  ProgressLocation,
  TabInputNotebook,
  TabInputText,
  TabInputTextDiff,
  type Uri,
  window,
  workspace,
} from "vscode";
import { DidCloseTextDocumentNotification, DidOpenTextDocumentNotification } from "vscode-languageclient";
import type { Client } from "./client";
import { describe, plain } from "./messages";
import { COMPRESS, type Compression } from "./protocol";
import type { Server } from "./server";

const SCOPES = [
  { label: "The open tabs", scope: "tabs" },
  { label: "The whole project", scope: "project" },
] as const;
const BUDGETS = [2000, 8000, 32000].map((budget) => ({ label: `${budget.toLocaleString("en")} tokens`, budget }));

export async function copyContext(server: Server): Promise<void> {
  const client = server.required;
  const request = await askUser();
  if (!request) return;
  const { text, notes } = await window.withProgress(
    { location: ProgressLocation.Notification, title: "Foretype: compressing", cancellable: true },
    async (_, token) => {
      const unloaded = request.scope === "tabs" ? await unloadedTabs() : [];
      try {
        const unread = (await Promise.all(unloaded.map((uri) => lend(client, uri)))).flat();
        const result = await client.sendRequest(
          COMPRESS,
          { command: "foretype.compress", arguments: [request] },
          token,
        );
        return { text: result.text, notes: [...unread, ...result.notes] };
      } finally {
        for (const uri of unloaded.filter(isUnloaded)) {
          void server.running?.sendNotification(DidCloseTextDocumentNotification.type, {
            textDocument: { uri: `${uri}` },
          });
        }
      }
    },
  );
  if (!text) throw new Error(["There was nothing to copy.", ...notes].join(" "));
  await env.clipboard.writeText(text);
  const copied = `Foretype: copied ${text.length.toLocaleString("en")} characters.`;
  if (notes.length === 0) return void window.showInformationMessage(copied);
  void showNotes(server, copied, notes);
}

/** A notification shows only so much, so the log gets them too. */
async function showNotes({ log }: Server, copied: string, notes: string[]): Promise<void> {
  for (const note of notes) log.info(note);
  if (await window.showWarningMessage(plain([copied, ...notes].join(" ")), "Show the Log")) log.show();
}

/** VS Code loads a restored tab's file only when the tab is visited, and the server knows no others. */
async function unloadedTabs(): Promise<Uri[]> {
  const inputs = window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ input }) => input));
  const notebooks = inputs.filter((input) => input instanceof TabInputNotebook);
  await Promise.allSettled(notebooks.map(({ uri }) => workspace.openNotebookDocument(uri)));
  const uris = inputs.flatMap((input) =>
    input instanceof TabInputText ? input.uri : input instanceof TabInputTextDiff ? input.modified : [],
  );
  return [...new Map(uris.map((uri) => [`${uri}`, uri])).values()].filter(
    (uri) => uri.scheme === "file" && isUnloaded(uri),
  );
}

function isUnloaded(uri: Uri): boolean {
  return !workspace.textDocuments.some((document) => `${document.uri}` === `${uri}`);
}

/**
 * Opens the file on the server alone, and gives a note if it cannot be read. VS Code would keep only 50 files that an
 * extension opens, and would keep those after their tabs are closed.
 */
async function lend(client: Client, uri: Uri): Promise<string[]> {
  try {
    const bytes = await workspace.fs.readFile(uri);
    const textDocument = { uri: `${uri}`, languageId: "", version: 0, text: new TextDecoder().decode(bytes) };
    // Only VS Code knows which other encoding the user means.
    if (!isUtf8(bytes) || bytes.includes(0)) await workspace.openTextDocument(uri);
    if (isUnloaded(uri)) await client.sendNotification(DidOpenTextDocumentNotification.type, { textDocument });
    return [];
  } catch (error) {
    return [`Left out ${workspace.asRelativePath(uri)}: ${describe(error)}`];
  }
}

async function askUser(): Promise<Compression | undefined> {
  const from = await window.showQuickPick(SCOPES, { title: "What to compress" });
  if (!from) return;
  const size = await window.showQuickPick(BUDGETS, { title: "The most to copy" });
  if (!size) return;
  const query = await window.showInputBox({ prompt: "The question or task that the context is for, if there is one" });
  return query === undefined ? undefined : { scope: from.scope, budget: size.budget, query };
}
