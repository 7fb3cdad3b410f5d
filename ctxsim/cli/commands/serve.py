"""Run the language server on standard input and output. An editor starts it.
Claude Code counts as launched at the top of each workspace folder, or at -C in the one that holds it.

examples:
  ctxsim serve
  ctxsim serve --project-only --client 2.1.240
"""

import argparse

from ctxsim.api.values import native
from ctxsim.cli import common


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="accepted for the editors that always pass it")


def run(options: argparse.Namespace) -> int:
    common.project(options)  # A wrong option is refused now, and not in every answer.
    from ctxsim.editor.folders import Folders
    from ctxsim.editor.lifecycle import serve

    folder = native.absolute(options.folder)
    return serve(Folders(common.given_options(options), None if options.folder == "." else folder, folder))
