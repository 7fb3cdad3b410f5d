import shlex
import subprocess

import pytest

from ctxsim.cli.parsing import COMMANDS


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        (["ch"], ["check"]),
        (["--sub"], ["--subagent"]),
        (["check", "--fail"], ["--fail-on"]),
        (["run", "cl"], ["clear"]),
        (["run", "--mode", ""], ["terminal", "print"]),
        (["run", "read", ":", "cl"], []),
        (["-C", "ch"], []),
    ],
)
def test_bash_completes(cli, typed, offered):
    words = shlex.join(["ctxsim", *typed])
    script = cli("completion", "bash").out
    script += f'COMP_WORDS=({words}) COMP_CWORD={len(typed)}; _ctxsim; echo "${{COMPREPLY[@]}}"'
    assert subprocess.check_output(["bash", "--norc", "-c", script], text=True).split() == offered


def test_fish_is_told_of_every_command(cli):
    lines = [shlex.split(line) for line in cli("completion", "fish").out.splitlines()]
    assert {line[6] for line in lines if line[5] == "-a"} >= set(COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(cli, command):
    result = cli(command, "--help")
    assert result.status == 0
    assert "ctxsim" in result.out.partition("\nexample")[2]


def test_version_names_the_recorded_clients(cli):
    assert "2.1.240" in cli("--version").out


@pytest.mark.parametrize(("command", "words"), [("check", ""), ("move", " FILE:LINE DEST"), ("map", " [PATH ...]")])
def test_the_usage_is_one_line(cli, command, words):
    assert cli(command, "--help").out.startswith(f"usage: ctxsim {command} [options]{words}\n\n")
