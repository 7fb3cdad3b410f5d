/** Read-only documents: the preview, which stays in step with the Context view, and the answer to "why". */

import * as vscode from "vscode";

import type { Connection } from "./connection";
import type { ContextView } from "./contextView";
import type { Page, Requests } from "./protocol";
import { messageOf } from "./text";

export const SCHEME = "ctxsim";
const PREVIEW = vscode.Uri.from({ scheme: SCHEME, path: "Text in context.md" });
const WHY = vscode.Uri.from({ scheme: SCHEME, path: "Why.md" });
const LINE_END = 10_000;

export class Pages implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  readonly heading = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    fontWeight: "bold",
    color: new vscode.ThemeColor("textLink.foreground"),
    backgroundColor: new vscode.ThemeColor("textCodeBlock.background"),
    overviewRulerColor: new vscode.ThemeColor("textLink.foreground"),
  });
  private readonly pages = new Map<string, Page>();

  constructor(
    private readonly connection: Connection,
    private readonly context: ContextView,
  ) {
    context.onDidShow(() => this.changed.fire(PREVIEW));
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    if (uri.path === PREVIEW.path) {
      const page = await this.connection
        .ask("preview", this.context.viewpoint)
        .catch((error: unknown) => ({ text: messageOf(error), headings: [] }));
      this.pages.set(uri.path, page);
    }
    return this.pages.get(uri.path)?.text ?? "";
  }

  preview(): Promise<void> {
    return this.open(PREVIEW);
  }

  async why(question: Pick<Requests["why"][0], "about" | "line">): Promise<void> {
    this.pages.set(WHY.path, await this.connection.ask("why", { ...this.context.viewpoint, ...question }));
    this.changed.fire(WHY);
    await this.open(WHY);
  }

  decorate(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { scheme, path } = editor.document.uri;
      if (scheme !== SCHEME) continue;
      const ranges = this.pages.get(path)?.headings.map((line) => new vscode.Range(line, 0, line, LINE_END));
      editor.setDecorations(this.heading, ranges ?? []);
    }
  }

  private async open(uri: vscode.Uri): Promise<void> {
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
    this.decorate();
  }
}
