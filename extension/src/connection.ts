/** The server's life: finding it, starting it, and starting it again. */

import * as vscode from "vscode";
import {
  CloseAction,
  type ErrorHandler,
  LanguageClient,
  type LanguageClientOptions,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";

import { environment, locate, type Site } from "./locate";
import { type Launch, PROTOCOL, type Requests } from "./protocol";
import { messageOf } from "./text";

/** package.json has a welcome text for each but `running`. */
type Phase = "starting" | "running" | "noFolder" | "missing" | "wrongPath" | "failed";

const LAUNCHES = "launches";

export class Connection {
  readonly log = vscode.window.createOutputChannel("ctxsim", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when any answer may have changed. */
  readonly onDidChange = this.changed.event;
  private client?: LanguageClient;
  private phase: Phase = "starting";
  private restarting = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly middleware: LanguageClientOptions["middleware"],
  ) {}

  get running(): boolean {
    return this.phase === "running";
  }

  async ask<Name extends keyof Requests>(name: Name, params: Requests[Name][0]): Promise<Requests[Name][1]> {
    if (!this.client || !this.running) throw new Error("The ctxsim server is not running.");
    return this.client.sendRequest(`ctxsim/${name}`, params);
  }

  /** Choices are kept out of the workspace's settings, which are often committed. */
  async choose(folder: string, change: Launch): Promise<void> {
    const launch = { ...this.launches[folder], ...change };
    await this.ask("choose", { folder, launch });
    await this.context.workspaceState.update(LAUNCHES, { ...this.launches, [folder]: launch });
  }

  restart(): Promise<void> {
    this.restarting = this.restarting.then(() => this.stop()).then(() => this.start());
    return this.restarting;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) await client.dispose().catch((error: unknown) => this.log.warn(messageOf(error)));
    else client?.serverProcess?.kill();
  }

  private get launches(): Record<string, Launch> {
    return this.context.workspaceState.get(LAUNCHES, {});
  }

  private start(): void {
    const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
    const site: Site = { folders: folders.map(({ uri }) => uri.fsPath), trusted: vscode.workspace.isTrusted };
    const settings = vscode.workspace.getConfiguration("ctxsim");
    const setting = settings.get("path", "").trim();
    const { tried, found } = locate(setting, site);
    if (!folders.length) {
      this.enter("noFolder");
    } else if (found === undefined) {
      this.log.error(`No ctxsim that may be run is at: ${tried.join(", ")}`);
      this.enter(setting ? "wrongPath" : "missing");
    } else {
      this.enter("starting");
      this.launch(found, ["serve", ...settings.get<string[]>("arguments", [])], site);
    }
  }

  /** It does not wait, so that a program which never answers can still be replaced. */
  private launch(command: string, args: string[], site: Site): void {
    // Version managers read the working directory to choose what to run, and Windows searches it for programs.
    const cwd = site.trusted ? site.folders[0] : this.context.extensionPath;
    const client: LanguageClient = new LanguageClient(
      "ctxsim",
      { command, args, options: { cwd, env: environment(site) } },
      {
        // An import can make any file an instruction file.
        documentSelector: [{ scheme: "file" }],
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: () => ({ protocol: PROTOCOL, launches: this.launches }),
        initializationFailedHandler: (error) => {
          this.log.error(messageOf(error));
          return false;
        },
        middleware: this.middleware,
        errorHandler: {
          error: async (...given) => ({ ...(await usual.error(...given)), handled: true }),
          // What fails at the start would only fail again.
          closed: async () => ({
            ...(client === this.client && this.running ? await usual.closed() : { action: CloseAction.DoNotRestart }),
            handled: true,
          }),
        },
      },
    );
    const usual: ErrorHandler = client.createDefaultErrorHandler();
    this.client = client;
    client.onNotification("ctxsim/changed", () => this.changed.fire());
    const enter = (phase: Phase) => {
      if (client === this.client) this.enter(phase);
    };
    // The state turns to Running before the server has been told of the open documents; `start` waits for that.
    const started = () =>
      client.start().then(
        () => enter("running"),
        () => enter("failed"),
      );
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) void started();
      else enter(newState === State.Starting ? "starting" : "failed");
    });
    this.log.info(`Starting ${[command, ...args].join(" ")}`);
    client.start().catch(() => enter("failed"));
  }

  private enter(phase: Phase): void {
    this.phase = phase;
    void vscode.commands.executeCommand("setContext", "ctxsim.state", phase);
    this.changed.fire();
  }
}
