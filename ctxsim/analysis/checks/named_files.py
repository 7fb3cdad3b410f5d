"""An `@path` that only names a file, as in "Never commit @.env, ever." That it loads nothing is no mistake."""

import re

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.engine.tools import sensitive

_LARGE_DATA = 20_000
"""Bytes. Nobody means to put a data or source file of this size into a sentence."""
# Few set-ups need these, so `re` compiles each when it is first used.
_VERB = (
    "(?:read|open|edit|modif|chang|updat|touch|commit|push|delet|remov|overwrit|writ|print|log|shar|expos|load|import)"
    "(?:e|y|y?ing|ting|ging)?"
)
_FILLER = r"or|and|nor|to|the|files?|contents?|of|ever|directly|manually|hand|by|@\S+"
_FORBIDS = rf"(?i)(?:\b(?:never|not|avoid)|n['’]t) (?:(?:{_FILLER}) )*+{_VERB}(?: (?:{_FILLER}|{_VERB}))*[ (:]*\Z"
_LOCK_FILE = r".*[-.]lock(?:\.json|\.ya?ml)?|go\.sum|npm-shrinkwrap\.json"


def is_only_named(checked: CheckedLaunch, before: str, target: str | None) -> bool:
    """`before` is the line up to the `@`, and `target` the file that it would name if it were written as an import."""
    if re.search(_FORBIDS, re.sub(r"(?:[\s,*]|\b_+|_+\b)+", " ", before[-200:])):
        return True
    if target is None:
        return False
    if sensitive.may_hold_secrets(target):
        return True
    if paths.extension(target) in paths.DOCUMENTS or not re.search(r"[^\W\d_]{2}", before):
        return False
    entry, real = checked.fs.stat(target), checked.real(target)
    is_ignored = paths.is_within(real, checked.root) and checked.fs.ignores(real, checked.root)
    return is_ignored or bool(re.fullmatch(_LOCK_FILE, paths.name(target)) or (entry and entry.size > _LARGE_DATA))
