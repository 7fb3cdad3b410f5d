"""The words for what an edit would do besides its purpose."""

from collections.abc import Sequence

from ctxsim.analysis.checks.mistake import Narrowing
from ctxsim.analysis.edits.risks import Risk
from ctxsim.analysis.names import PathNames
from ctxsim.report.wording import counted, listed


def risk_sentence(risk: Risk, names: PathNames) -> str:
    return f"It would {harm(risk, names)}."


def caution(risk: Risk, names: PathNames) -> str:
    """Return a sentence that is true both before and after the edit is written."""
    return f"One effect is to {harm(risk, names)}."


def apply_at_top(top: str) -> str:
    return f"Apply this with `git -C {top} apply`: here, `git apply` silently skips the files outside this folder."


def no_fix(risks: Sequence[Risk], names: PathNames) -> str:
    return f"There is no automatic fix: it would {harms(risks, names)}."


def harms(risks: Sequence[Risk], names: PathNames) -> str:
    """Return the first risk of each kind, as the words that follow "it would"."""
    first = {risk.kind: risk for risk in reversed(risks)}
    return "; and ".join(harm(risk, names) for risk in risks if risk is first[risk.kind])


def narrowing_note(narrowing: Narrowing, names: PathNames) -> str:
    keeps, lost = f"With the fix, it loads for {counted(narrowing.kept, 'file')}", narrowing.lost
    if not lost:
        return f"{keeps}, which is all of them."
    places = [f"{count:,} in {names(top[:-1])}" if top.endswith("/") else names(top) for top, count in lost[:4]]
    rest = sum(count for _, count in lost[4:])
    total = sum(count for _, count in lost)
    lose = "1 loses" if total == 1 else f"{total:,} lose"
    return f"{keeps}, and {lose} it: {listed([*places, f'{rest:,} more'] if rest else places)}."


def harm(risk: Risk, names: PathNames) -> str:
    """Return the words that follow "it would"."""
    path, other = names(risk.path), names(risk.other or risk.path)
    place = f"{path}:{risk.line}" if risk.line else path
    match risk.kind:
        case "outside":
            return f"change {path}, which is not among the repository's files"
        case "other tool":
            return f"change {path}, which another tool reads{'' if other == path else f' as {other}'}"
        case "ignore rules":
            return f"change what git ignores, in {path}"
        case "becomes tracked":
            return f"take text that git ignores from {path} to {other}, where a commit would take it"
        case "becomes ignored":
            return f"take text from {path} to {other}, which git ignores, so other clones would lose it"
        case "broken link":
            return f"break the link {other}, which leads to {path}"
        case "import changes":
            return f"change what the import at {place} points at, which is now {other}"
        case "loads private":
            return f"load {path}, which git does not track"
        case "loads secret":
            return f"load {path}, which may hold secrets"
        case "adds much":
            return f"add {counted(risk.tokens, 'token')} by loading {path}"
        case "loses text":
            return f"put {counted(risk.tokens, 'token')} at {place} out of the model's reach"
