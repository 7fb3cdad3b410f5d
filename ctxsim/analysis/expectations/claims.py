"""Claims about a context, each checked and, if it fails, explained. Scenarios and pytest share them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ctxsim import paths
from ctxsim.analysis.expectations import order as ordering
from ctxsim.analysis.why import files, phrases
from ctxsim.analysis.why.answer import printable
from ctxsim.analysis.why.inquiry import Inquiry, empties
from ctxsim.engine.conversation.compaction import TIE
from ctxsim.engine.conversation.conversation import Conversation
from ctxsim.engine.decisions import Reason
from ctxsim.engine.events import Read, Subagent
from ctxsim.engine.items import CONVERSATION_KINDS, FILE_KINDS, Item, public_name
from ctxsim.report.labels import public_label
from ctxsim.report.reasons import clause
from ctxsim.report.wording import counted
from ctxsim.text.patterns import globs

_MOST = 5
_NO_FILE = "A path that names no file would always pass, so it fails."


@dataclass(frozen=True)
class Outcome:
    claim: str
    explanation: str = ""
    """Empty if the claim holds."""

    @property
    def passed(self) -> bool:
        return not self.explanation


def loaded(inquiry: Inquiry, path: str) -> Outcome:
    holds = any(item.certain for item in inquiry.copies(path))
    return Outcome(f"{inquiry.names(path)} is loaded", "" if holds else str(files.answer(inquiry, path)))


def not_loaded(inquiry: Inquiry, path: str) -> Outcome:
    claim = f"{inquiry.names(path)} is not loaded"
    if inquiry.copies(path) or any(inquiry.is_same(path, doubted) for doubted in in_doubt(inquiry)):
        return Outcome(claim, str(files.answer(inquiry, path)))
    if not (inquiry.fs.is_file(path) or any(inquiry.copies(path, step.context) for step in inquiry.steps)):
        return Outcome(claim, f"{files.answer(inquiry, path)}\n{_NO_FILE}")
    return Outcome(claim)


def listed(inquiry: Inquiry, path: str) -> Outcome:
    """A name without its description does not count: the model has no cue to invoke it."""
    holds = any(not entry.cut for entry in inquiry.entries(path)[-1:])
    return Outcome(f"{inquiry.names(path)} is listed", "" if holds else str(files.answer(inquiry, path)))


def not_listed(inquiry: Inquiry, path: str) -> Outcome:
    claim = f"{inquiry.names(path)} is not listed"
    if not inquiry.fs.is_file(path):
        return Outcome(claim, f"{files.answer(inquiry, path)}\n{_NO_FILE}")
    return Outcome(claim, str(files.answer(inquiry, path)) if inquiry.entries(path) else "")


def exactly(inquiry: Inquiry, wanted: Sequence[str]) -> Outcome:
    held = inquiry.context.paths
    absent = [path for path in wanted if not any(inquiry.is_same(other, path) for other in held)]
    surplus = [path for path in held if not any(inquiry.is_same(other, path) for other in wanted)]
    claim = f"the files loaded are {inquiry.listed(wanted) or 'none'}"
    return Outcome(claim, _explained(inquiry, (*absent, *surplus, *in_doubt(inquiry))))


def order(inquiry: Inquiry, wanted: Sequence[str]) -> Outcome:
    claim = f"the order is {', '.join(map(inquiry.names, wanted))}"
    if unsure := [path for path in wanted if not loaded(inquiry, path).passed]:
        return Outcome(claim, _explained(inquiry, unsure))
    return Outcome(claim, ordering.problem(inquiry, [inquiry.copies(path)[0] for path in wanted]))


def text(inquiry: Inquiry, phrase: str) -> Outcome:
    claim, wanted = f"the context has {phrase!r}", phrases.pattern(phrase, ignore_case=False)
    if any(item.certain and wanted.search(phrases.normal(item.text or "")) for item in inquiry.context):
        return Outcome(claim)
    told = [
        str(hit.why) + ("" if wanted.search(phrases.normal(hit.text)) else "\nIts letter case differs.")
        for hit in phrases.find(inquiry, phrase)[:_MOST]
    ]
    return Outcome(claim, "\n".join(told) or "No instruction file holds that phrase.")


def no_text(inquiry: Inquiry, phrase: str) -> Outcome:
    claim, wanted = f"the context lacks {phrase!r}", phrases.pattern(phrase, ignore_case=False)
    holders = [item for item in inquiry.context if wanted.search(phrases.normal(item.text or ""))]
    doubted = [path for path in in_doubt(inquiry) if wanted.search(phrases.normal(inquiry.fs.text(path) or ""))]
    if not holders:
        return Outcome(claim, _explained(inquiry, doubted))
    hits = [hit for hit in phrases.find(inquiry, phrase) if hit.why.loaded and wanted.search(phrases.normal(hit.text))]
    places = dict.fromkeys(_label(inquiry, item) for item in holders)
    told = [printable(f"It is in {', '.join(places)}."), *(str(hit.why) for hit in hits[:_MOST])]
    return Outcome(claim, "\n".join(told))


def max_tokens(inquiry: Inquiry, budget: int) -> Outcome:
    claim = f"the client loads at most {counted(budget, 'token')}"
    items = sorted((item for item in inquiry.context if item.kind not in CONVERSATION_KINDS), key=lambda i: -i.tokens)
    if unknown := sum(not item.size_known for item in items):
        claim += f", besides {counted(unknown, 'thing')} of unknown size"
    total, counter = sum(item.tokens for item in items), inquiry.setup.launch.counter.name
    if total > budget:
        rows = (f"{item.tokens:>9,}  {_label(inquiry, item)}" for item in items[: _MOST * 2])
        head = f"It loads {total:,} by the {counter} counter, which is {total - budget:,} too many. The largest:"
        return Outcome(claim, "\n".join(map(printable, (head, *rows))))
    rivals = [path for path in in_doubt(inquiry) if not inquiry.copies(path)]
    if total + sum(inquiry.world.count(inquiry.fs.text(path) or "") for path in rivals) > budget:
        return Outcome(claim, f"That is not certain. {TIE}")
    return Outcome(claim)


def reach(inquiry: Inquiry, path: str, targets: Sequence[str]) -> Outcome:
    """In a fresh conversation, a read loads or wakes `path` if, and only if, one of `targets` covers its file."""
    names, survey = inquiry.names, inquiry.survey
    claim = f"{names(path)} loads for {', '.join(map(names, targets)) or 'no file'} and no other"
    fresh = Inquiry.of(Conversation.start(inquiry.setup.launch, inquiry.fs))
    if fresh.copies(path) or fresh.entries(path) or not inquiry.fs.is_file(path):
        return Outcome(claim, str(files.answer(fresh, path)))
    covered = {target: [file for file in survey.files if _covers(inquiry, target, file)] for target in targets}
    if empty := [target for target, found in covered.items() if not found]:
        return Outcome(claim, printable(f"No file of the repository is in {inquiry.listed(empty)}."))
    # A file never loads for a read of itself.
    wanted = {file for found in covered.values() for file in found if not inquiry.is_same(file, path)}
    actual = {file for file in inquiry.reach(path) if not inquiry.is_same(file, path)}
    told = []
    for how, wrong in (("does not load", sorted(wanted - actual)), ("also loads", sorted(actual - wanted))):
        if wrong:
            told.append(printable(f"It {how} for {counted(len(wrong), 'file')}: {inquiry.listed(wrong)}."))
            told.append(str(files.answer(fresh.after(Read(wrong[0])), path)))
    return Outcome(claim, "\n".join(told))


def starts(inquiry: Inquiry, call: Subagent) -> Outcome:
    claim, step = f"the {call.type} subagent starts", inquiry.after(call).steps[len(inquiry.steps)]
    refusals = (made for made in step.decisions if made.reason in (Reason.CALL_FAILED, Reason.DENIED))
    causes = "; ".join(clause(made, inquiry.names) for made in refusals)
    return Outcome(claim, "" if step.subagent else printable(f"It does not: {causes}."))


def in_doubt(inquiry: Inquiry) -> Iterator[str]:
    """The files whose text is in context or not, depending on how the client breaks a tie at a compaction."""
    steps = inquiry.steps
    begun = max(number for number, step in enumerate(steps) if not number or empties(step))
    for made in steps[begun].decisions:
        if made.certain or made.reason is Reason.ONLY_NAMED:
            continue
        copies = inquiry.copies(made.path)
        could_return = inquiry.setup.client.compaction_attaches or inquiry.copies(made.path, steps[begun - 1].context)
        if could_return and not any(item.certain for item in copies):
            yield made.path


def _label(inquiry: Inquiry, item: Item) -> str:
    if item.path and item.kind in (*FILE_KINDS, "read"):
        return inquiry.names(item.path)
    return f"the {public_label(item.kind, public_name(item), item.path, inquiry.names)}"


def _covers(inquiry: Inquiry, target: str, file: str) -> bool:
    root = inquiry.setup.root
    return paths.is_within(file, target) or globs.matches(paths.relative(target, root), paths.relative(file, root))


def _explained(inquiry: Inquiry, wrong: Iterable[str]) -> str:
    return "\n".join(str(files.answer(inquiry, path)) for path in dict.fromkeys(wrong))
