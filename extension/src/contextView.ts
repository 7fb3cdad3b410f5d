/** The Context view and the status bar, which follow the active editor or a step of the timeline. */

import * as vscode from "vscode";

import type { Connection } from "./connection";
import type { ContextAnswer, Viewpoint, Place } from "./protocol";
import { messageOf, withoutIcons } from "./text";
import { Tree } from "./tree";

/** By its tab, so that a notebook or an image counts too. */
export function activeFile(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input as
    | { uri?: vscode.Uri; modified?: vscode.Uri }
    | undefined;
  const uri = input?.modified ?? input?.uri;
  return uri?.scheme === "file" ? uri : undefined;
}

export class ContextView {
  private readonly tree = new Tree("ctxsim.context");
  private readonly status = vscode.window.createStatusBarItem("ctxsim.tokens", vscode.StatusBarAlignment.Right, 101);
  private readonly shown = new vscode.EventEmitter<void>();
  readonly onDidShow = this.shown.event;
  readonly disposables = [this.tree.view, this.status];
  viewpoint: Viewpoint = {};
  private active?: string;
  /** The active file, until the server has said whether to turn to it. */
  private opened?: string;
  private requests = 0;

  constructor(private readonly connection: Connection) {
    this.status.name = "ctxsim";
    this.status.command = "ctxsim.context.focus";
    connection.onDidChange(() => void this.refresh());
  }

  get folder(): string {
    if (!this.viewpoint.folder) throw new Error("ctxsim has not looked at a folder yet.");
    return this.viewpoint.folder;
  }

  async followEditor(): Promise<void> {
    const active = activeFile()?.toString();
    if (active === undefined || active === this.active) return;
    this.active = this.opened = active;
    await this.refresh();
  }

  async show(viewpoint: Viewpoint): Promise<void> {
    const stays = viewpoint.folder === undefined || viewpoint.folder === this.viewpoint.folder;
    this.viewpoint = { ...(stays ? this.viewpoint : {}), timeline: undefined, step: undefined, ...viewpoint };
    this.opened = undefined;
    await this.refresh();
  }

  /** The view stays as it is, so that a row does not vanish under the click that opens it. */
  async open(place: Place): Promise<void> {
    const uri = vscode.Uri.parse(place.uri);
    this.active = uri.toString();
    const selection = place.line ? new vscode.Range(place.line, 0, place.line, 0) : undefined;
    await vscode.commands.executeCommand("vscode.open", uri, { selection, preserveFocus: true });
  }

  private async refresh(): Promise<void> {
    const request = ++this.requests;
    if (!this.connection.running) {
      this.draw(undefined, this.connection.trouble);
      return;
    }
    try {
      const answer = await this.connection.ask("context", { ...this.viewpoint, opened: this.opened });
      if (request !== this.requests) return;
      const { folder, file, step } = answer;
      this.viewpoint = { folder, file, step, timeline: step === undefined ? undefined : this.viewpoint.timeline };
      this.opened = undefined;
      this.draw(answer, answer.problem);
    } catch (error) {
      if (request === this.requests) this.draw(undefined, messageOf(error));
    }
  }

  private draw(answer?: ContextAnswer, problem?: string): void {
    // A message would hide the welcome text, which has the buttons for a server that is not running.
    this.tree.show(answer?.rows ?? [], this.connection.running ? problem : undefined);
    this.tree.view.description = answer?.title;
    if (answer || problem) {
      const name = this.connection.running ? "ctxsim" : "ctxsim is not running";
      const { text, tooltip, warning } = answer?.status ?? { text: name, tooltip: problem, warning: true };
      this.status.text = `$(${warning ? "warning" : "layers"}) ${withoutIcons(text)}`;
      this.status.tooltip = tooltip;
      this.status.backgroundColor = warning ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
      this.status.show();
    } else {
      this.status.hide();
    }
    this.shown.fire();
  }
}
