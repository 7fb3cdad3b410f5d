/** The Timeline view. It keeps one list of events for each folder, and the server plays it. */

import * as vscode from "vscode";

import type { Connection } from "./connection";
import type { ContextView } from "./contextView";
import { inParallel, withCall, withoutCall, withoutExpectations } from "./events";
import type { Launch, Move, Timeline } from "./protocol";
import { messageOf } from "./text";
import { Tree } from "./tree";

export const EMPTY: Timeline = { settings: {}, expect: [], moves: [] };

function key(folder: string | undefined): string {
  return `timeline ${folder ?? ""}`;
}

function isEmpty({ settings, expect, moves }: Timeline): boolean {
  return !(moves.length || expect.length || Object.keys(settings).length);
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
      // A button of the last folder's rows would act on this one's events.
      this.tree.show([]);
      void this.refresh();
    });
  }

  get timeline(): Timeline {
    return this.of(this.context.viewpoint.folder);
  }

  add(event: Move["event"], folder = this.context.folder): Promise<void> {
    const timeline = this.of(folder);
    return this.store(folder, { ...timeline, moves: [...timeline.moves, { event, expect: [] }] }, Infinity);
  }

  remove(step: number): Promise<void> {
    return this.edit(step, (moves) => moves.splice(step - 1, 1));
  }

  move(step: number, by: number): Promise<void> {
    const to = Math.max(step + by, 1);
    return this.edit(to, (moves) => moves.splice(to - 1, 0, ...moves.splice(step - 1, 1)));
  }

  addCall(step: number, call: Move["event"]): Promise<void> {
    return this.editEvent(step, (event) => withCall(event, call));
  }

  removeCall([step = 0, ...calls]: number[]): Promise<void> {
    return this.editEvent(step, (event) => withoutCall(event, calls));
  }

  addParallelCall(step: number, call: Move["event"]): Promise<void> {
    return this.editEvent(step, (event) => inParallel(event, call));
  }

  dropExpectations(step: number): Promise<void> {
    return this.edit(step, (moves, timeline) => {
      const move = moves[step - 1];
      (move ?? timeline).expect = [];
      if (move) move.event = withoutExpectations(move.event);
    });
  }

  /** A pick replaces what an opened scenario has chosen. */
  async relaunch(folder: string, kind: keyof Launch, value: string | undefined): Promise<void> {
    const timeline = this.of(folder);
    const following = await this.connection.choose(folder, kind, value, isEmpty(timeline) ? undefined : timeline);
    if (!following) return;
    await this.storage.update(key(folder), following);
    await this.refresh();
    const { folder: shown, step } = this.context.viewpoint;
    if (shown === folder && step !== undefined) await this.showStep(step);
  }

  /** From the active file, forward leads to the start and back to the last event. */
  stepBy(by: number): Promise<void> {
    const { step } = this.context.viewpoint;
    return this.showStep(step === undefined ? (by > 0 ? 0 : Infinity) : step + by);
  }

  async showStep(wanted: number): Promise<void> {
    const timeline = this.timeline;
    const step = Math.max(0, Math.min(wanted, timeline.moves.length));
    await this.context.show(isEmpty(timeline) ? {} : { timeline, step });
    const row = this.tree.rows.find((candidate) => candidate.step === step);
    // A refresh in between takes the row away.
    if (row && this.tree.view.visible) await this.tree.view.reveal(row, { expand: true }).then(undefined, () => null);
  }

  async replace(folder: string, timeline: Timeline): Promise<void> {
    const before = this.of(folder);
    await this.store(folder, timeline, Infinity);
    if (isEmpty(before)) return;
    const done = timeline === EMPTY ? "The timeline was emptied." : "The scenario has replaced the timeline.";
    const undo = () => this.store(folder, before, Infinity);
    void vscode.window.showInformationMessage(done, "Undo").then((pressed) => pressed && undo());
  }

  private of(folder: string | undefined): Timeline {
    return this.storage.get(key(folder), EMPTY);
  }

  private editEvent(step: number, change: (event: Move["event"]) => Move["event"]): Promise<void> {
    return this.edit(step, (moves) => {
      const move = moves[step - 1];
      if (move) move.event = change(move.event);
    });
  }

  private edit(step: number, change: (moves: Move[], timeline: Timeline) => unknown): Promise<void> {
    const timeline = structuredClone(this.timeline);
    change(timeline.moves, timeline);
    return this.store(this.context.folder, timeline, step);
  }

  /** Both views turn to the folder, so that the change is seen. */
  private async store(folder: string, timeline: Timeline, step: number): Promise<void> {
    await this.storage.update(key(folder), timeline);
    if (folder !== this.context.viewpoint.folder) await this.context.show({ folder });
    await this.refresh();
    await this.showStep(step);
  }

  private async refresh(): Promise<void> {
    const request = ++this.requests;
    if (!this.tree.view.visible) return;
    try {
      const viewpoint = { folder: this.folder, timeline: this.of(this.folder) };
      const isIdle = isEmpty(viewpoint.timeline) || !this.connection.running;
      const rows = isIdle ? [] : await this.connection.ask("timeline", viewpoint);
      if (request === this.requests) this.tree.show(rows);
    } catch (error) {
      if (request === this.requests) this.tree.show([], messageOf(error));
    }
  }
}
