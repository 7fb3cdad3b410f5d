"""What commands print. The expected values are those of bash, GNU coreutils, GNU grep and ripgrep."""

import pytest

from ctxsim.engine.shell import running
from ctxsim.fs.interface import Link
from ctxsim.fs.memory import Memory
from ctxsim.paths.syntax import PathSyntax

FILES = Memory(
    {
        "/p/x": b"one\ntwo\nthree\n",
        "/p/gap": b"a\n\nb",
        "/p/accent": "héllo\n".encode(),
        "/p/code": b"f(a+b)\nfoo bar\nFOO\n1\n2\nfoobar\n",
        "/p/d/a b.md": b"spaced\n",
        "/p/d/c.md": b"c\n",
        "/p/d/.hidden.md": b"hidden\n",
        "/p/link": Link("d"),
        "/h/note": b"home\n",
    }
)

PRINTS = [
    ("cat x", "one\ntwo\nthree\n", 0),
    ("cat missing gap", "a\n\nb", 1),
    ("cat d", "", 1),
    ("cat -n gap", "     1\ta\n     2\t\n     3\tb", 0),
    ("nl gap", "     1\ta\n       \n     2\tb\n", 0),
    ("head -2 x", "one\ntwo\n", 0),
    ("head x -n -2", "one\n", 0),
    ("head -c 2 x", "on", 0),
    ("tail -n +3 x", "three\n", 0),
    ("tail --lines=1 gap", "b", 0),
    ("sed -n '2,$p' x", "two\nthree\n", 0),
    ("sed -ne 2,1p x", "two\n", 0),
    ("sed -n 0p x", "", 1),
    ("cat d/*.md", "spaced\nc\n", 0),
    ("cat 'd/a b.md' d/a\\ b.md", "spaced\nspaced\n", 0),
    ('cat ~/note "$HOME"/note', "home\nhome\n", 0),
    ("echo '$HOME' \"a  b\"   c # d", "$HOME a  b c\n", 0),
    ("echo -ne 'a\\tb'", "a\tb", 0),
    ("echo *.none", "*.none\n", 0),
    ("printf '%s=%d\\n' a 1 b 2", "a=1\nb=2\n", 0),
    ("printf '---\\n'", "", 2),
    ("cat <<'END'\n$HOME\nEND\necho after", "$HOME\nafter\n", 0),
    ('cat <<END\n"$HOME"\nEND', '"/h"\n', 0),
    ("cat < x | tail -2 | head -1", "two\n", 0),
    ("cat missing 2>/dev/null || echo none", "none\n", 0),
    ("false && echo a; echo b", "b\n", 0),
    ("cat x >/dev/null", "", 0),
    ("echo a; exit 3; echo b", "a\n", 3),
    ("(cd d; pwd); pwd", "/p/d\n/p\n", 0),
    ("grep -n t x", "2:two\n3:three\n", 0),
    ("grep none x", "", 1),
    ("grep a missing", "", 2),
    ("grep 'f(a+b)' code", "f(a+b)\n", 0),
    ("grep -E 'f(o+)b' code", "foobar\n", 0),
    ("grep 'one\\|ee$' x", "one\nthree\n", 0),
    ("grep -e '\\(n\\)e' -e '\\(e\\)\\1' x", "one\nthree\n", 0),
    ("grep -E '(' code", "", 2),
    ("grep -iw foo code", "foo bar\nFOO\n", 0),
    ("grep -x '[[:digit:]]' code", "1\n2\n", 0),
    ("grep -n -A1 'foo' code", "2:foo bar\n3-FOO\n--\n6:foobar\n", 0),
    ("grep -E '[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}|two' x", "two\n", 0),
    ("grep -vc o x", "1\n", 0),
    ("fgrep -H + code", "code:f(a+b)\n", 0),
    ("grep h.llo accent", "", 1),
    ("rg h.llo accent", "héllo\n", 0),
    ("rg -S 'foo$' code", "FOO\n", 0),
    ("rg '(?=o)' x", "", 2),
]


def run(command, **options):
    return running.run(command, FILES, folder="/p", syntax=PathSyntax("/h"), **options)


@pytest.mark.parametrize(("command", "output", "status"), PRINTS)
def test_output_and_status(command, output, status):
    outcome = run(command)
    assert (outcome.output, outcome.status) == (output, status)


@pytest.mark.parametrize(
    "command",
    [
        "make",
        "cat $UNSET",
        "cat -A x",
        "echo a > file",
        "echo ${UNSET:?}",
        "sed s/a/b/ x",
        "grep -r one .",
        "rg '\\<one' x",
        "rg 'f{' x",
        "make && cat x",
        "for name in a; do echo $name; done",
        "cat 'x",
        "cat x &",
        "cat x\r",
    ],
)
def test_what_cannot_be_worked_out_is_unknown(command):
    outcome = run(command)
    assert (outcome.output, outcome.shown, outcome.status, outcome.failed) == (None, None, None, False)


@pytest.mark.parametrize("command", ["echo $(date)", "echo $UNSET", "printf '%s\\n' `date`", "make; true"])
def test_a_status_can_be_known_where_the_output_is_not(command):
    outcome = run(command)
    assert (outcome.output, outcome.status) == (None, 0)


def test_variables_are_split_unless_quoted():
    assert run('cat $NAMES; echo "$NAMES"', variables={"NAMES": "gap  gap"}).output == "a\n\nba\n\nbgap  gap\n"


def test_grep_sees_characters_in_a_utf8_locale():
    assert run("grep h.llo accent", variables={"LANG": "en_US.UTF-8"}).output == "héllo\n"


@pytest.mark.parametrize(
    ("command", "folder"),
    [
        ("cd d", "/p/d"),
        ("cd", "/h"),
        ("cd link", "/p/d"),
        ("cd d && make", "/p/d"),
        ("cd d; false; true", "/p/d"),
        ("cd missing", "/p"),
        ("(cd d)", "/p"),
        ("cd d && false", "/p"),
        ("cd d; grep none c.md", "/p"),
        ("cd d; exit 0", "/p"),
    ],
)
def test_the_folder_moves_only_with_a_command_that_ends_well(command, folder):
    assert run(command).folder == folder


@pytest.mark.parametrize(
    ("command", "failed"), [("grep none x", False), ("grep a missing", True), ("grep none x; false", True)]
)
def test_a_search_that_finds_nothing_has_not_failed(command, failed):
    assert run(command).failed == failed
