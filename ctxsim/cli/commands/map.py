"""Show what a read of each file loads and costs. Files that git ignores are skipped.

examples:
  ctxsim map                                        the most expensive reads, and each rule's reach
  ctxsim map packages/api                           only below that folder
  ctxsim map --rule .claude/rules/api.md --files    the files that load that rule
  ctxsim map --html map.html                        one page with a treemap
"""

import argparse

from ctxsim.api.answers.page_file import page_file
from ctxsim.cli import common, output
from ctxsim.report import progress


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="*", help="only the files at or below it")
    parser.add_argument("--rule", metavar="FILE", help="only the files whose read loads this instruction file")
    parser.add_argument("--all", action="store_true", help="list every group, instruction file and skill")
    parser.add_argument("--files", action="store_true", help="list the files of every group")
    parser.add_argument("--html", metavar="FILE", help="write one self-contained page with a treemap")


def run(options: argparse.Namespace) -> int:
    project = common.project(options)
    page = None if options.html is None else page_file(options.html, "map")
    with progress.bar("Mapping") as advance:
        cost_map = project.map(*options.paths, rule=options.rule, progress=advance)
    # These bring the engine with them. `Project.map` imports it while git searches the tree, so they come after it.
    from ctxsim.api import mapping
    from ctxsim.cli import map_view

    report = mapping.report(cost_map)
    if page:
        page.write(mapping.page(cost_map))
    if options.json:
        output.write_json(mapping.document(cost_map))
    elif options.html is not None:
        output.write([[f"Wrote {options.html}"]])
    else:
        output.write(map_view.lines(report, everything=options.all, with_files=options.files))
    if report.heading.warning and (options.json or options.html is not None):
        output.complain(report.heading.warning)
    return 0
