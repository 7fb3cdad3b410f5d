"""What counts as a difference between a simulated step and a request."""

from dataclasses import replace

import pytest

from ctxsim import Compact, Mention, Project, Read
from ctxsim.live.requests import SentContext, SentFile
from ctxsim.live.verify.comparison import mismatches
from ctxsim.report.verification import difference

P = "/home/dev/proj/"
FILES = {
    "CLAUDE.md": "root\nsecond line\n",
    ".claude/rules/a.md": "a @../../docs/x.md\n",
    ".claude/rules/b.md": "b\n",
    "docs/x.md": "x\n",
    "CLAUDE.local.md": "local\n",
    **{f"{folder}/{name}": f"{folder} {name}\n" for folder in ("api", "web") for name in ("CLAUDE.md", "x.ts")},
}
ORDER = ["CLAUDE.md", ".claude/rules/a.md", "docs/x.md", ".claude/rules/b.md", "CLAUDE.local.md", "api/CLAUDE.md"]


def step_after(*events):
    return Project.from_files(FILES, mode="print").start().apply(*events).steps[-1]


def sent(names, attached=(), **changes):
    """A request with these files. `changes` apply to the first."""
    scopes = {"CLAUDE.local.md": "local", "api/CLAUDE.md": None, "web/CLAUDE.md": None}
    files = [SentFile(P + name, scopes.get(name, "project"), FILES[name].strip()) for name in names]
    return SentContext((replace(files[0], **changes), *files[1:]), tuple(P + name for name in attached), "")


def found(step, request, **options):
    return [(one.path.removeprefix(P), one.kind) for one in mismatches(step, request, **options)]


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        (sent(ORDER), []),
        (sent([ORDER[n] for n in (0, 3, 1, 2, 4, 5)]), []),
        (sent([ORDER[n] for n in (1, 2, 3, 0, 4, 5)]), [(".claude/rules/a.md", "order")]),
        (sent([ORDER[n] for n in (0, 1, 2, 4, 3, 5)]), [("CLAUDE.local.md", "order")]),
        (sent(ORDER[:-1]), [("api/CLAUDE.md", "not_sent")]),
        (sent([*ORDER, "web/CLAUDE.md"]), [("web/CLAUDE.md", "not_simulated")]),
        (sent([*ORDER, "api/CLAUDE.md"]), [("api/CLAUDE.md", "not_simulated")]),
        (sent(ORDER, scope="user"), [("CLAUDE.md", "scope")]),
        (sent(ORDER, cut=True), [("CLAUDE.md", "cut")]),
        (sent(ORDER, text="root"), [("CLAUDE.md", "text")]),
        (sent(ORDER, attached=["web/x.ts"]), [("web/x.ts", "not_simulated")]),
    ],
)
def test_each_kind(request_, expected):
    assert found(step_after(Read("api/x.ts")), request_) == expected


def test_a_text_differs_at_a_line():
    (mismatch,) = mismatches(step_after(), sent(ORDER[:-1], text="root\nsecond lime"))
    assert (
        "line 2 of its loaded text Claude Code has 'second lime', and the simulation 'second line'"
        in difference(mismatch).message
    )


def test_a_mentioned_file_must_be_attached():
    step = step_after(Mention("api/x.ts"))
    assert found(step, sent(ORDER, attached=["api/x.ts"])) == []
    assert found(step, sent(ORDER)) == [("api/x.ts", "not_sent")]


@pytest.mark.parametrize("back", [["api/CLAUDE.md", "web/CLAUDE.md"], ["web/CLAUDE.md", "api/CLAUDE.md"]])
def test_what_a_compaction_brings_back_may_come_in_any_order(back):
    assert found(step_after(Read("api/x.ts"), Read("web/x.ts"), Compact()), sent([*back, *ORDER[:-1]])) == []


def test_after_a_tie_the_startup_files_still_count():
    step = step_after(Read("api/x.ts"))
    assert found(step, sent([*ORDER[:-1], "web/CLAUDE.md"]), only_startup=True) == []
    assert found(step, sent(ORDER[1:]), only_startup=True) == [("CLAUDE.md", "not_sent")]
