/** Quick picks. The server says what there is to choose from. */

import * as vscode from "vscode";

import type { Connection } from "./connection";
import { activeFile } from "./contextView";
import type { Choice, ChoiceKind, Viewpoint, Move } from "./protocol";
import { withoutIcons } from "./text";

const PROMPTS: Record<ChoiceKind, string> = {
  client: "The version of Claude Code to simulate",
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
  const items = events.map((event) => ({
    event,
    label: event.label,
    description: event.description,
    iconPath: new vscode.ThemeIcon(event.icon),
  }));
  const options = { placeHolder: "What happens next", matchOnDescription: true };
  const event = (await vscode.window.showQuickPick(items, options))?.event;
  switch (event?.asks) {
    case undefined:
    case "nothing":
      return event?.name;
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

export function thisFile(viewpoint: Viewpoint): vscode.Uri {
  const uri = currentFile(viewpoint);
  if (!uri) throw new Error("Open a file first.");
  return uri;
}

/** The active file, or the last one if a preview has the focus. */
function currentFile(viewpoint: Viewpoint): vscode.Uri | undefined {
  return activeFile() ?? (viewpoint.file ? vscode.Uri.parse(viewpoint.file) : undefined);
}
