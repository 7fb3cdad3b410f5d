"""Draws the README's picture from real output: python docs/images/draw_show.py"""

import io
import re
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from ctxsim.cli.main import main

HERE = Path(__file__).parent


class Terminal(io.StringIO):
    def isatty(self) -> bool:
        return True


with patch.dict("os.environ", COLUMNS="80", TERM="xterm-256color"), redirect_stdout(Terminal()) as printed:
    main(["run", str(HERE.parent / "examples/monorepo.yaml")])
console = Console(record=True, width=80, file=io.StringIO())
console.print(Text.from_ansi(printed.getvalue().rstrip()))
picture = console.export_svg(title="ctxsim run docs/examples/monorepo.yaml", theme=MONOKAI, unique_id="ctxsim")
(HERE / "show.svg").write_text(re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL), encoding="utf-8")
