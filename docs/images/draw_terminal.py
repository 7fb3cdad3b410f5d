"""Draws the README's terminals from real output: python docs/images/draw_terminal.py APEXYARD_CLONE"""

import io
import re
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from ctxsim.cli.main import main

HERE = Path(__file__).parent


class Terminal(io.StringIO):
    def isatty(self) -> bool:
        return True


def output(*words: str) -> list[str]:
    with patch.dict("os.environ", COLUMNS="80", TERM="xterm-256color"), redirect_stdout(Terminal()) as printed:
        assert main(words) == 0
    return printed.getvalue().rstrip().split("\n")


def shown(command: str, lines: int, folder: str) -> list[str]:
    """The command as typed, and the first lines that it prints."""
    printed = output(*command.split(), "--project-only", "-C", folder)
    return [f"\x1b[1;32m$ ctxsim {command}\x1b[0m", *printed[:lines], *["..."] * (len(printed) > lines), ""]


def draw(name: str, title: str, lines: list[str]) -> None:
    console = Console(record=True, width=80, file=io.StringIO())
    console.print(Text.from_ansi("\n".join(lines).rstrip()))
    picture = console.export_svg(title=title, theme=MONOKAI, unique_id="ctxsim")
    (HERE / name).write_text(re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL), encoding="utf-8")


draw("show.svg", "ctxsim run docs/examples/monorepo.yaml", output("run", str(HERE.parent / "examples/monorepo.yaml")))
with TemporaryDirectory() as clone:
    subprocess.run(["git", "clone", "-q", sys.argv[1], clone], check=True)
    steps = (("trim", 7), ("trim --apply all", 1), ("diff --fail-on-loss", 2))
    draw("trim.svg", "me2resh/apexyard", [line for command, lines in steps for line in shown(command, lines, clone)])
