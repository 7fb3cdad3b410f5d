"""One module for each command, with `describe(parser)` and `run(options)`. Its docstring is its help.

A module is imported only when its command is used.
"""

COMMANDS = {
    "show": "what is in context at the start, and after reading some files",
    "run": "the timeline of a sequence of events, or of a scenario",
    "why": "why a file, a line or a phrase is in context, or why not",
    "check": "mistakes in the set-up, and budgets",
    "map": "for every file of the repository, what reading it loads and costs",
    "diff": "what a change, or an upgrade of Claude Code, does to context",
    "replay": "the timeline of a real conversation, from its transcript",
    "verify": "the simulation against your installed Claude Code",
    "serve": "the language server, for editors",
    "completion": "a completion script for your shell",
}
