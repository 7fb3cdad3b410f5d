"""When a conversation compacts by itself. The recordings in cases/conversation show what it then keeps."""

import pytest

from ctxsim import CtxsimError, Parallel, Project, Prompt, Read

FILES = {"CLAUDE.md": "Be brief.\n", **{f"f{n}.txt": "some words\n" * 3000 for n in range(12)}}
READS = [Read(f"f{n}.txt") for n in range(12)]
SMALL = {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "100000"}


def compactions(*events, files=FILES, **options):
    session = Project.from_files(files, **options).start().apply(*events)
    return [step for step in session.steps if step.automatic]


def test_the_simulated_total_decides_by_default():
    steps = Project.from_files(FILES, env=SMALL).start().apply(*READS).steps
    first = next(number for number, step in enumerate(steps) if step.automatic)
    assert steps[first - 2].context.budget.total < 67_000 == steps[first].context.budget.compacts_at
    kept = [item.path for item in steps[first].context if item.kind == "read"]
    assert kept == [steps[first - 1].event.path]


@pytest.mark.parametrize("options", [{"auto_compact": False, "env": SMALL}, {"window": 100_000}], ids=str)
def test_it_can_be_turned_off(options):
    assert compactions(*READS, Read("f0.txt", usage=10**7), **options) == []


def test_our_own_window_compacts_when_asked_to():
    assert compactions(*READS, window=100_000, auto_compact=True)


def test_usage_wins_over_the_simulated_total():
    assert compactions(*(Read(read.path, usage=100) for read in READS), env=SMALL) == []
    assert len(compactions(Read("CLAUDE.md", usage=67_000), env=SMALL)) == 1


def test_after_a_plain_reply_it_waits_for_the_next_prompt():
    assert compactions(Prompt("a", usage=90_000), env=SMALL) == []
    assert len(compactions(Prompt("a", usage=90_000), Prompt("b"), env=SMALL)) == 1


def test_a_compaction_that_frees_too_little_says_so():
    rules = {f".claude/rules/r{n}.md": f"Rule {n} holds here.\n" * 1000 for n in range(8)}
    (crowded,) = compactions(Read("f0.txt", usage=90_000), files=FILES | rules, env=SMALL)
    (roomy,) = compactions(Read("f0.txt", usage=90_000), env=SMALL)
    assert ["frees too little" in " ".join(step.notes) for step in (crowded, roomy)] == [True, False]


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: Read("a", offset=-1), "offset"),
        (lambda: Read("a", limit=0), "limit"),
        (lambda: Read("a", limit="5"), "limit"),
        (lambda: Read("a", usage=True), "usage"),
        (lambda: Prompt("a", usage=1.5), "usage"),
        (lambda: Parallel([Read("a", usage=1)]), "usage"),
    ],
)
def test_a_wrong_number_is_named(make, named):
    with pytest.raises(CtxsimError, match=f"`{named}`"):
        make()
