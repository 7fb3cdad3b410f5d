/** The extension only draws and asks. All that is known of loading is in the server. */

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient";

import { Connection } from "./connection";
import { ContextView } from "./contextView";
import { LiveView, turnLive } from "./liveView";
import { Pages, SCHEME } from "./pages";
import { pick, pickEvent, pickOne, selectedRead, thisFile } from "./pickers";
import type { Choice, Launch, Place, Row } from "./protocol";
import * as scenarios from "./scenarios";
import { MOVE_SECTION, moveSection } from "./sections";
import { messageOf, withoutLinks } from "./text";
import { EMPTY, TimelineView } from "./timelineView";

type Commands = Record<string, (argument: never) => unknown>;

let active: Connection | undefined;

export function activate(extension: vscode.ExtensionContext): void {
  const connection = (active = new Connection(extension, { executeCommand }));
  const context = new ContextView(connection);
  const timeline = new TimelineView(connection, context, extension.workspaceState);
  const pages = new Pages(connection, context);
  const commands = {
    ...contextCommands(connection, context, timeline, pages),
    ...timelineCommands(connection, context, timeline),
    turnLiveOn: () => turnLive(true),
    turnLiveOff: () => turnLive(false),
    restart: () => connection.restart(),
    showLog: () => connection.log.show(),
  };
  const { window, workspace } = vscode;
  extension.subscriptions.push(
    ...Object.entries(commands).map(([name, run]) => register(name, run)),
    ...context.disposables,
    timeline.tree.view,
    new LiveView(connection),
    pages.heading,
    connection.log,
    workspace.registerTextDocumentContentProvider(SCHEME, pages),
    workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === SCHEME && pages.decorate()),
    window.onDidChangeVisibleTextEditors(() => pages.decorate()),
    window.tabGroups.onDidChangeTabs(() => context.followEditor()),
    window.tabGroups.onDidChangeTabGroups(() => context.followEditor()),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("ctxsim") && connection.restart()),
    workspace.onDidGrantWorkspaceTrust(() => connection.restart()),
    workspace.onDidChangeWorkspaceFolders(() => connection.running || connection.restart()),
  );
  void context.followEditor();
  void connection.restart();
}

export async function deactivate(): Promise<void> {
  await active?.stop();
}

function register(name: string, run: Commands[string]): vscode.Disposable {
  return vscode.commands.registerCommand(`ctxsim.${name}`, async (argument: never) => {
    try {
      await run(argument);
    } catch (error) {
      void vscode.window.showErrorMessage(withoutLinks(messageOf(error)));
    }
  });
}

function contextCommands(connection: Connection, context: ContextView, view: TimelineView, pages: Pages): Commands {
  const choose = async (kind: keyof Launch) => {
    const folder = context.folder;
    const choice = await pickOne(connection, context.viewpoint, kind);
    if (choice) await view.relaunch(folder, kind, choice.value);
  };
  return {
    open: (place: Place) => context.open(place),
    openCause: (row: Row) => row.cause && context.open(row.cause),
    showFile: () => context.show({ file: thisFile(context.viewpoint).toString() }),
    preview: () => pages.preview(),
    why: (row?: Row) => {
      if (row?.file) return pages.why({ about: row.file });
      const selection = vscode.window.activeTextEditor?.selection;
      const line = selection?.isEmpty === false ? selection.start.line : undefined;
      return pages.why({ about: thisFile(context.viewpoint).toString(), line });
    },
    pickClient: () => choose("client"),
    pickModel: () => choose("model"),
    pickLaunchFolder: () => choose("launchFolder"),
  };
}

function timelineCommands(connection: Connection, context: ContextView, view: TimelineView): Commands {
  const read = () => ({ read: thisFile(context.viewpoint).fsPath });
  // After a scenario of another folder is opened, the views are not with the active file.
  const folderOfFile = () => vscode.workspace.getWorkspaceFolder(thisFile(context.viewpoint))?.uri.toString();
  const onStep = (run: (step: number) => Promise<void>) => (row: Row) => run(row.step ?? 0);
  return {
    addRead: () => view.add(read(), folderOfFile()),
    addSelection: () => view.add(selectedRead(), folderOfFile()),
    addEvent: async () => {
      const folder = context.folder;
      const event = await pickEvent(connection, { ...context.viewpoint, timeline: view.timeline, step: undefined });
      if (event) await view.add(event, folder);
    },
    readInParallel: onStep((step) => view.addParallelCall(step, read())),
    readInSubagent: onStep((step) => view.addCall(step, read())),
    moveUp: onStep((step) => view.move(step, -1)),
    moveDown: onStep((step) => view.move(step, 1)),
    removeEvent: onStep((step) => view.remove(step)),
    removeCall: (row: Row) => view.removeCall(row.calls ?? []),
    dropExpectations: onStep((step) => view.dropExpectations(step)),
    showStep: (step: number) => view.showStep(step),
    previousStep: () => view.stepBy(-1),
    nextStep: () => view.stepBy(1),
    clearTimeline: () => view.replace(context.folder, EMPTY),
    saveScenario: () => scenarios.save(connection, context.folder, view.timeline),
    openScenario: async (given: unknown) => {
      const uri = given instanceof vscode.Uri ? given : undefined;
      const opened = await scenarios.open(connection, context.folder, uri);
      if (!opened) return;
      const { folder, ...timeline } = opened;
      await vscode.commands.executeCommand("ctxsim.timeline.focus");
      await view.replace(folder, timeline);
    },
  };
}

/** The server's commands, which lenses run: one moves a section, and the other gives the files that `paths` match. */
const executeCommand: Middleware["executeCommand"] = async (command, args, next) => {
  if (command === MOVE_SECTION) return moveSection(args, (given) => next(command, given));
  const choice = await pick((await next(command, args)) as Choice[], "The files that this rule matches");
  if (choice?.value) await vscode.commands.executeCommand("vscode.open", vscode.Uri.parse(choice.value));
};
