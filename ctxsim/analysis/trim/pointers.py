"""Files that the top file already presents as further reading. They can wait until the model asks for them.

A bare import is meant as a part of its importer, and a rule that nothing describes may matter at any time. Both stay.
So does a file that its author wants loaded, by their own words.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedFile
from ctxsim.analysis.loss.rewordings import stems
from ctxsim.analysis.loss.sentences import key_of
from ctxsim.analysis.trim import mentions, unloading
from ctxsim.analysis.trim.mentions import FileNaming
from ctxsim.analysis.trim.plans import Idea, Plan
from ctxsim.analysis.trim.start import RULES, Start, is_rule
from ctxsim.analysis.trim.unloading import Unloaded
from ctxsim.engine.decisions import Place
from ctxsim.engine.instructions.places import INSTRUCTION_NAMES

SUMMARY_WORDS = 8
"""The fewest different words of a summary."""
SUMMARY_SHARE = 0.5
"""Of a summary's words, those that the file must have."""
CONTENTS_ENTRIES = 2
_HEAD_LINES = 12
_MOST_NAMINGS = 10
"""Of the places that name one file, those that are looked at for a summary."""
DECLARED_WORDS = 5
"""The fewest for a text that its author marks as the short form, by pointing to the "full" one."""
_FULL = r"(?i)\b(?:full|complete|details?|detailed)\b|详见|詳細|상세|подробн"
_FURTHER = (
    r"(?i)\b(?:full|complet[eoa]|detail\w*|more|further|rationale|examples?|see|refer|consult|described|documented|"
    r"explained|(?:is|are|lives?) in|when needed|as needed|ver|veja|voir|siehe|detal\w+|détail\w*|ausführlich\w*|"
    r"см|подробн\w+)\b|详见|详细|参见|詳細|詳しく|参照|상세|자세|참고|참조"
)
_READ_WHEN = (
    r"(?i)\W*(?:(?:for|when|before|if)\b.*\b(?:read|consult)|(?:when|before|if)\b.*\bsee|"
    r"(?:read|consult|see)\W*(?:when|before|if))\b"
)
_READING_LIST = r"(?i)\b(?:references?|reading|documentation|docs|see also|index|contents|resources|guides)\b"
_MEANT_TO_LOAD = (
    r"(?i)\balways[- ](?:load|on\b|active|appl|in context|read)|alwaysApply: *true|\bauto(?:matically)?[- ]?load|"
    r"\bloaded (?:automatically|(?:at|in|for|into) (?:every|each|the start|start))|\bimported\b|"
    r"\b(?:every|each) (?:session|conversation)|常に|항상|始终|自动加载"
)
_BINDING = (
    r"(?i)\b(?:always|must|mandatory|required|critical|important|follow|obey|adhere|import|first|"
    r"before (?:any|every|start|you start|doing))\b|必须|必ず|必読|반드시|필수"
)
_STRICT = r"(?m)^.*\b(?:MUST|NEVER|ALWAYS|MANDATORY|HARD STOP|[Nn]ever)\b"


class OnDemand(NamedTuple):
    file: CheckedFile
    named_at: Place
    has_summary: bool
    imports: int
    """Those that become pointers."""
    unloaded: Unloaded | None
    """None unless the file is a rule."""
    strict_lines: int
    """Its lines that forbid or demand something."""


def find(start: Start) -> Iterator[Idea]:
    by_target = mentions.by_target(start)
    chosen: dict[str, tuple[FileNaming, bool]] = {}
    may_wait, tried = cache(lambda path: _may_wait(start.files[path], by_target[path])), Counter[str]()
    # An importer comes before its imports, so a file that goes on demand is never taken for the top file.
    for holder in (file for file in start.staying() if RULES not in file.path):
        own = mentions.namings(start, holder)
        described = len({naming.target for naming in own if naming.site and _is_described(naming)})
        for naming in own:
            file = start.files[naming.target]
            tried[file.path] += 1
            if file.path in start.leaving or tried[file.path] > _MOST_NAMINGS or not may_wait(file.path):
                continue
            has_summary = _has_summary(start, naming, own)
            if has_summary or _says_when(naming) or (not is_rule(file) and _is_in_contents(naming, described)):
                chosen[file.path] = naming, has_summary
                start.leaving.add(file.path)
    rules = [path for path in chosen if is_rule(start.files[path])]
    named = unloading.named_elsewhere(start, {path: _in_top_files(start, by_target[path]) for path in rules})
    for path, (naming, has_summary) in chosen.items():
        file = start.files[path]
        unloaded = unloading.unloaded(start, file, named) if is_rule(file) else None
        if (unloaded or not is_rule(file)) and (plan := _plan(start, file, by_target[path], unloaded)):
            imports = sum(1 for each in by_target[path] if each.site)
            place, strict = Place(naming.holder.real, naming.line), len(re.findall(_STRICT, file.text))
            evidence = OnDemand(file, place, has_summary, imports, unloaded, strict)
            kind = "summarised" if has_summary else "contents"
            yield Idea(start.id_of(path), kind, place.path, naming.line, evidence, plan, file.tokens)
        else:
            start.leaving.discard(path)


