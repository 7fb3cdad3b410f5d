/** The server's own methods, beside those of LSP. `ctxsim/editor/views/` answers them. Files are given as URIs. */

/** A server refuses an extension with another number. */
export const PROTOCOL = 1;

export interface Place {
  uri: string;
  /** From 0. */
  line: number;
}

/** One row of a tree, ready to draw. */
export interface Row {
  id: string;
  label: string;
  description: string;
  tooltip: string;
  icon?: string;
  color?: string;
  file?: string;
  /** Where a click leads. */
  target?: Place;
  cause?: Place;
  /** In the timeline, 0 is the start and 1 the first event. An automatic compaction has none. */
  step?: number;
  /** For a subagent's call: the step, and then the number of the call in each subagent on the way. All count from 1. */
  calls?: number[];
  /** Words for the `viewItem` clauses of package.json. A step's item has its fate: `added`, `kept` or `dropped`. */
  tags: string[];
  expanded: boolean;
  children: Row[];
}

/** An event in the form of a scenario, and the `expect` entries that follow it. */
export interface Move {
  event: Record<string, unknown> | string;
  expect: unknown[];
}

export interface Timeline {
  /** An opened scenario's other keys. */
  settings: Record<string, unknown>;
  /** The `expect` entries before the first event. */
  expect: unknown[];
  moves: Move[];
}

/** Just after a read of `file`, or else at a step of a timeline. */
export interface Viewpoint {
  folder?: string;
  file?: string;
  timeline?: Timeline;
  step?: number;
}

export interface Launch {
  client?: string;
  model?: string;
  launchFolder?: string;
}

export interface Choice {
  label: string;
  description: string;
  /** Absent for the default. */
  value?: string;
}

export type ChoiceKind = keyof Launch | "skill" | "subagent";

/** A kind of event that can be added to the timeline. */
export interface EventChoice {
  name: string;
  label: string;
  description: string;
  icon: string;
  /** What the user must give next. */
  asks: "nothing" | "path" | "text" | "skill" | "subagent" | "calls";
  canBeParallel: boolean;
}

export interface ContextAnswer extends Viewpoint {
  folder: string;
  title: string;
  rows: Row[];
  problem?: string;
  status: { text: string; tooltip: string; warning: boolean };
}

export interface LiveAnswer {
  title: string;
  /** What is missing, or has happened to the log. */
  message: string;
  rows: Row[];
  /** The log has more to read, so the next request should follow at once. */
  more: boolean;
}

export interface Page {
  text: string;
  /** The lines that are ctxsim's own, from 0. */
  headings: number[];
}

/** The parameters and the result of each request. */
export interface Requests {
  /** The server turns to `opened` unless that is a file which configures Claude Code. */
  context: [Viewpoint & { opened?: string }, ContextAnswer];
  /** The newest real conversation of the folder that holds `file`. */
  live: [{ file?: string }, LiveAnswer];
  preview: [Viewpoint, Page];
  why: [Viewpoint & { about: string; line?: number }, Page];
  timeline: [Viewpoint, Row[]];
  events: [Record<string, never>, EventChoice[]];
  choices: [Viewpoint & { kind: ChoiceKind }, Choice[]];
  /** The result is the given timeline, changed so that it follows the picker of that `kind`. */
  choose: [Viewpoint & { launch: Launch; kind: keyof Launch }, Timeline | null];
  saveScenario: [Viewpoint & { to: string }, { text: string; remark: string }];
  /** `folder` is the workspace folder that the scenario plays in. */
  openScenario: [{ file: string }, Timeline & { folder: string }];
}
