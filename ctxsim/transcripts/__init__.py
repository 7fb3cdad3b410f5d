"""Replaying a real conversation from the transcript that Claude Code keeps of it (docs/replay.md).

Reading: `store` finds a transcript, and `records` reads its lines. `reader` groups them into the starts and rounds of
`logged`, with the help of `tool_calls`, `attachments`, `preserved` and `relocation`. `logs` adds those of subagents.

Playing: `player` runs the simulation beside the log, and corrects it at every step through
`engine/conversation/operations.py`. `play_starts`, `play_rounds` and `play_events` each play one part of the log.
`conversation` notes where the two differ, and `past_files` gives files the text that they had then.

Beside the replay: `billing` splits what the API billed by cause, `following` reads a log that still grows, `measuring`
finds the sizes for `--learn`, and `glance` the few figures of the status line.

The results are the steps of `steps`, their `totals`, and perhaps a scenario from `scenario_writer`. A transcript may
have hundreds of megabytes, so nothing here holds all of its steps, and `history` keeps each step small.
"""
