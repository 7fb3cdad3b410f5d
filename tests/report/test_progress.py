"""The progress bar appears only where someone sees it, and only for slow work."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from ctxsim.report import progress


def work():
    with progress.bar("Playing [all]") as report:
        for done in (1, 1, 2):
            report(done, 2)


@pytest.mark.parametrize(("patience", "expected"), [(0, ["50%", "100%", ""]), (600, [])])
def test_only_slow_work_shows_a_bar_in_a_notebook(monkeypatch, patience, expected):
    shown = []

    def update(value, *, raw=False):
        bundle = value if raw else value._repr_mimebundle_(None, None)
        shown.append(bundle["text/plain"])

    display = SimpleNamespace(display=lambda *_, **__: SimpleNamespace(update=update))
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: SimpleNamespace(kernel=object())))
    monkeypatch.setitem(sys.modules, "IPython.display", display)
    monkeypatch.setattr(progress, "PATIENCE", patience)
    work()
    assert [text.split()[-1] if text else "" for text in shown] == expected


def test_a_terminal_gets_the_bar_on_standard_error_and_gets_its_cursor_back(monkeypatch, capsys):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    work()
    out, err = capsys.readouterr()
    assert (out, "Playing [all]" in err, "50%" in err) == ("", True, True)
    assert "\x1b[?25h" in err.rpartition("100%")[2]


@pytest.mark.parametrize(("is_terminal", "term"), [(False, "xterm"), (True, "dumb")])
def test_there_is_no_callback_where_no_bar_can_be_drawn(monkeypatch, capsys, is_terminal, term):
    monkeypatch.setenv("TERM", term)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    with progress.bar("Playing") as report:
        assert report is None
    assert capsys.readouterr() == ("", "")


def test_quick_work_does_not_import_rich(monkeypatch):
    program = """
import sys
from ctxsim.report import progress
progress.PATIENCE, sys.stderr.isatty = 600, lambda: True
with progress.bar("Playing") as report:
    report(1, 2)
print("rich" in sys.modules)
"""
    monkeypatch.setenv("TERM", "xterm")
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "False\n"
    )
