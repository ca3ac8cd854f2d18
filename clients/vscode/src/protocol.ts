/** Foretype's messages beyond the standard. */

import {
  type InlineCompletionParams,
  NotificationType,
  type Range,
  RequestType,
  RequestType0,
  type StaticFeature,
  type TextDocumentPositionParams,
} from "vscode-languageclient";

export interface Status {
  state: "downloading" | "loading" | "ready" | "off" | "error";
  message: string;
  model?: string;
  device?: string;
  lastWaitMs?: number | null;
  /** Why the file in view is excluded, or else why the last request there had no suggestion. */
  reason?: string;
}

export const REFRESH = new NotificationType<{ textDocument: { uri: string } }>("foretype/refresh");

export interface Preferences {
  automatic: boolean;
  languagesOff: string[];
  projectExclude: string[];
}

export interface Item {
  insertText: string;
  range: Range;
  /** The parts of `insertText`, each with the closers that take the range's place once it is accepted. */
  steps?: { text: string; tail: string }[];
}

export interface Compression {
  scope: "tabs" | "project";
  query: string;
  budget: number;
}

export const STATUS = new NotificationType<Status>("foretype/status");
export const PREFERENCES = new NotificationType<Preferences>("foretype/preferences");
export const INLINE_COMPLETION = new RequestType<
  InlineCompletionParams & { formattingOptions?: { tabSize: number; insertSpaces: boolean } },
  { items: Item[] },
  void
>("textDocument/inlineCompletion");
export const DID_FOCUS = new NotificationType<Partial<TextDocumentPositionParams>>("textDocument/didFocus");
export const MODELS = new RequestType0<{ name: string; description: string }[], void>("foretype/models");
export const EXPLAIN = new RequestType<TextDocumentPositionParams, { prompt: string; report: string }, void>(
  "foretype/explain",
);
export const COMPRESS = new RequestType<
  { command: "foretype.compress"; arguments: [Compression] },
  { text: string; notes: string[] },
  void
>("workspace/executeCommand");

/** The server sends its status only to clients that ask. */
export const WANTS_STATUS: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { ...capabilities.experimental, foretypeStatus: true };
  },
  getState: () => ({ kind: "static" }),
  initialize() {},
  clear() {},
};
