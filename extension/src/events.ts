/** Changing an event, in the form that a scenario gives it. */

import type { Move } from "./protocol";

type Event = Move["event"];

export function inParallel(event: Event, call: Event): Event {
  if (typeof event === "string") return { parallel: [event, call] };
  if (Array.isArray(event.parallel)) return { ...event, parallel: [...(event.parallel as unknown[]), call] };
  // The calls share one reply, so its usage is given once.
  const { usage, ...first } = event;
  return { parallel: [first, call], usage };
}

export function withCall(subagent: Event, call: Event): Event {
  return withEntries(subagent, (entries) => [...entries, call]);
}

/** `calls` leads through nested subagents, and counts from 1. What is expected after the call goes with it. */
export function withoutCall(subagent: Event, [wanted, ...deeper]: number[]): Event {
  return withEntries(subagent, (entries) => {
    let number = 0;
    return entries.flatMap((entry) => {
      if (!isExpectation(entry)) number++;
      if (number !== wanted) return [entry];
      return deeper.length ? [withoutCall(entry, deeper)] : [];
    });
  });
}

export function withoutExpectations(event: Event): Event {
  if (typeof event === "string" || !event.events) return event;
  return withEntries(event, (entries) => entries.filter((entry) => !isExpectation(entry)).map(withoutExpectations));
}

function withEntries(event: Event, change: (entries: Event[]) => Event[]): Event {
  if (typeof event === "string" || isExpectation(event)) return event;
  return { ...event, events: change((event.events ?? []) as Event[]) };
}

function isExpectation(entry: Event): boolean {
  return typeof entry === "object" && "expect" in entry;
}
