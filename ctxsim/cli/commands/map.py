"""For every file that git does not ignore, what reading it loads and costs.

examples:
  ctxsim map                                        the dearest reads, and each rule's reach
  ctxsim map packages/api                           only below that folder
  ctxsim map --rule .claude/rules/api.md --files    the files that load that rule
  ctxsim map --html map.html                        one page with a treemap
"""

import argparse

from ctxsim.cli import common, map_view, output, progress
from ctxsim.errors import CtxsimError


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="*", help="only the files at or below it")
    parser.add_argument("--rule", metavar="FILE", help="only the files whose read loads this instruction file")
    parser.add_argument("--all", action="store_true", help="every group and instruction file, not only the dearest")
    parser.add_argument("--files", action="store_true", help="list the files of every group")
    parser.add_argument("--html", metavar="FILE", help="write one self-contained page with a treemap")


def run(options: argparse.Namespace) -> int:
    project = common.project(options)
    with progress.bar("Mapping") as report:
        found = project.map(*options.paths, rule=options.rule, progress=report)
    if options.html is not None:
        from ctxsim.cli.map_page import page

        _save(options.html, page(found))
    if options.json:
        from ctxsim.formats.cost_map import Map

        output.write_json(Map.of(found).model_dump(by_alias=True))
    elif options.html is not None:
        output.write([[f"Wrote {options.html}"]])
    else:
        output.write(map_view.lines(found, project._inputs.launch, everything=options.all, with_files=options.files))
    if project._inputs.launch.remark and (options.json or options.html is not None):
        output.complain(project._inputs.launch.remark)
    return 0


def _save(path: str, text: str) -> None:
    try:
        with open(path, "w", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise CtxsimError(f"{path} cannot be written: {str(error.strerror).lower()}.") from None
