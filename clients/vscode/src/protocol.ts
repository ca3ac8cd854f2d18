/** Foretype's messages beyond the standard. */

import {
  NotificationType,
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
  /** Why the last request had no suggestion. */
  reason?: string;
}

export interface Compression {
  scope: "tabs" | "project";
  query: string;
  budget: number;
}

export const STATUS = new NotificationType<Status>("foretype/status");
export const DID_FOCUS = new NotificationType<Partial<TextDocumentPositionParams>>("textDocument/didFocus");
export const MODELS = new RequestType0<{ name: string; description: string }[], void>("foretype/models");
export const EXPLAIN = new RequestType<TextDocumentPositionParams, { prompt: string; report: string }, void>(
  "foretype/explain",
);
export const COMPRESS = new RequestType<
  { command: "foretype.compress"; arguments: [Compression] },
  { text: string },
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
