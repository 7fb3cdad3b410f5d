/** A timeline to and from a scenario file. */

import * as vscode from "vscode";

import type { Connection } from "./connection";
import type { Requests, Timeline } from "./protocol";
import { withoutLinks } from "./text";

export async function save(connection: Connection, folder: string, timeline: Timeline): Promise<void> {
  const defaultUri = vscode.Uri.joinPath(vscode.Uri.parse(folder), "timeline.ctxsim.yaml");
  const title = "Save the scenario; pytest collects *.ctxsim.yaml";
  const uri = await vscode.window.showSaveDialog({ defaultUri, title });
  if (!uri) return;
  const { text, remark } = await connection.ask("saveScenario", { folder, timeline, to: uri.toString() });
  await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
  await vscode.window.showTextDocument(uri);
  if (remark) void vscode.window.showWarningMessage(withoutLinks(remark));
}

export async function open(
  connection: Connection,
  folder: string,
  given?: vscode.Uri,
): Promise<Requests["openScenario"][1] | undefined> {
  const dialog = { defaultUri: vscode.Uri.parse(folder), filters: { Scenarios: ["yaml", "yml", "json"] } };
  const uri = given ?? (await vscode.window.showOpenDialog(dialog))?.[0];
  return uri && connection.ask("openScenario", { file: uri.toString() });
}
