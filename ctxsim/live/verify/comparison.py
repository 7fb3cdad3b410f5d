"""How a request differs from a simulated step. An order that cannot be known does not count."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby, zip_longest

from ctxsim.engine.context import Step
from ctxsim.engine.decisions import Reason
from ctxsim.engine.items import Item
from ctxsim.live.requests import SentContext, SentFile
from ctxsim.live.verify.outcome import CountMismatch, CutMismatch, Mismatch, OrderMismatch, ScopeMismatch, TextMismatch


def mismatches(step: Step, sent: SentContext, *, only_startup: bool = False) -> list[Mismatch]:
    items = [item for item in step.context.instructions if not (only_startup and item.lazy)]
    files = [file for file in sent.files if file.scope or not only_startup]
    found = list(_compare_counts([item.path or "" for item in items], [file.path for file in files]))
    found = found or list(_compare_order(items, files))
    pending = list(files)
    for item in items:
        if file := next((file for file in pending if file.path == item.path), None):
            pending.remove(file)
            found += _compare_file(item, file)
    if not only_startup:
        attached = [item.path for item in step.context if item.kind == "attachment" and item.path and item.text]
        textless = {item.path for item in step.context if item.kind == "attachment" and not item.text}
        found += _compare_counts(attached, [path for path in sent.attached if path not in textless], is_attachment=True)
    return found


def _compare_counts(
    simulated: Sequence[str], sent: Sequence[str], *, is_attachment: bool = False
) -> Iterator[Mismatch]:
    for path in Counter(simulated) - Counter(sent):
        yield CountMismatch(path, "not_sent", is_attachment, is_in_both=path in sent)
    for path in Counter(sent) - Counter(simulated):
        yield CountMismatch(path, "not_simulated", is_attachment, is_in_both=path in simulated)


def _compare_order(items: Sequence[Item], files: Sequence[SentFile]) -> Iterator[Mismatch]:
    remaining = iter(files)
    for _, group in groupby(items, _order_group):
        expected = Counter(item.path for item in group)
        for _, file in zip(range(expected.total()), remaining, strict=False):
            expected[file.path] -= 1
            if expected[file.path] < 0:
                yield OrderMismatch(file.path)
                return


def _order_group(item: Item) -> Hashable:
    """Neighbours of one group may come in any order: the rules of a folder, and what a compaction brings back."""
    if item.lazy and item.reason == Reason.COMPACT:
        return Reason.COMPACT
    if item.decision and item.decision.rules_folder:
        return item.decision.rules_folder, item.lazy
    return object()


def _compare_file(item: Item, file: SentFile) -> Iterator[Mismatch]:
    scope, text = None if item.lazy else item.scope, (item.text or "").strip()
    if scope != file.scope:
        yield ScopeMismatch(file.path, scope, file.scope)
    if item.cut != file.cut:
        yield CutMismatch(file.path, file.cut)
    for number, (simulated, sent) in enumerate(zip_longest(text.split("\n"), file.text.split("\n")), 1):
        if simulated != sent:
            yield TextMismatch(file.path, number, simulated, sent)
            return
