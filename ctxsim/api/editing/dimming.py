"""The text of an open file that never reaches the model."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedFile
from ctxsim.api.editing.setup_file import SetupFile, TextSpan
from ctxsim.engine.events import Subagent
from ctxsim.report.editor import hints
from ctxsim.text.markdown import comments


class DimmedText(NamedTuple):
    span: TextSpan
    code: Literal["stripped", "cut-off"]
    message: str


def dimmed_texts(file: SetupFile) -> list[DimmedText]:
    if instruction := file.instruction:
        return [*_stripped(file, instruction), *_cut_off(file, instruction)]
    return list(islice(_cut_off_for_agents(file), 1)) if paths.name(file.path) == "MEMORY.md" else []


def _stripped(file: SetupFile, instruction: CheckedFile) -> Iterator[DimmedText]:
    for removal in dict.fromkeys(instruction.source.document.removals):
        lines = file.lines(removal.first_line, removal.last_line)
        if removal.kind == "comment":
            for span in comments.find(file.text, lines):
                yield DimmedText(TextSpan(*span), "stripped", hints.STRIPPED_COMMENT)
        elif removal.kind == "definition":
            yield DimmedText(lines, "stripped", hints.STRIPPED_DEFINITION)


def _cut_off(file: SetupFile, instruction: CheckedFile) -> Iterator[DimmedText]:
    item = next((item for item in file.checked.start if item.path == instruction.path and item.cut), None)
    if item is None:
        return
    # The cut may fall inside a line, so it is found from the end of what is kept.
    kept = (item.text or "").split("\n")
    line = instruction.source.document.source_lines[len(kept) - 1]
    inside_line = file.offset(line, len(kept[0]))
    is_whole_line = len(kept) > 1 or inside_line >= file.lines(line, line).end
    yield _rest_of_file(file, file.offset(line + 1) if is_whole_line else inside_line)


def _cut_off_for_agents(file: SetupFile) -> Iterator[DimmedText]:
    start = file.checked.conversation
    for agent in start.state.process.catalog.agents:
        steps = start.after(Subagent(agent.name)).latest.subagent if agent.memory else None
        for decision in steps[0].decisions if steps else ():
            if decision.loaded and decision.chain and file.checked.wants(decision.path):
                yield _rest_of_file(file, file.offset(decision.chain[-1].line or 1))


def _rest_of_file(file: SetupFile, start: int) -> DimmedText:
    return DimmedText(TextSpan(start, len(file.text)), "cut-off", hints.PAST_THE_CUTOFF)
