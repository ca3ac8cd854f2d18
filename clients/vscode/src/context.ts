/** Copies the code that a question needs, to paste into a chat. */

import { env, ProgressLocation, window } from "vscode";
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
  const { text } = await window.withProgress(
    { location: ProgressLocation.Notification, title: "Foretype: compressing", cancellable: true },
    (_, token) => client.sendRequest(COMPRESS, { command: "foretype.compress", arguments: [request] }, token),
  );
  if (!text) throw new Error("There was nothing to copy.");
  await env.clipboard.writeText(text);
  void window.showInformationMessage(`Foretype: copied ${text.length.toLocaleString("en")} characters.`);
}

async function askUser(): Promise<Compression | undefined> {
  const from = await window.showQuickPick(SCOPES, { title: "What to compress" });
  if (!from) return;
  const size = await window.showQuickPick(BUDGETS, { title: "The most to copy" });
  if (!size) return;
  const query = await window.showInputBox({ prompt: "The question or task that the context is for, if there is one" });
  return query === undefined ? undefined : { scope: from.scope, budget: size.budget, query };
}
