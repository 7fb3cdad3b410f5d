"""Write ctxsim.toml with budgets from today's figures, and a first scenario.
Then print the set-up for pre-commit and pull requests. No file is replaced.

examples:
  ctxsim init
  ctxsim init -C packages/api    for a team that launches Claude Code there
"""

import argparse

from ctxsim.api import team_setup
from ctxsim.cli import common, output
from ctxsim.cli.output import paragraph
from ctxsim.report import progress


def describe(parser: argparse.ArgumentParser) -> None:
    """It has only the options of every command."""


def run(options: argparse.Namespace) -> int:
    with progress.bar("Measuring") as advance:
        setup = team_setup.init(common.project(options), progress=advance)
    setup.apply()
    if options.json:
        output.write_json(team_setup.setup_document(setup))
        return 0
    report = team_setup.report(setup)
    output.write([*paragraph(report.summary, "bold"), *(line for text in report.details for line in paragraph(text))])
    for title, text in ((report.pre_commit_title, setup.pre_commit), (report.workflow_title, setup.workflow)):
        output.write([[], *paragraph(title, "bold"), [], *([line] for line in text.splitlines())])
    return 0