def _plan(start: Start, file: CheckedFile, namings: Sequence[FileNaming], unloaded: Unloaded | None) -> Plan | None:
    place = unloaded.path if unloaded else file.path
    is_found = place == file.path and any(naming.leads_there for naming in namings)
    changing = [naming for naming in namings if naming.site or not is_found]
    splices = list(filter(None, (mentions.as_pointer(start, naming, place) for naming in changing)))
    plan = unloaded.plan(file.path, start.before.root) if unloaded else Plan(leaving=frozenset([file.path]))
    return plan._replace(splices=tuple(splices)) if len(splices) == len(changing) else None


def _in_top_files(start: Start, namings: Sequence[FileNaming]) -> list[str]:
    """Return the file of each naming that a move can correct."""
    holders = (naming.holder for naming in namings)
    return [holder.real for holder in holders if holder.path not in start.leaving and not is_rule(holder)]


def _may_wait(file: CheckedFile, namings: Sequence[FileNaming]) -> bool:
    if paths.name(file.path) in INSTRUCTION_NAMES or not (is_rule(file) or file.imported_by):
        return False
    # An import with no words of its own is an include, unless it is in a reading list.
    if any(naming.site and not _is_described(naming) for naming in namings):
        return False
    head = file.source.raw.split("\n", _HEAD_LINES)[:_HEAD_LINES]
    return not any(re.search(_MEANT_TO_LOAD, text) for text in (*head, *(naming.sentence for naming in namings)))


def _is_described(naming: FileNaming) -> bool:
    is_listed = naming.site and naming.site.before.strip() in ("-", "*", "+") and naming.target.endswith(".md")
    return bool(re.search(r"[^\W\d_]{2}", naming.sentence) or (is_listed and re.search(_READING_LIST, naming.lead)))


def _says_when(naming: FileNaming) -> bool:
    """Return whether the model is told to read the file for some kind of task, as if it did not have it."""
    is_general = re.search(r"(?i)\b(?:any|every|each|all|anything|always)\b", naming.sentence)
    return not is_general and re.match(_READ_WHEN, naming.sentence) is not None


def _is_in_contents(naming: FileNaming, described: int) -> bool:
    if naming.site is None or re.search(_BINDING, f"{naming.lead} {naming.sentence}"):
        return False
    return described >= CONTENTS_ENTRIES or naming.site.is_quoted or bool(re.search(_FURTHER, naming.sentence))


def _has_summary(start: Start, naming: FileNaming, neighbours: Sequence[FileNaming]) -> bool:
    """Return whether the words around a pointer to the whole file say in short what the file says."""
    after = naming.paragraph.partition(naming.written)[2]
    if not re.search(_FURTHER, naming.sentence) or re.match(r"(?:`|\]\([^)]*\))* ?[§#]", after):
        return False
    # Text that points to several files is a summary of none of them.
    others = [other for other in neighbours if other.section == naming.section and other.target != naming.target]
    file, lines = start.files[naming.target], start.saved(naming.holder).lines
    is_shared = any(other.paragraph == naming.paragraph for other in others)
    texts = [naming.sentence if is_shared else naming.paragraph]
    if not others:
        texts.append("".join(lines[naming.section.start : naming.section.stop]))
    title = re.search(r"(?m)^#+ .*", file.text)
    subject = _words(f"{paths.name(file.path).rpartition('.')[0]} {title[0] if title else ''}")
    said = _words(file.text)
    for text in (text for text in texts if 2 * len(text) <= len(file.text)):
        words = _words(mentions.without_paths(text))
        is_about_it = not subject.isdisjoint(words | _words(naming.lead))
        is_alike = is_about_it and len(words) >= SUMMARY_WORDS and len(words & said) >= SUMMARY_SHARE * len(words)
        beside = words - _words(f"{naming.sentence} {naming.lead}")
        if is_alike or (len(beside) >= DECLARED_WORDS and re.search(_FULL, naming.sentence)):
            return True
    return False


def _words(text: str) -> set[str]:
    return stems(key_of(text))
