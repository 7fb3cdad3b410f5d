/** Quick picks. The server says what there is to choose from. */

import * as vscode from "vscode";

import type { Connection } from "./connection";
import { activeFile } from "./contextView";
import type { Choice, ChoiceKind, Moment, Move } from "./protocol";
import { withoutIcons } from "./text";

const PROMPTS: Record<ChoiceKind, string> = {
  client: "The version of Claude Code to simulate",
  launchFolder: "The folder in which Claude Code is launched",
  skill: "The skill that the model invokes",
  subagent: "The subagent that the model delegates to",
};

const EVENTS = [
  { name: "read", label: "$(go-to-file) Read", description: "the model reads this file" },
  { name: "compact", label: "$(fold) Compact", description: "you type /compact" },
  { name: "clear", label: "$(clear-all) Clear", description: "you type /clear" },
  { name: "resume", label: "$(debug-continue) Resume", description: "you quit, and come back with --continue" },
  { name: "skill", label: "$(tools) Skill…", description: "the model invokes a skill" },
  { name: "subagent", label: "$(hubot) Subagent…", description: "the model delegates" },
  { name: "edit", label: "$(edit) Edit", description: "the model edits this file" },
  { name: "mention", label: "$(mention) Mention", description: "you @-mention this file" },
  { name: "touch", label: "$(clock) Touch", description: "this file becomes the newest, which a compaction prefers" },
] as const;

export function pick(choices: Choice[], placeHolder: string): Thenable<Choice | undefined> {
  const items = choices.map((choice) => ({
    ...choice,
    label: withoutIcons(choice.label),
    description: withoutIcons(choice.description),
  }));
  return vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true });
}

export async function pickOne(connection: Connection, moment: Moment, kind: ChoiceKind): Promise<Choice | undefined> {
  const choices = await connection.ask("choices", { ...moment, kind });
  if (!choices.length) throw new Error(`There is no ${kind} to choose from here.`);
  return pick(choices, PROMPTS[kind]);
}

export async function pickEvent(connection: Connection, moment: Moment): Promise<Move["event"] | undefined> {
  const name = (await vscode.window.showQuickPick(EVENTS, { placeHolder: "What happens next" }))?.name;
  switch (name) {
    case undefined:
    case "compact":
    case "clear":
    case "resume":
      return name;
    case "skill":
    case "subagent": {
      const choice = await pickOne(connection, moment, name);
      return choice && { [name]: choice.value };
    }
    default:
      return { [name]: thisFile(moment).fsPath };
  }
}

/** The active file, or the last one if a preview has the focus. */
export function thisFile(moment: Moment): vscode.Uri {
  const uri = activeFile() ?? (moment.file ? vscode.Uri.parse(moment.file) : undefined);
  if (!uri) throw new Error("Open a file first.");
  return uri;
}
