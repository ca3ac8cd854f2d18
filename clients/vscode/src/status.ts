/** The status bar item. */

import { Disposable, StatusBarAlignment, ThemeColor, window, workspace } from "vscode";
import type { Status } from "./protocol";
import type { Server } from "./server";
import { disabledLanguages } from "./settings";

const ICONS = {
  downloading: "cloud-download",
  loading: "loading~spin",
  ready: "sparkle",
  off: "circle-slash",
  error: "error",
};

export function showStatus(server: Server): Disposable {
  // Leftmost of its side, so that its changing width moves no other item.
  const item = window.createStatusBarItem("status", StatusBarAlignment.Right, 1000);
  item.name = "Foretype";
  item.command = { title: "Show the Commands", command: "workbench.action.quickOpen", arguments: [">Foretype: "] };

  function draw(): void {
    const status = inActiveEditor(server.status);
    // `$(name)` in a model's name would be drawn as an icon.
    item.text = `$(${ICONS[status.state]}) Foretype: ${summary(status).replaceAll("$(", "\\$(")}`;
    item.tooltip = details(status);
    item.backgroundColor = status.state === "error" ? new ThemeColor("statusBarItem.errorBackground") : undefined;
  }

  draw();
  item.show();
  return Disposable.from(
    item,
    server.onStatus(draw),
    window.onDidChangeActiveTextEditor(draw),
    workspace.onDidChangeConfiguration(draw),
    // A document is opened anew when its language changes.
    workspace.onDidOpenTextDocument(draw),
  );
}

function inActiveEditor(status: Status): Status {
  const language = window.activeTextEditor?.document.languageId;
  if (status.state !== "ready") return status;
  if (language && disabledLanguages().includes(language))
    return { state: "off", message: `Suggestions are off for ${language}.` };
  return status.reason?.startsWith("This file is excluded") ? { state: "off", message: status.reason } : status;
}

function summary({ state, model = "", device, lastWaitMs }: Status): string {
  if (state !== "ready") return state;
  // VS Code hides an item that does not fit, so the name ends at the model's size: qwen2.5-coder-0.5b.
  const name = model.match(/^.{0,24}?\d[bm]\b/i)?.[0] ?? model.slice(0, 20);
  return [name, device, lastWaitMs != null && `${Math.round(lastWaitMs)} ms`].filter(Boolean).join(" · ");
}

/** A string, which VS Code shows as plain text. */
function details({ message, model, reason }: Status): string {
  return [message, model && `Model: ${model}`, reason && `No suggestion. ${reason}`].filter(Boolean).join("\n");
}
