/** Read-only documents: the preview and the answer to "why". Both stay in step with the Context view. */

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
  private question?: Requests["why"][0];
  private readonly pages = new Map<string, Page>();

  constructor(
    private readonly connection: Connection,
    private readonly context: ContextView,
  ) {
    context.onDidShow(() => {
      const { question } = this;
      // A question stays in its own folder.
      if (question && question.folder === context.viewpoint.folder) {
        this.question = { ...context.viewpoint, about: question.about, line: question.line };
      }
      for (const uri of [PREVIEW, WHY]) this.changed.fire(uri);
    });
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const asked =
      uri.path === PREVIEW.path
        ? this.connection.ask("preview", this.context.viewpoint)
        : this.question && this.connection.ask("why", this.question);
    const page = await asked?.catch((error: unknown) => ({ text: messageOf(error), headings: [] }));
    if (page) this.pages.set(uri.path, page);
    return page?.text ?? "";
  }

  preview(): Promise<void> {
    return this.open(PREVIEW);
  }

  async why(question: Pick<Requests["why"][0], "about" | "line">): Promise<void> {
    this.question = { ...this.context.viewpoint, ...question };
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
