/** Which documents the server sees, and which of them get suggestions. */

import { languages, type TextDocument, type TextEditor } from "vscode";
import type { TextDocumentPositionParams } from "vscode-languageclient";
import { disabledLanguages } from "./settings";

export const SELECTOR = ["file", "untitled", "vscode-notebook-cell"].map((scheme) => ({ scheme }));

export function wantsSuggestions(document: TextDocument): boolean {
  return languages.match(SELECTOR, document) > 0 && !disabledLanguages().includes(document.languageId);
}

export function cursorOf({ document, selection }: TextEditor): TextDocumentPositionParams {
  const { line, character } = selection.active;
  return { textDocument: { uri: document.uri.toString() }, position: { line, character } };
}
