/** The Timeline view. It keeps one list of events for each folder, and the server plays it. */

import * as vscode from "vscode";

import type { Connection } from "./connection";
import type { ContextView } from "./contextView";
import type { Move, Timeline } from "./protocol";
import { messageOf } from "./text";
import { Tree } from "./tree";

export const EMPTY: Timeline = { settings: {}, expect: [], moves: [] };

function inParallel(event: Move["event"], call: Move["event"]): Move["event"] {
  if (typeof event === "string") return { parallel: [event, call] };
  if (Array.isArray(event.parallel)) return { ...event, parallel: [...(event.parallel as unknown[]), call] };
  // The calls share one reply, so its usage is given once.
  const { usage, ...first } = event;
  return { parallel: [first, call], usage };
}

export class TimelineView {
  readonly tree = new Tree("ctxsim.timeline");
  private folder?: string;
  private requests = 0;

  constructor(
    private readonly connection: Connection,
    private readonly context: ContextView,
    private readonly storage: vscode.Memento,
  ) {
    connection.onDidChange(() => void this.refresh());
    this.tree.view.onDidChangeVisibility(() => this.refresh());
    context.onDidShow(() => {
      const { folder, step } = context.viewpoint;
      this.tree.view.description = step === undefined ? undefined : `step ${step} of ${this.timeline.moves.length}`;
      void vscode.commands.executeCommand("setContext", "ctxsim.atStep", step !== undefined);
      if (folder === this.folder) return;
      this.folder = folder;
      void this.refresh();
    });
  }

  get timeline(): Timeline {
    return this.storage.get(this.key, EMPTY);
  }

  add(event: Move["event"]): Promise<void> {
    return this.edit(this.timeline.moves.length + 1, (moves) => moves.push({ event, expect: [] }));
  }

  remove(step: number): Promise<void> {
    return this.edit(step, (moves) => moves.splice(step - 1, 1));
  }

  move(step: number, by: number): Promise<void> {
    const to = Math.max(step + by, 1);
    return this.edit(to, (moves) => moves.splice(to - 1, 0, ...moves.splice(step - 1, 1)));
  }

  addCall(step: number, call: Move["event"]): Promise<void> {
    return this.edit(step, (moves) => {
      const event = moves[step - 1]?.event;
      if (typeof event === "object") event.events = [...((event.events ?? []) as unknown[]), call];
    });
  }

  addParallelCall(step: number, call: Move["event"]): Promise<void> {
    return this.edit(step, (moves) => {
      const move = moves[step - 1];
      if (move) move.event = inParallel(move.event, call);
    });
  }

  dropExpectations(step: number): Promise<void> {
    return this.edit(step, (moves, timeline) => ((moves[step - 1] ?? timeline).expect = []));
  }

  /** From the active file, forward leads to the start and back to the last event. */
  stepBy(by: number): Promise<void> {
    const { step } = this.context.viewpoint;
    return this.showStep(step === undefined ? (by > 0 ? 0 : Infinity) : step + by);
  }

  async showStep(wanted: number): Promise<void> {
    const timeline = this.timeline;
    const step = Math.max(0, Math.min(wanted, timeline.moves.length));
    await this.context.show(this.isEmpty ? {} : { timeline, step });
    const row = this.tree.rows.find((candidate) => candidate.step === step);
    // A refresh in between takes the row away.
    if (row && this.tree.view.visible) await this.tree.view.reveal(row, { expand: true }).then(undefined, () => null);
  }

  async replace(timeline: Timeline): Promise<void> {
    const [before, wasEmpty] = [this.timeline, this.isEmpty];
    await this.store(timeline, Infinity);
    if (wasEmpty) return;
    const done = timeline === EMPTY ? "The timeline was emptied." : "The scenario has replaced the timeline.";
    void vscode.window.showInformationMessage(done, "Undo").then((undo) => undo && this.store(before, Infinity));
  }

  private get key(): string {
    return `timeline ${this.context.viewpoint.folder ?? ""}`;
  }

  private get isEmpty(): boolean {
    const { settings, expect, moves } = this.timeline;
    return !(moves.length || expect.length || Object.keys(settings).length);
  }

  private edit(step: number, change: (moves: Move[], timeline: Timeline) => unknown): Promise<void> {
    const timeline = structuredClone(this.timeline);
    change(timeline.moves, timeline);
    return this.store(timeline, step);
  }

  private async store(timeline: Timeline, step: number): Promise<void> {
    await this.storage.update(this.key, timeline);
    await this.refresh();
    await this.showStep(step);
  }

  private async refresh(): Promise<void> {
    const request = ++this.requests;
    if (!this.tree.view.visible) return;
    try {
      const viewpoint = { folder: this.folder, timeline: this.timeline };
      const rows = this.isEmpty || !this.connection.running ? [] : await this.connection.ask("timeline", viewpoint);
      if (request === this.requests) this.tree.show(rows);
    } catch (error) {
      if (request === this.requests) this.tree.show([], messageOf(error));
    }
  }
}
