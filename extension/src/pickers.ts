/** Quick picks. The server says what there is to choose from. */

import * as vscode from "vscode";

import type { Connection } from "./connection";
import { activeFile } from "./contextView";
import type { Choice, ChoiceKind, EventChoice, Viewpoint, Move } from "./protocol";
import { withoutIcons } from "./text";

const PROMPTS: Record<ChoiceKind, string> = {
  client: "The version of Claude Code to simulate",
  model: "The model, which sets the window, the point of compaction and the tokenizer",
  launchFolder: "The folder in which Claude Code is launched",
  skill: "The skill that the model invokes",
  subagent: "The subagent that the model delegates to",
};

export function pick(choices: Choice[], placeHolder: string): Thenable<Choice | undefined> {
  const items = choices.map((choice) => ({
    ...choice,
    label: withoutIcons(choice.label),
    description: withoutIcons(choice.description),
  }));
  return vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true });
}

export async function pickOne(
  connection: Connection,
  viewpoint: Viewpoint,
  kind: ChoiceKind,
): Promise<Choice | undefined> {
  const choices = await connection.ask("choices", { ...viewpoint, kind });
  if (!choices.length) throw new Error(`There is no ${kind} to choose from here.`);
  return pick(choices, PROMPTS[kind]);
}

export async function pickEvent(connection: Connection, viewpoint: Viewpoint): Promise<Move["event"] | undefined> {
  const events = await connection.ask("events", {});
  const options = { placeHolder: "What happens next", matchOnDescription: true };
  const event = (await vscode.window.showQuickPick(events.map(itemOf), options))?.event;
  return event && complete(connection, viewpoint, event);
}

function itemOf(event: EventChoice): vscode.QuickPickItem & { event?: EventChoice } {
  return { event, label: event.label, description: event.description, iconPath: new vscode.ThemeIcon(event.icon) };
}

/** Asks for one tool call after another, until the user is done. */
async function pickCalls(connection: Connection, viewpoint: Viewpoint): Promise<Move["event"][] | undefined> {
  const items = (await connection.ask("events", {})).filter((event) => event.canBeParallel).map(itemOf);
  const done: (typeof items)[number] = { label: "Done", iconPath: new vscode.ThemeIcon("check") };
  const calls: Move["event"][] = [];
  for (;;) {
    const options = { placeHolder: `Call ${calls.length + 1} of the reply`, matchOnDescription: true };
    const item = await vscode.window.showQuickPick(calls.length ? [done, ...items] : items, options);
    if (!item?.event) return item && calls;
    const call = await complete(connection, viewpoint, item.event);
    if (call) calls.push(call);
  }
}

/** Asks for what an event needs. */
async function complete(
  connection: Connection,
  viewpoint: Viewpoint,
  event: EventChoice,
): Promise<Move["event"] | undefined> {
  switch (event.asks) {
    case "nothing":
      return event.name;
    case "calls": {
      const calls = await pickCalls(connection, viewpoint);
      return calls && { [event.name]: calls };
    }
    case "skill":
    case "subagent": {
      const choice = await pickOne(connection, viewpoint, event.asks);
      return choice && { [event.name]: choice.value };
    }
    case "path":
    case "text": {
      const value = event.asks === "path" ? currentFile(viewpoint)?.fsPath : undefined;
      const subject = await vscode.window.showInputBox({ title: event.label, prompt: event.description, value });
      return subject ? `${event.name}:${subject}` : undefined;
    }
  }
}

/** The lines that are selected in the active editor, as a read gives them. */
export function selectedRead(): Move["event"] {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file" || editor.selection.isEmpty) throw new Error("Select some lines first.");
  const { start, end } = editor.selection;
  // A selection of whole lines ends at the start of the next one.
  const limit = end.line - start.line + (end.character ? 1 : 0);
  return { read: editor.document.uri.fsPath, offset: start.line + 1, limit };
}

export function thisFile(viewpoint: Viewpoint): vscode.Uri {
  const uri = currentFile(viewpoint);
  if (!uri) throw new Error("Open a file first.");
  return uri;
}

/** The active file, or the last one if a preview has the focus. */
function currentFile(viewpoint: Viewpoint): vscode.Uri | undefined {
  return activeFile() ?? (viewpoint.file ? vscode.Uri.parse(viewpoint.file) : undefined);
}
