"""No command hangs or raises: what is too costly is unknown."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxsim.engine.shell import running
from ctxsim.fs.memory import Memory
from ctxsim.paths.syntax import PathSyntax

FILES = Memory(
    {
        "/p/x": b"one\ntwo\n",
        "/p/slow": (b"a" * 18 + b"!\n") * 50_000,
        "/p/lines": b"\n" * 2_000_000,
        "/p/wide": b"a" * 1_000_000,
        **{f"/p/d/{number}/f": b"" for number in range(20)},
    }
)
BACKTRACKS = "grep -E '^(a|aa)+\\1$' slow"
COSTLY = {
    "backtracking on each of many lines": BACKTRACKS,
    "many slow searches": "; ".join([BACKTRACKS] * 500),
    "counted repeats": "grep -E '((a{999}){999}){999}' x",
    "counted repeats with leading zeros": "rg 'a{0000000000099999999}' x",
    "stacked repeats": "grep -E 'a" + "+" * 60 + "' x",
    "deep groups": "grep -E '" + "(" * 5000 + "a" + ")" * 5000 + "' x",
    "endless recursion": "grep -P '(?R)' x",
    "clashing flags": "grep -P '(?u)(?L)a' x",
    "deep subshells": "( " * 4000 + "cat x" + " )" * 4000,
    "a long command": "echo " + "a" * 5_000_000,
    "many lines": "nl lines",
    "one file many times": "cat" + " wide" * 1500,
    "a long pipeline": "cat wide" + " | cat" * 3000,
    "many options": "cat" + " x -n" * 3000,
    "wildcards that multiply": "cat d/" + "*/../" * 30 + "*",
    "open brackets": "cat " + "[" * 19_000 + "*",
    "open braces": "cat " + "${" * 9000,
    "a format used again and again": "printf '%s" + "%%" * 4000 + "'" + " a" * 5000,
}
WORDS = "cat grep rg sed head tail nl echo printf cd exit x d -n -E -P -e -A -c 1 1p %s %d $HOME $U END"
SIGNS = r"""; && || | & ( ) { } [ ] < > << <<< ' " ` $ $( ${ \ * ? + ^ . ~ / # , - = \( \{ (? [: é"""
PIECES = [*WORDS.split(), *SIGNS.split(), *[" "] * 20, "\n", "\0", "\ud800"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


def run(command):
    return running.run(command, FILES, folder="/p", syntax=PathSyntax("/h"))


@pytest.mark.parametrize("command", COSTLY.values(), ids=COSTLY)
def test_a_costly_command_is_unknown(command):
    outcome = run(command)
    assert (outcome.output, outcome.viewed) == (None, ())


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.sampled_from(["%s", "cat %s", "printf %s", "grep '%s' x", "grep -E '%s' x", "rg -- '%s' x"]), TEXT)
def test_any_text_has_an_outcome_that_holds_together(form, text):
    outcome = run(form % text)
    assert FILES.is_folder(outcome.folder)
    assert (outcome.shown is None) == (outcome.output is None)
    assert not outcome.viewed or (outcome.status == 0 and all(map(FILES.is_file, outcome.viewed)))
