"""Play the repository's scenarios as pytest does, with --project-only.
The exit status is 1 if an expectation fails, or a scenario has none.

examples:
  ctxsim test                        every *.ctxsim.yaml, .yml and .json
  ctxsim test context.ctxsim.yaml
"""

import argparse

from ctxsim.api import team_setup
from ctxsim.cli import common, output
from ctxsim.cli.output import paragraph
from ctxsim.report.team_setup import scenarios_summary


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="SCENARIO", nargs="*", help="default: all that git does not ignore")


def run(options: argparse.Namespace) -> int:
    project = common.project(options)
    results = team_setup.run_scenarios(project, *options.files)
    failures = team_setup.failures(project, results)
    if options.json:
        output.write_json(team_setup.results_document(project, results))
        return int(bool(failures))
    output.write(paragraph(scenarios_summary(len(results) - len(failures), len(failures)), "bold"))
    for name, messages in failures.items():
        output.write([[], *paragraph(name, "bold red")])
        for line in "\n".join(messages).splitlines():
            output.write(paragraph(line.strip(), indent=4 if line.startswith(" ") else 2))
    return int(bool(failures))
