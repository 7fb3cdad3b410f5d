"""Skills, agents, hooks and plugins that do not reach the model, or only in part."""

from collections.abc import Callable, Iterator

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.finding import Finding, Fix, Proposal
from ctxsim.engine.catalog.skill_files import FILE_NAME
from ctxsim.engine.decisions import Decision, Place, Reason
from ctxsim.engine.hooks import hook_output, hooks
from ctxsim.report.wording import counted
from ctxsim.text.yaml import frontmatter


def check(checked: CheckedLaunch) -> Iterator[Finding]:
    yield from _squeezed_out(checked)
    yield from _over_cap(checked)
    for decision in checked.decided(Reason.NOT_A_SKILL):
        yield from _misplaced(checked, decision.path)
    yield from filter(None, (_malformed(checked, decision) for decision in checked.decided(Reason.MALFORMED)))


def _squeezed_out(checked: CheckedLaunch) -> Iterator[Finding]:
    for decision in checked.decided(Reason.SQUEEZED_OUT):
        yield Finding(
            "skill-squeezed-out",
            checked.real(decision.path),
            decision.chain[-1].line or 1,
            f"The listing of skills is full at {decision.detail} characters, so the model sees this one's name "
            f"but not its description ({counted(decision.tokens, 'token')}).",
            "Shorten the longest descriptions, or set `disable-model-invocation: true` on those that only people call.",
            tokens=decision.tokens,
            cause="listing",
        )


def _over_cap(checked: CheckedLaunch) -> Iterator[Finding]:
    state = checked.conversation.state.next()
    for event in dict.fromkeys(hook.event for hook in state.process.catalog.hooks if checked.wants(hook.place.path)):
        hooks.fire(state, event)  # With no subject, every matcher takes it.
    for decision in state.event.decisions:
        if decision.reason is Reason.OVER_CAP and paths.is_absolute(decision.path):
            yield Finding(
                "hook-over-cap",
                checked.real(decision.path),
                decision.chain[-1].line or 1,
                f"This hook prints {decision.detail} characters. Past {hook_output.CAP:,} only the first lines "
                f"reach the model, so {counted(decision.tokens, 'token')} are lost.",
                "Print less, or split it into several hooks: each has a cap of its own.",
                tokens=decision.tokens,
            )


def _misplaced(checked: CheckedLaunch, entry: str) -> Iterator[Finding]:
    """`entry` lies in a skills folder, which also holds READMEs and shared files."""
    fs, folder = checked.fs, paths.parent(entry)
    moves = {} if fs.is_folder(entry) else {entry: f"{entry.removesuffix('.md')}/{FILE_NAME}"}
    for name in fs.names(entry):
        path = paths.child(entry, name)
        if name.lower() in ("skill.md", "skills.md"):
            moves[path] = paths.child(entry, FILE_NAME)
        elif fs.is_file(deeper := paths.child(path, FILE_NAME)) and not paths.name(entry).startswith((".", "_")):
            moves[deeper] = f"{paths.child(folder, name)}/{FILE_NAME}"
    known = {checked.real(skill.path) for skill in checked.conversation.state.process.catalog.skills}
    for path, right in moves.items():
        is_described = "description:" in (frontmatter.split(fs.text(path) or "")[0] or "")
        if checked.real(path) in known or fs.lstat(right) or (path == entry and not is_described):
            continue
        # A skill's other files would have to move with it.
        stays = paths.parent(path) == entry
        title = f"Rename it to {FILE_NAME}" if stays else f"Move it to {checked.names(right)}"
        yield Finding(
            "skill-misplaced",
            path,
            1,
            f"A skill must be `skills/NAME/{FILE_NAME}`, spelt so and at that depth, so the client does not find this.",
            f"{title}.",
            cause=None if stays else folder,
            proposals=(Proposal(Fix(title, (), right), _is_skill(right)),) if stays else (),
        )


def _is_skill(path: str) -> Callable[[CheckedLaunch], bool]:
    return lambda checked: any(skill.path == path for skill in checked.conversation.state.process.catalog.skills)


def _malformed(checked: CheckedLaunch, decision: Decision) -> Finding | None:
    place = decision.chain[-1] if decision.chain else Place(decision.path)
    key = decision.path[len(place.path) + 1 :]
    if not paths.is_absolute(place.path) or not checked.fs.is_file(place.path) or decision.detail.startswith("ctxsim"):
        return None
    if key == "outputStyle" and checked.launch.project_only:  # The style may be each user's own.
        return None
    is_prose = place.path.endswith(".md") and frontmatter.split(checked.fs.text(place.path) or "")[0] is None
    if is_prose and paths.name(place.path).lower() in ("readme.md", "claude.md", "agents.md", "index.md"):
        return None
    what = "this file" if not key else "a hook here" if key == "hooks" else f"`{key}`"
    return Finding(
        "malformed-definition",
        checked.real(place.path),
        place.line or 1,
        f"The client passes over {what}, because {decision.detail}.",
        "Add that, unless this is not meant to be an agent." if is_prose else "Correct it.",
        lowered="note" if is_prose else None,
        subject=decision.detail,
        cause=paths.parent(place.path) if is_prose else None,
    )
