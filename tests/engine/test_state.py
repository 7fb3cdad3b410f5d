"""The state's rules: one table of resets, and few places that change it."""

import ast
from pathlib import Path

import pytest

import ctxsim
from ctxsim.engine.state import restarts
from ctxsim.engine.state.parts import ConversationState, EventState, ProcessState

PACKAGE = Path(ctxsim.__file__).parent
OWNERS = (PACKAGE / "engine/state", PACKAGE / "engine/conversation")
FIELDS = {
    "state": ("world", "clock", "process", "conversation", "event"),
    "process": restarts.PROCESS_RESETS,
    "conversation": restarts.CONVERSATION_RESETS,
    "event": vars(EventState()),
}


@pytest.mark.parametrize(
    ("part", "table"), [(ProcessState, restarts.PROCESS_RESETS), (ConversationState, restarts.CONVERSATION_RESETS)]
)
def test_every_field_has_a_row_in_the_table_of_resets(part, table):
    assert list(part.__annotations__) == list(table)


def changes_the_state(target):
    if isinstance(target, ast.Subscript):
        return isinstance(target.value, ast.Attribute) and target.value.attr in ("seen_files", "calls")
    holder = target.value
    name = holder.attr if isinstance(holder, ast.Attribute) else getattr(holder, "id", "")
    return target.attr in FIELDS.get(name, ())


def test_only_the_state_and_conversation_packages_assign_the_state():
    places = [
        f"{path.relative_to(PACKAGE)}:{node.lineno}"
        for path in PACKAGE.rglob("*.py")
        if path.parent not in OWNERS
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute | ast.Subscript)
        and not isinstance(node.ctx, ast.Load)
        and changes_the_state(node)
    ]
    assert places == []
