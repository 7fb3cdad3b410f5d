"""Set-ups that are wrong, and set-ups that only look it."""

from datetime import date
from typing import NamedTuple

from ctxsim import Project
from ctxsim.api.checking import check

ROOT = "/home/dev/proj"
RULE = ".claude/rules/r.md"
TODAY = date(2026, 6, 15)


class Fires(NamedTuple):
    code: str
    files: dict
    at: str
    """`path:line severity`."""
    says: str
    fixed: dict | None = None
    """The files that `--fix` writes. None if no fix may be offered."""
    options: dict | None = None


class Silent(NamedTuple):
    """The set-up gives no finding at all; `code` is the one that it comes closest to."""

    code: str
    about: str
    files: dict
    options: dict | None = None


def rule(*patterns, text="Keep it short."):
    return "---\npaths:\n" + "".join(f'  - "{pattern}"\n' for pattern in patterns) + f"---\n{text}\n"


def lines(count, text="Line"):
    return "".join(f"{text} {number}\n" for number in range(count))


def project_of(files, **options):
    return Project.from_files({".git/HEAD": "ref: refs/heads/main\n", **files}, **options)


def findings(files, **options):
    return check(project_of(files, **options)._inputs, today=TODAY)


def short(path):
    return path.removeprefix(f"{ROOT}/").replace("/home/dev/", "~/")


def places(found):
    return [f"{short(one.path)}:{one.line} {one.code}" for one in found]
