/** The server's life: finding it, starting it, and starting it again. */

import { createInterface } from "node:readline";
import type { Readable } from "node:stream";

import * as vscode from "vscode";
import {
  CloseAction,
  ErrorCodes,
  type ErrorHandler,
  LanguageClient,
  type LanguageClientOptions,
  ResponseError,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";

import { environment, locate, type Site } from "./locate";
import { type Launch, PROTOCOL, type Requests, type Timeline } from "./protocol";
import { messageOf, withoutLinks } from "./text";

/** package.json has a welcome text for each but `running`. */
type Phase = "starting" | "running" | "noFolder" | "missing" | "wrongPath" | "failed";

const LAUNCHES = "launches";
const TROUBLES: Partial<Record<Phase, string>> = {
  missing: "ctxsim was not found.",
  wrongPath: "ctxsim was not found where the setting ctxsim.path says.",
  failed: "The ctxsim server has stopped.",
};

/** The library would pop up its own errors, which speak of the protocol and not of the cause. They go to the log. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Connection {
  readonly log = vscode.window.createOutputChannel("ctxsim", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when any answer may have changed. */
  readonly onDidChange = this.changed.event;
  private client?: LanguageClient;
  private phase: Phase = "starting";
  /** Why the server did not start, in its own words. */
  private refusal?: string;
  private restarting = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly middleware: LanguageClientOptions["middleware"],
  ) {}

  get running(): boolean {
    return this.phase === "running";
  }

  /** Why there is no server, unless one is starting or none is needed. */
  get trouble(): string | undefined {
    return this.refusal ?? TROUBLES[this.phase];
  }

  async ask<Name extends keyof Requests>(name: Name, params: Requests[Name][0]): Promise<Requests[Name][1]> {
    if (!this.client || !this.running) throw new Error("The ctxsim server is not running.");
    return this.client.sendRequest(`ctxsim/${name}`, params);
  }

  /** Choices are kept out of the workspace's settings, which are often committed. */
  async choose(folder: string, kind: keyof Launch, value?: string, timeline?: Timeline): Promise<Timeline | null> {
    const launch = { ...this.launches[folder], [kind]: value };
    const following = await this.ask("choose", { folder, launch, kind, timeline });
    await this.context.workspaceState.update(LAUNCHES, { ...this.launches, [folder]: launch });
    return following;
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
    const refused = (cause: string) => {
      if (client !== this.client || this.running) return;
      this.refusal = cause;
      // With a button, the message is shown whole.
      void vscode.window
        .showErrorMessage(withoutLinks(`ctxsim did not start: ${cause}`), "Open the Settings")
        .then((pressed) => pressed && vscode.commands.executeCommand("workbench.action.openSettings", "ctxsim."));
      this.changed.fire();
    };
    // A wrong option is refused in one line, before the protocol begins.
    const heard = (line: string) => {
      this.log.error(line);
      const hint = args.length > 1 ? " Check the setting ctxsim.arguments." : "";
      if (line.startsWith("ctxsim: ")) refused(line.slice("ctxsim: ".length) + hint);
    };
    const read = (input: Readable) => void createInterface({ input }).on("line", heard);
    const client: LanguageClient = new QuietClient(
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
          if (error instanceof ResponseError && error.code === ErrorCodes.InvalidParams) refused(error.message);
          return false;
        },
        stdioOptions: { stdout: read, stderr: read },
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
    if (phase !== "failed") this.refusal = undefined;
    void vscode.commands.executeCommand("setContext", "ctxsim.state", phase);
    this.changed.fire();
  }
}
