"""What each kind of restart resets. Every field of the process and of the conversation has a row."""

from collections.abc import Mapping
from enum import Flag, auto

from ctxsim.engine.state.parts import ConversationState, ProcessState
from ctxsim.engine.state.state import State


class Restart(Flag):
    NEVER = 0
    COMPACT = auto()
    AUTO_COMPACT = auto()
    CLEAR = auto()
    RESUME = auto()


NEVER, CLEAR, RESUME = Restart.NEVER, Restart.CLEAR, Restart.RESUME
COMPACTION = Restart.COMPACT | Restart.AUTO_COMPACT

PROCESS_RESETS: Mapping[str, Restart] = {
    "catalog": CLEAR | RESUME,
    "shell_folder": CLEAR | RESUME,
    "triggered_skills": CLEAR | RESUME,
    "still_typable": RESUME,
    "searched_skill_folders": CLEAR | RESUME,
    "skill_hooks": CLEAR | RESUME,
    "agents_are_unranked": RESUME,
    "resumes": NEVER,
    "skill_uses": NEVER,
}
CONVERSATION_RESETS: Mapping[str, Restart] = {
    "is_subagent": NEVER,
    "persona": RESUME,
    "startup": COMPACTION | CLEAR | RESUME,
    "startup_is_stale": COMPACTION | CLEAR | RESUME,
    "system": COMPACTION | CLEAR,  # An older version writes it anew at a resume too.
    "front": COMPACTION | CLEAR,  # The same.
    "log": COMPACTION | CLEAR,  # An automatic compaction puts the last exchange back.
    "log_at_reply": COMPACTION | CLEAR,
    "kept": COMPACTION | CLEAR,
    "side_items": COMPACTION | CLEAR | RESUME,
    "turn": CLEAR | RESUME,  # So does each prompt.
    "reported_usage": COMPACTION | CLEAR,
    "least_usage": COMPACTION | CLEAR,
    "seen_files": COMPACTION | CLEAR | RESUME,  # A resume fills it again from `calls`.
    "calls": COMPACTION | CLEAR,
    "seen_earlier": CLEAR | RESUME,
    "ever_named": CLEAR | RESUME,  # A resume fills it again from `calls`.
    "reread": CLEAR | RESUME,  # So does each event.
    "failed_reads": COMPACTION | CLEAR | RESUME,  # So does each reply.
    "calls_of_reply": COMPACTION | CLEAR | RESUME,  # So does each reply.
    "copies": COMPACTION | CLEAR,
    "unrecognised": COMPACTION | CLEAR,
    "agents_md_seen": COMPACTION | CLEAR | RESUME,  # A subagent keeps it.
    "exchanges": CLEAR,
    "listed_skills": CLEAR,  # A newer version forgets it at a compaction too.
    "listed_agents": COMPACTION | CLEAR,
    "invoked_skills": CLEAR | RESUME,  # A resume fills it again from `restored_skills`.
    "restored_skills": COMPACTION | CLEAR,
}


def reset(state: State, restart: Restart) -> None:
    """Give each field that `restart` resets its first value."""
    parts = (
        (state.process, ProcessState(), PROCESS_RESETS),
        (state.conversation, ConversationState(), CONVERSATION_RESETS),
    )
    for part, fresh, resets in parts:
        for name, restarts in resets.items():
            if restart in restarts:
                setattr(part, name, getattr(fresh, name))
