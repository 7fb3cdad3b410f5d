"""The options that supply what the files cannot tell."""

import argparse
from collections.abc import Iterator, Sequence
from typing import Any

from ctxsim.errors import CtxsimError

TAKE_VALUES = ("--window", "--summary-tokens", "--hook-output", "--mcp-tokens", "--inject")


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("what the files cannot tell").add_argument
    add("--window", metavar="TOKENS", type=tokens, help="the context window, such as 200k (default: the client's)")
    add("--auto-compact", action="store_true", default=None, help="compact when the window is full (a model)")
    add("--summary-tokens", metavar="TOKENS", type=tokens, help="the size of a compaction's summary")
    add("--hook-output", metavar="MATCH=FILE", action="append", help="what hooks with MATCH in their command print")
    add("--mcp-tokens", metavar="NAME=TOKENS", action="append", help="the size of an MCP server's tools")
    add("--inject", metavar="PRESET", action="append", help="a model of a memory system, or start+prompt:5x200")


def given(options: argparse.Namespace) -> dict[str, Any]:
    samples = {match: _sample(file) for match, file in pairs("--hook-output", options.hook_output or ())}
    try:
        sizes = {name: tokens(size) for name, size in pairs("--mcp-tokens", options.mcp_tokens or ())}
    except ValueError:
        raise CtxsimError("--mcp-tokens takes a server's name and a whole number, as in github=12000.") from None
    return {"hook_outputs": samples or None, "mcp_tokens": sizes or None}


def tokens(text: str) -> int:
    digits = text.lower().replace(",", "")
    return int(digits[:-1]) * {"k": 1_000, "m": 1_000_000}[digits[-1]] if digits.endswith(("k", "m")) else int(digits)


def pairs(flag: str, words: Sequence[str]) -> Iterator[tuple[str, str]]:
    for word in words:
        name, _, value = word.rpartition("=")
        if not (name and value):
            raise CtxsimError(f"{flag} takes two parts joined by `=`, not {word!r}.")
        yield name, value


def _sample(file: str) -> str:
    try:
        with open(file, encoding="utf-8-sig", errors="replace") as opened:
            return opened.read()
    except OSError as error:
        raise CtxsimError(f"--hook-output names {file}, which cannot be read: {str(error.strerror).lower()}.") from None
