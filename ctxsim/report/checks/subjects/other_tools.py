"""The words for the rules of other tools."""

from ctxsim.analysis.checks.subjects.other_tools import OtherScope, UnsharedRules
from ctxsim.analysis.names import PathNames
from ctxsim.report.checks.phrases import Advice, Sentences, short_list
from ctxsim.report.wording import counted


def _unshared(fact: UnsharedRules, names: PathNames) -> Advice:
    problems, remedies = list[str](), list[str]()
    if fact.missing:
        problems.append(f"Claude Code loads no counterpart of {short_list(map(names, fact.missing))}.")
        remedies.append("Put what it should know in `.claude/rules`, with `paths` for `globs` or `applyTo`.")
    if fact.scoped_otherwise:
        first, *others = fact.scoped_otherwise
        more = f" The scopes of {counted(len(others), 'more pair')} differ too." if others else ""
        problems.append(f"{_other_scope(first, names)}{more}")
        remedies.append("Give both twins the same patterns.")
    return Advice(" ".join(problems), " ".join(remedies))


def _other_scope(fact: OtherScope, names: PathNames) -> str:
    differences = (
        f"misses {counted(fact.only_theirs, 'file')}" if fact.only_theirs else "",
        f"covers {counted(fact.only_ours, 'more file')}" if fact.only_ours else "",
    )
    how = " and ".join(filter(None, differences))
    return f"{names(fact.twin)} has another scope than its twin {names(fact.theirs)}: it {how}."


SENTENCES: Sentences = {UnsharedRules: _unshared}
