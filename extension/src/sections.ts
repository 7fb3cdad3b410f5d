/** Moving a section. The server says where it could go, simulates the move and sends the edits. */

import * as vscode from "vscode";

import { pick } from "./pickers";
import type { Choice } from "./protocol";
import { messageOf, withoutLinks } from "./text";

export const MOVE_SECTION = "ctxsim.moveSection";

interface Destination extends Choice {
  value: string;
  /** What a new file needs. */
  asks: "paths" | "description" | null;
  suggestion: string;
}

interface Moved {
  message: string;
  hasWarnings: boolean;
  /** The destination comes first. */
  uris: string[];
}

const PROMPTS = {
  paths: "The files that the rule is for, such as src/api/**. Put commas between several patterns",
  description: "When should the model call this skill?",
};

/** `place` is a URI and a line. `run` runs the server's command. */
export async function moveSection(place: unknown[], run: (args: unknown[]) => unknown): Promise<void> {
  try {
    const target = await askWhere((await run(place)) as Destination[]);
    if (!target) return;
    const moved = (await run([...place, ...target])) as Moved;
    // The destination goes first, so the section never leaves the source before it is on the disk.
    for (const uri of moved.uris) await save(vscode.Uri.parse(uri));
    const show = moved.hasWarnings ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
    void show(withoutLinks(moved.message));
  } catch (error) {
    void vscode.window.showErrorMessage(withoutLinks(messageOf(error)));
  }
}

/** `workspace.save` would skip a new file, whose editor opens a moment after the edit. */
async function save(uri: vscode.Uri): Promise<void> {
  const document = await vscode.workspace.openTextDocument(uri);
  if (document.isDirty && !(await document.save())) {
    throw new Error(`The section is moved in the editor, but ${vscode.workspace.asRelativePath(uri)} was not saved.`);
  }
}

/** Gives the destination, its patterns and its description. */
async function askWhere(offered: Destination[]): Promise<[string, string[], string | null] | undefined> {
  const other: Destination = { label: "Another file…", description: "", value: "", asks: null, suggestion: "" };
  const choice = (await pick([...offered, other], "Where should the section go?")) as Destination | undefined;
  if (!choice) return undefined;
  if (choice.value && !choice.asks) return [choice.value, [], null];
  const where = choice.value ? "The new file" : "A nested CLAUDE.md, or a rule or skill that exists";
  const path = await vscode.window.showInputBox({ prompt: where, value: choice.value });
  if (!path) return undefined;
  if (!choice.asks) return [path, [], null];
  const answer = await vscode.window.showInputBox({ prompt: PROMPTS[choice.asks], value: choice.suggestion });
  if (!answer) return undefined;
  return choice.asks === "paths" ? [path, [answer], null] : [path, [], answer];
}
