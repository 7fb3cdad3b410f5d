"""Choosing the command, and reading its options."""

import argparse
from importlib import import_module

from ctxsim.cli import common

COMMANDS = {
    "show": "what is in context at the start, and after reading some files",
    "run": "the timeline of a sequence of events, or of a scenario",
    "why": "why a file, a line or a phrase is in context, or why not",
    "check": "mistakes in the set-up, and budgets",
    "trim": "ways to make the start smaller, each with its saving and a patch",
    "map": "for every file of the repository, what reading it loads and costs",
    "diff": "what a change, or an upgrade of Claude Code, does to context",
    "move": "move a section to a path rule, a nested CLAUDE.md or a skill",
    "init": "set up budgets, a first scenario, pre-commit and CI",
    "test": "whether the repository's scenarios still hold",
    "replay": "where the tokens of a real conversation went, and what was loaded",
    "statusline": "a running conversation in one line, for Claude Code's status line",
    "verify": "the simulation against your installed Claude Code",
    "serve": "the language server, for editors",
    "completion": "a completion script for your shell",
}
"""Each has a module of its name in `commands`."""


def parser_of(name: str | None) -> common.Parser:
    command = import_module(f"ctxsim.cli.commands.{name or 'show'}")
    parser = common.Parser(f"ctxsim {name}" if name else "ctxsim", command.__doc__ or "")
    if name is None:
        listing = "".join(f"\n  {word:<11} {summary}" for word, summary in COMMANDS.items())
        parser.description = f"Simulate what Claude Code loads into context.\n\ncommands (default: show):{listing}"
    command.describe(parser)
    common.add_options(parser)
    parser.set_defaults(run=command.run)
    return parser


def parse(words: list[str]) -> argparse.Namespace:
    divide = words.index("--") if "--" in words else len(words)
    own, client_arguments = words[:divide], words[divide + 1 :]
    parser = parser_of(_take_command(own))
    has_only_flags = all(word.startswith("--") for word in own)  # Then the quicker way will do.
    options = parser.parse_args(own) if has_only_flags else parser.parse_intermixed_args(own)
    options.client_arguments = client_arguments
    return options


def _take_command(words: list[str]) -> str | None:
    """Remove the command from `words`. It is the first one that is neither an option nor an option's value."""
    for index, word in enumerate(words):
        if not word.startswith("-") and (index == 0 or words[index - 1] not in common.TAKE_VALUES):
            return words.pop(index) if word in COMMANDS else None
    return None
