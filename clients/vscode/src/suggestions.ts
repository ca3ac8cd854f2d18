/** Asks for suggestions, and keeps closers with their openers when VS Code accepts only a part of one. */

import {
  type CancellationToken,
  commands,
  Disposable,
  type InlineCompletionContext,
  InlineCompletionTriggerKind,
  type Position,
  Range,
  SnippetString,
  type TextDocument,
  type TextEditor,
  TextEditorSelectionChangeKind,
  window,
  workspace,
} from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { INLINE_COMPLETION, type Item } from "./protocol";

/** A suggestion, kept as the text that its line will have. How much of it is in then follows from the buffer alone. */
interface Offer {
  document: TextDocument;
  line: number;
  lineCount: number;
  /** The line up to the end of the suggestion. */
  head: string;
  /** The rest of the line, which accepting never touches. */
  suffix: string;
  /** The closers to follow the cursor, once that much of `head` is there. */
  tails: { from: number; text: string }[];
}

/** Where the cursor stands in an offer. */
interface Progress {
  /** What is left of the suggestion. */
  left: string;
  /** The closers that follow the cursor, and those that should. */
  closers: Range;
  tail: string;
}

/** Newest first. VS Code may go on showing one from an earlier reply. */
let offers: Offer[] = [];
const MOST_OFFERS = 16;
/** The last request. */
let asked: { version: number; position: Position } | undefined;
/** Whether the explicit request that VS Code makes is our own, and so is automatic to the server. */
let isRefreshing = false;
let mending: Thenable<unknown> = Promise.resolve();

export async function suggest(
  client: LanguageClient,
  document: TextDocument,
  position: Position,
  context: InlineCompletionContext,
  token: CancellationToken,
) {
  const options = window.visibleTextEditors.find((editor) => editor.document === document)?.options;
  const triggerKind = isRefreshing ? InlineCompletionTriggerKind.Automatic : context.triggerKind;
  const params = {
    ...client.code2ProtocolConverter.asInlineCompletionParams(document, position, { ...context, triggerKind }),
    formattingOptions: options && { tabSize: Number(options.indentSize), insertSpaces: options.insertSpaces === true },
  };
  const { version } = document;
  asked = { version, position };
  const list = await client
    .sendRequest(INLINE_COMPLETION, params, token)
    .catch((error) => client.handleFailedRequest(INLINE_COMPLETION, token, error, { items: [] }));
  if (token.isCancellationRequested || document.version !== version) return [];
  const earlier = offers.filter((offer) => progressIn(offer, document, position));
  offers = [...list.items.map((item) => offerOf(item, document)), ...earlier].slice(0, MOST_OFFERS);
  return client.protocol2CodeConverter.asInlineCompletionResult(list, token);
}

/** The server has more lines for the suggestion on screen, or a block where it had nothing. */
export async function refresh(uri: string): Promise<void> {
  const editor = window.activeTextEditor;
  if (!editor || editor.document.uri.toString() !== uri || !editor.selection.isEmpty) return;
  if (asked?.version !== editor.document.version || !asked.position.isEqual(editor.selection.active)) return;
  // VS Code would keep the suggestion that is on screen, and answer an automatic trigger from its last reply.
  await commands.executeCommand("editor.action.inlineSuggest.hide");
  isRefreshing = true;
  await commands.executeCommand("editor.action.inlineSuggest.trigger");
  isRefreshing = false;
}

/**
 * VS Code tells no extension of a partial accept. It shows as an edit that adds text, and then a move of the cursor
 * that no key made. That covers every way to accept, the toolbar and the user's own keys included.
 */
export function followPartialAccepts(): Disposable {
  let grown: TextDocument | undefined;
  return Disposable.from(
    workspace.onDidChangeTextDocument(({ document, contentChanges: [change, other], reason }) => {
      if (!change || document !== window.activeTextEditor?.document) return;
      grown = !other && !reason && change.text.length > change.rangeLength ? document : undefined;
    }),
    window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      if (textEditor.document !== grown) return;
      grown = undefined;
      if (kind !== TextEditorSelectionChangeKind.Keyboard) mending = mendTail(textEditor);
    }),
    commands.registerCommand("foretype.acceptLine", acceptLine),
  );
}

/** VS Code's own command stops at the first closer that the buffer has already. */
async function acceptLine(): Promise<void> {
  const editor = window.activeTextEditor;
  if (!editor) return;
  const { line } = editor.selection.active;
  let version: number;
  do {
    version = editor.document.version;
    await commands.executeCommand("editor.action.inlineSuggest.acceptNextLine");
    await mending;
  } while (editor.document.version !== version && editor.selection.active.line === line && progress(editor)?.left);
}

async function mendTail(editor: TextEditor): Promise<void> {
  const { left, closers, tail = "" } = progress(editor) ?? {};
  if (!left || !closers || editor.document.getText(closers) === tail) return;
  const sameUndoStep = { undoStopBefore: false, undoStopAfter: false };
  // A plain insertion would take the cursor along, and moving it back would dismiss the suggestion.
  if (closers.isEmpty) await editor.insertSnippet(new SnippetString("$0").appendText(tail), closers, sameUndoStep);
  else await editor.edit((edit) => edit.replace(closers, tail), sameUndoStep);
}

function progress({ document, selection, selections }: TextEditor): Progress | undefined {
  if (selections.length > 1 || !selection.isEmpty) return;
  const all = offers.flatMap((offer) => progressIn(offer, document, selection.active) ?? []);
  // One that is all there needs no mending, though a longer one may start with it.
  return all.find(({ left }) => !left) ?? all[0];
}

function offerOf({ insertText, range: { start, end }, steps = [] }: Item, document: TextDocument): Offer {
  const { text } = document.lineAt(start.line);
  const tails = [{ from: start.character, text: text.slice(start.character, end.character) }];
  let from = start.character;
  for (const step of steps) {
    from += step.text.length;
    tails.push({ from, text: step.tail });
  }
  const head = text.slice(0, start.character) + insertText;
  return { document, line: start.line, lineCount: document.lineCount, head, suffix: text.slice(end.character), tails };
}

/** Undefined unless all that has happened since the offer is writing its start. */
function progressIn(offer: Offer, document: TextDocument, cursor: Position): Progress | undefined {
  const added = cursor.line - offer.line;
  if (document !== offer.document || added < 0 || added !== document.lineCount - offer.lineCount) return;
  const before = document.getText(new Range(offer.line, 0, cursor.line, cursor.character)).replaceAll("\r\n", "\n");
  const after = document.lineAt(cursor).text.slice(cursor.character);
  const tail = offer.tails.findLast(({ from }) => from <= before.length);
  if (!tail || !offer.head.startsWith(before) || !after.endsWith(offer.suffix)) return;
  const closers = after.slice(0, after.length - offer.suffix.length);
  // Any other text there is the user's own.
  if (!keeps(offer.head.slice(offer.tails[0]?.from), closers)) return;
  const rest = offer.head.slice(before.length);
  // Having accepted it all, VS Code leaves the cursor before the closers that the suggestion ends with.
  return {
    left: rest === closers ? "" : rest,
    closers: new Range(cursor, cursor.translate(0, closers.length)),
    tail: tail.text,
  };
}

/** Whether `text` has all of `part` in order, white space aside. */
function keeps(text: string, part: string): boolean {
  let at = 0;
  for (const character of part.replace(/\s/g, "")) {
    at = text.indexOf(character, at) + 1;
    if (at === 0) return false;
  }
  return true;
}
