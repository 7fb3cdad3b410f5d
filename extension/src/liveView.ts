/** The Live view. The server reads a log only when asked, and it is asked only while the view is on and visible. */

import * as vscode from "vscode";

import type { Connection } from "./connection";
import { activeFile } from "./contextView";
import type { LiveAnswer } from "./protocol";
import { messageOf, withoutLinks } from "./text";
import { Tree } from "./tree";

const PAUSE_MS = 1000;

/** Only the user's own settings count, so that no repository can have its visitor's conversations read. */
function isOn(): boolean {
  return vscode.workspace.getConfiguration("ctxsim").inspect("live")?.globalValue === true;
}

export function turnLive(on: boolean): Thenable<void> {
  return vscode.workspace.getConfiguration("ctxsim").update("live", on || undefined, vscode.ConfigurationTarget.Global);
}

export class LiveView implements vscode.Disposable {
  private readonly tree = new Tree("ctxsim.live");
  private readonly listeners: vscode.Disposable[];
  private timer?: NodeJS.Timeout;
  private requests = 0;
  /** The file that was last open. It stays while a page such as the settings is in front. */
  private file?: string;

  constructor(private readonly connection: Connection) {
    const refresh = () => void this.refresh();
    this.listeners = [
      connection.onDidChange(refresh),
      this.tree.view.onDidChangeVisibility(refresh),
      vscode.window.onDidChangeActiveTextEditor(refresh),
    ];
  }

  dispose(): void {
    this.requests++;
    clearTimeout(this.timer);
    for (const each of [...this.listeners, this.tree.view]) each.dispose();
  }

  private async refresh(): Promise<void> {
    const request = ++this.requests;
    clearTimeout(this.timer);
    if (!isOn() || !this.connection.running) {
      this.draw();
      return;
    }
    if (!this.tree.view.visible) return;
    this.file = activeFile()?.toString() ?? this.file;
    const answer = await this.connection
      .ask("live", { file: this.file })
      .catch((error: unknown): LiveAnswer => ({ title: "", message: messageOf(error), rows: [], more: false }));
    if (request !== this.requests) return;
    this.draw(answer);
    this.timer = setTimeout(() => void this.refresh(), answer.more ? 0 : PAUSE_MS);
  }

  private draw(answer?: LiveAnswer): void {
    this.tree.show(answer?.rows ?? [], answer?.message ? withoutLinks(answer.message) : undefined);
    this.tree.view.description = answer?.title;
  }
}
