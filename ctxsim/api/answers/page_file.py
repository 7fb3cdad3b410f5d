"""The file that a page is written to."""

from pathlib import Path

from ctxsim.fs.output_file import OutputFile

_PAGE_HEAD = 700
"""Bytes. A page names its maker within them."""
_OLDER_MARKS = {"map": b"<title>What each read loads in "}
"""The first release wrote a map without its maker's name."""


def page_file(name: str, command: str) -> OutputFile:
    """Only a page that `ctxsim COMMAND` wrote is replaced."""
    mark = f'<meta name="generator" content="ctxsim {command}">'.encode()

    def is_own(path: Path) -> bool:
        with path.open("rb") as file:
            head = file.read(_PAGE_HEAD)
        return head.startswith(b"<!doctype html>") and (mark in head or _OLDER_MARKS.get(command, mark) in head)

    return OutputFile(name, f"a page of `ctxsim {command}`", is_own)
