/** A tree view that draws the server's rows. */

import * as vscode from "vscode";

import type { Row } from "./protocol";

export class Tree implements vscode.TreeDataProvider<Row> {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view: vscode.TreeView<Row>;
  rows: Row[] = [];

  constructor(id: string) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this });
  }

  show(rows: Row[], message?: string): void {
    this.view.message = message;
    // Redrawing closes a tooltip that is being read.
    if (JSON.stringify(rows) === JSON.stringify(this.rows)) return;
    this.rows = rows;
    this.changed.fire(undefined);
  }

  getChildren(row?: Row): Row[] {
    return row ? row.children : this.rows;
  }

  /** Only top rows are ever revealed. */
  getParent(): undefined {
    return undefined;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const color = row.color ? new vscode.ThemeColor(row.color) : undefined;
    const state = !row.children.length ? None : row.expanded ? Expanded : Collapsed;
    return Object.assign(new vscode.TreeItem(row.label, state), {
      id: row.id,
      description: row.description,
      tooltip: row.tooltip,
      iconPath: row.icon ? new vscode.ThemeIcon(row.icon, color) : undefined,
      contextValue: [...row.tags, row.file && "file", row.cause && "caused"].join(" "),
      accessibilityInformation: { label: `${row.label} ${row.description}` },
      command: clickOf(row),
    } satisfies Partial<vscode.TreeItem>);
  }
}

function clickOf(row: Row): vscode.Command | undefined {
  if (row.step !== undefined) return { command: "ctxsim.showStep", title: "Show", arguments: [row.step] };
  return row.target && { command: "ctxsim.open", title: "Open", arguments: [row.target] };
}
