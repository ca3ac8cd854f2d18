/** Notifications. They may quote a project's text, and VS Code makes `[this](command:…)` a link that runs a command. */

import { commands, window } from "vscode";
import { LSPErrorCodes, MessageType, ResponseError, type ShowMessageParams } from "vscode-languageclient";

export function relay({ type, message }: ShowMessageParams): void {
  if (type === MessageType.Error) void window.showErrorMessage(plain(message));
  else if (type === MessageType.Warning) void window.showWarningMessage(plain(message));
  else void window.showInformationMessage(plain(message));
}

export function complain(error: unknown): void {
  if (error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled) return;
  relay({ type: MessageType.Error, message: `Foretype: ${describe(error)}` });
}

export async function offerRemedies(problem: string): Promise<void> {
  const choice = await window.showErrorMessage(
    plain(`Foretype: ${problem}`),
    "Restart",
    "Show the Log",
    "Set the Path",
  );
  if (choice === "Restart") await commands.executeCommand("foretype.restart");
  if (choice === "Show the Log") await commands.executeCommand("foretype.showLog");
  if (choice === "Set the Path") await commands.executeCommand("workbench.action.openSettings", "foretype.path");
}

export function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function plain(text: string): string {
  return text.replaceAll("](", "] (");
}
