"""The files and the words of `ctxsim init`, and the summary of `ctxsim test`."""

import json
import shlex
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ctxsim.report.wording import counted, listed

HOOKS = {
    "ctxsim": "ctxsim check --tracked-only",
    "ctxsim-loss": "ctxsim diff --tracked-only --fail-on-loss",
    "ctxsim-test": "ctxsim test --tracked-only",
}
"""The entries of .pre-commit-hooks.yaml that a team starts with."""
SCENARIO_HEADER = "# What loads today. `ctxsim test` and pytest fail when that changes.\n"
_NEW_FINDINGS = ("--fail-on", "warning", "--since", "HEAD")
_PLACEHOLDER = "https://example.org/ctxsim.git"
_Source = tuple[str, str] | None
"""The git URL and the commit of ctxsim, if they are known."""


class SetupReport(NamedTuple):
    summary: str
    details: list[str]
    pre_commit_title: str
    workflow_title: str


def setup_report(
    written: Sequence[str], kept: Sequence[str], start: int, read: int, budgets: Mapping[str, int], workflow: str
) -> SetupReport:
    details = [f"Left as it is: {listed(kept)}."] if kept else []
    details.append(f"Today the start is {counted(start, 'token')}, and the most expensive read adds {read:,}.")
    if budgets:
        limits = " and ".join(f"{key} = {tokens:,}" for key, tokens in budgets.items())
        details[-1] += f" The budgets leave a tenth of room: {limits}."
    origin = ", with the git URL and the commit that you have ctxsim from" if _PLACEHOLDER in workflow else ""
    return SetupReport(
        f"Wrote {listed(written)}." if written else "Nothing was written.",
        details,
        "For each commit, add this to .pre-commit-config.yaml and run `pre-commit install`:",
        f"For each pull request, save this as .github/workflows/context.yml{origin}:",
    )


def configuration(start: int, read: int, budgets: Mapping[str, int], folder: str) -> str:
    """`folder` is the launch folder, from the top of the repository."""
    lines = ["schema = 1", "", "# Where the team launches Claude Code. The budgets hold in each of these folders."]
    lines.append(
        f"launch_folders = [{json.dumps(folder, ensure_ascii=False)}]" if folder else '# launch_folders = ["."]'
    )
    lines += ["", "# In tokens, as `ctxsim check --project-only` counts them.", "[budgets]"]
    for key, what, tokens in (("start", "The start", start), ("read", "The most expensive read", read)):
        lines.append(f"# {what} was {tokens:,} when this was written.")
        lines.append(f"{key} = {budgets[key]}" if key in budgets else f"# {key} = 1000")
    return "\n".join(lines) + "\n"


def pre_commit(source: _Source, flags: Sequence[str]) -> str:
    """Where ctxsim's own repository is not known, the hooks run the ctxsim that is installed."""
    origin = [f"  - repo: {source[0]}", f"    rev: {source[1]}"] if source else ["  - repo: local"]
    lines = ["repos:", *origin, "    hooks:"]
    for name, entry in HOOKS.items():
        keys = [f"name: {name}", f"entry: {entry}", "language: system", "pass_filenames: false", "always_run: true"]
        keys = [] if source else [*keys, "stages: [pre-commit]"]
        if arguments := [*(_NEW_FINDINGS if name == "ctxsim" else ()), *flags]:
            keys.append(f"args: {json.dumps(arguments)}")
        lines += [f"      - id: {name}", *(f"        {key}" for key in keys)]
    return "\n".join(lines) + "\n"


def workflow(source: _Source, flags: Sequence[str]) -> str:
    url, commit = source or (_PLACEHOLDER, "COMMIT")
    options = shlex.join(["--project-only", *flags])
    return f"""\
name: context
on: pull_request
permissions:
  contents: read
jobs:
  ctxsim:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # the merge commit, and the base as its first parent
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install "git+{url}@{commit}"
      - run: >-
          ctxsim check {options} --since HEAD^ --fail-on warning
          --format github
      - if: ${{{{ !cancelled() }}}}
        run: ctxsim test {options}
      - if: ${{{{ !cancelled() }}}}
        run: >-
          ctxsim diff HEAD^ HEAD {options} --fail-on-loss
          --format markdown >> "$GITHUB_STEP_SUMMARY"
"""


def scenarios_summary(passed: int, failed: int) -> str:
    if not passed + failed:
        return "There is no scenario named *.ctxsim.yaml; `ctxsim init` writes a first one."
    return f"Scenarios: {passed:,} passed, {failed:,} failed"
