"""Memories that may have gone stale. These are guesses from the wording, so all of them are notes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from ctxsim import paths
from ctxsim.analysis.checks import prose
from ctxsim.analysis.checks.checked_launch import CheckedLaunch
from ctxsim.analysis.checks.finding import Finding
from ctxsim.analysis.checks.wording import quoted
from ctxsim.engine.instructions.sources import InstructionFile

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = f"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = (
    rf"(?<!\d)(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d{{4}} ?年 ?\d\d? ?月 ?\d\d? ?[日号]"
    rf"|{_MONTH}\.? {_DAY},? \d{{4}}|{_DAY} {_MONTH},? \d{{4}})(?!\d)"
)
_ANY_DATE = re.compile(_DATE, re.IGNORECASE)
_ENDS = r"\b(?:until|till|through|expires?|expiry|valid_until|deadline|due|ends)\b(?: is| on| by| at)?"
_END_DATE = re.compile(
    rf"(?:{_ENDS}|截止(?:日期|到|至)?|有效期[至到]?|直到|[结续]到|到期日?)[ :：*\"'是为]{{0,5}}({_DATE})"
    rf"|({_DATE}) ?(?:之前|前|到期|截止|过期|为止)",
    re.IGNORECASE,
)
_RELATIVE = re.compile(
    r"(?<![\w/.-])(?:yesterday|today|tomorrow|tonight"
    r"|(?<!the )(?:last|next|this) (?:week|month|quarter|year|sprint|(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
    r"|(?:\d+|an?|a few|two|three|four|five|six) (?:day|week|month|year)s? ago)(?![\w/(-]|['’]s|\.\w)"
    r"|[昨今明]天|昨晚|今晚|(?<![以之目当])前天|(?<![以之然最])后天|(?<![以线如之向])[上下]个?(?:周|星期|月|季度)"
    r"|(?<![版基成样脚])本[周月](?!期)|[去今明]年|[\d一两二三四五六七八九十几]{1,3} ?(?:天|周|个月)前",
    re.IGNORECASE,
)
_PATH = re.compile(
    r"(?<![A-Za-z0-9_./~@:$*{}<>\\-])(?:\./)?((?:[A-Za-z0-9_.-]+/)+[A-Za-z0-9_.-]*)(?![A-Za-z0-9_/*{<$\[-])"
)
_GONE = re.compile(
    r"\b(?:removed|deleted|renamed|moved|no longer|used to|formerly)\b|删除|移除|迁移|改名", re.IGNORECASE
)
_LONGEST_LINE = 2_000


def of_file(checked: CheckedLaunch, folder: str, source: InstructionFile) -> Iterator[Finding]:
    path = source.path
    for number, whole in prose.outside_fences(source.raw):
        line = whole[:_LONGEST_LINE]
        plain = prose.without_code(line)
        # A date on the same line says which day is meant.
        if (found := _RELATIVE.search(plain)) and not _ANY_DATE.search(line):
            problem = f"{quoted(found[0])} counts from a day that a later conversation cannot know."
            yield Finding("memory-relative-date", path, number, problem, "Write the date.", found.span(), subject=line)
        for found in _END_DATE.finditer(plain):
            if checked.policy.today and (end := _date(found[1] or found[2])) and end < checked.policy.today:
                problem = f"This held until {end.isoformat()}, which has passed."
                remedy = "Bring it up to date, or remove it."
                yield Finding("memory-expired", path, number, problem, remedy, found.span(), subject=found[0])
        for found in () if "/" not in line or _GONE.search(line) else _PATH.finditer(line):
            name = found[1].rstrip(".")
            if line[found.start() - 2 : found.start()] != "](" and _is_stale(checked, folder, name):
                problem = f"{quoted(name)} is not in the repository, so this memory may mislead the model."
                columns = (found.start(1), found.start(1) + len(name))
                yield Finding(
                    "memory-stale-path", path, number, problem, "Correct it, or remove it.", columns, subject=name
                )


def _date(text: str) -> date | None:
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    if len(numbers) == 2:
        month = next(number for number, name in enumerate(_MONTHS, 1) if name in text.lower())
        numbers = [numbers[1], month, numbers[0]]
    with suppress(ValueError):
        return date(*numbers)
    return None


def _is_stale(checked: CheckedLaunch, folder: str, name: str) -> bool:
    """`and/or` and `example.org/a.html` are no paths, so it takes a source file's ending or a folder of the top."""
    top, target = name.partition("/")[0], paths.join(checked.root, name)
    is_file = paths.extension(name) in checked.client.text_extensions
    is_below_top = checked.fs.is_folder(paths.child(checked.root, top))
    is_path = (is_file or name.endswith("/")) if is_below_top else (is_file and "." not in top)
    if ".." in name or not is_path:
        return False
    if checked.fs.lstat(target) or checked.fs.lstat(paths.join(folder, name)) or checked.may_exist_elsewhere(target):
        return False
    ending, listing = f"/{name.rstrip('/')}", checked.index
    namesakes = (listing.files_by_name if is_file else listing.folders_by_name).get(paths.name(ending).lower(), ())
    return not any(path.endswith(ending) for path in namesakes)
