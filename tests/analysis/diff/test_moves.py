"""Following paragraphs from one file to another."""

import pytest

from ctxsim import Project

MONEY = "Money is an integer count of cents, and never a float."
CURSOR = "Page through every list with a cursor. Never use an offset."
CODE = "```sh\npnpm test\n\npnpm lint\n```"
SOURCES = {"api/a.ts": "", "api/b.ts": "", "web/c.ts": ""}
RULE = ".claude/rules/api.md"
BEFORE = f"# Shop\n\n<!-- note -->\n\n- {MONEY}\n- {CURSOR}\n\n{CODE}\n"
KEPT = f"{MONEY}\n\n{CODE}\n"
ALL = len(SOURCES) + 1


def rule(text, pattern="api/**"):
    return f"---\npaths: {pattern}\n---\n# API\n\n{text}\n"


def moves(changes, before=BEFORE):
    project = Project.from_files(SOURCES | {"CLAUDE.md": before})
    return [
        (
            [paragraph.text for paragraph in move.paragraphs],
            [path.removeprefix("/home/dev/proj/") for path in move.targets],
            move.reach_before,
            move.reach_after,
        )
        for move in project.diff(project.with_files(changes)).moves
    ]


@pytest.mark.parametrize(
    "written",
    [CURSOR, f"1. {CURSOR}", CURSOR.replace(" with", "\r\n  with"), f"Lists are long. {CURSOR} Ask if in doubt."],
    ids=["same", "item", "wrapped", "joined"],
)
def test_a_paragraph_is_followed_however_it_is_laid_out(written):
    assert moves({"CLAUDE.md": KEPT, RULE: rule(written)}) == [([CURSOR], [RULE], ALL, 2)]


def test_each_piece_of_a_split_paragraph_has_its_own_fate():
    first, second = "Page through every list with a cursor.", "Never use an offset."
    assert moves({"CLAUDE.md": KEPT, "web/CLAUDE.md": first, RULE: rule(second, "gone/**")}) == [
        ([second], [RULE], ALL, 0),
        ([first], ["web/CLAUDE.md"], ALL, 1),
    ]


def test_a_paragraph_in_two_files_reaches_those_of_both():
    assert moves({"CLAUDE.md": KEPT, RULE: rule(CURSOR, "'*.ts'"), "web/CLAUDE.md": CURSOR}) == [
        ([CURSOR], [RULE, "web/CLAUDE.md"], ALL, 3)
    ]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"docs/unused.md": CURSOR},
        {"CLAUDE.md": f"{KEPT}\n<!-- {CURSOR} -->\n"},
    ],
    ids=["deleted", "not-imported", "commented-out"],
)
def test_a_paragraph_that_no_instruction_file_gives_is_lost(changes):
    assert moves({"CLAUDE.md": KEPT} | changes) == [([CURSOR], [], ALL, 0)]


def test_of_a_paragraph_that_is_half_kept_only_the_other_half_is_lost():
    assert moves({"CLAUDE.md": KEPT, RULE: rule("Never use an offset.")}) == [
        (["Page through every list with a cursor."], [], ALL, 0),
        (["Never use an offset."], [RULE], ALL, 2),
    ]


def test_a_code_block_is_one_paragraph():
    assert moves({"CLAUDE.md": f"{MONEY}\n\n{CURSOR}\n"}) == [(["```sh pnpm test pnpm lint ```"], [], ALL, 0)]


def test_rearranging_one_file_moves_nothing():
    assert moves({"CLAUDE.md": f"## Other heading\n\n{CODE}\n\n{CURSOR} {MONEY}\n"}) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (CURSOR, CURSOR.replace("every", "each")),
        ("金额一律使用整数分来表示，不要使用浮点数。", "金额一律使用整数分表示，不得使用浮点数。"),
    ],
)
def test_a_reworded_paragraph_is_marked_and_has_the_line_that_it_left(old, new):
    project = Project.from_files(SOURCES | {"CLAUDE.md": BEFORE.replace(CURSOR, old)})
    [move] = project.diff(project.with_files({"CLAUDE.md": KEPT, RULE: rule(new)})).moves
    assert [(one.text, one.line, one.reworded) for one in move.paragraphs] == [(old, 6, True)]
