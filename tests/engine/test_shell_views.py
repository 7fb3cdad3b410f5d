"""What the client makes of a command. The expected values are those of 2.1.358, unless a test says otherwise."""

import pytest

from ctxsim.engine.shell import running
from ctxsim.fs.memory import Memory
from ctxsim.paths.syntax import PathSyntax

FILES = {"x": "one\n\nthree\n", "y": "other\n", "empty": "", "blank": "\n\n", "a*": "star\n", "long": "line\n" * 7000}


def run(command, files=FILES, **options):
    fs = Memory({f"/h/p/{name}": text.encode() for name, text in files.items()})
    return running.run(command, fs, folder="/h/p", syntax=PathSyntax("/h"), **options)


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("cat x -n", "x"),
        ("A=1 \\cat ./x # note", "x"),
        ("(cat ~/p/x)", "x"),
        ("cd /h/p && grep -in -A 1 ONE x", "x"),
        ("head -n1 x && echo --- && tail -1 y", "x y"),
        ("cat x; cat x", "x"),
        ("cat missing; cat x", "x"),
        ("sed -ne 1p x", "x"),
        ("sed 1,9p x --posix --quiet", "x"),
        ("cat x; echo $(date)", "x"),
        ("cat a*", "a*"),
        ("cat empty", "empty"),
        ("sed -n 3p blank", "blank"),
        ("grep '^$' x", "x"),
        ("cat missing && cat x; cat long", "x long"),
    ],
)
def test_views(command, names):
    assert run(command).viewed == tuple(f"/h/p/{name}" for name in names.split())


@pytest.mark.parametrize(
    "command",
    [
        "cat x y",
        "cat -- x",
        "cat x*",
        "cat $HOME/p/x",
        "cat x # a|b",
        "cat x; pwd",
        "cat x; cat missing",
        "cat missing && cat x; echo $(date)",
        "cd /h/p/ && cat x",
        "tail -n +2 x",
        "tail empty",
        "nl -ba x",
        "sed -n -e 1p x",
        "sed -ni 1p x",
        "sed --qui 1p x",
        "sed -n 2p x",
        "sed -n 4p blank",
        "grep none x",
        "grep -v one x",
        "grep one x; true",
        "rg --no-heading one x",
    ],
)
def test_no_view(command):
    outcome = run(command)
    assert (outcome.viewed, outcome.undecided) == ((), ())


@pytest.mark.parametrize(
    ("command", "viewed"),
    [("sed -n 2p x", True), ("sed -n 4p x", True), ("sed -n 5p x", False), ("cat missing && cat x; true", True)],
)
def test_2_1_240_does_not_look_at_the_output(command, viewed):
    assert bool(run(command, checks_output=False).viewed) == viewed


@pytest.mark.parametrize("command", ['grep "$(echo one)" x', "sed -nz 1p x", "cat x; printf '%f' 1"])
def test_a_view_that_hangs_on_an_unknown_status_is_undecided(command):
    outcome = run(command)
    assert (outcome.viewed, outcome.undecided) == ((), ("/h/p/x",))


@pytest.mark.parametrize(("extra", "viewed"), [("", True), ("x", False)])
def test_a_file_over_ten_mebibytes_is_not_viewed(extra, viewed):
    assert bool(run("head -1 x", {"x": ("a" * 1023 + "\n") * 10240 + extra}).viewed) == viewed


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        pytest.param("\n \n  one  \n\n", "  one", id="blank ends"),
        pytest.param("a" * 30_000, "a" * 30_000, id="just fits"),
        pytest.param("a" * 30_001, "a" * 2000, id="one byte over"),
        pytest.param("中" * 10_001, "中" * 2000, id="bytes decide, characters are kept"),
        pytest.param("a" * 1001 + "\n" + "b" * 40_000, "a" * 1001, id="late line end"),
        pytest.param("a" * 1000 + "\n" + "b" * 40_000, "a" * 1000 + "\n" + "b" * 999, id="early line end"),
        pytest.param("\n" * 40_000 + "a", "", id="nothing in the window"),
    ],
)
def test_what_the_model_gets(text, shown):
    outcome = run("cat x", {"x": text})
    assert (outcome.output, outcome.shown) == (text, shown)


@pytest.mark.parametrize(("setting", "size"), [("3000", 2000), ("100000", 20_000), ("many", 20_000)])
def test_the_output_limit_can_be_lowered(setting, size):
    assert len(run("cat x", {"x": "a" * 20_000}, variables={"BASH_MAX_OUTPUT_LENGTH": setting}).shown) == size


@pytest.mark.parametrize(("slack", "longest"), [(0, 9988), (1024, 11_012)], ids=["2.1.240", "2.1.358"])
def test_a_long_failure_loses_its_middle(slack, longest):
    def shown(text):
        return run("cat x; false", {"x": text}, failure_slack=slack).shown

    assert shown("a" * longest) == "a" * longest
    assert shown("a" * longest + "z") == "a" * 4988 + "\n" + "a" * 4999 + "z"
