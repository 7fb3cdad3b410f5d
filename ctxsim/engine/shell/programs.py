"""What the few programs that only print would print, after GNU coreutils and bash."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from ctxsim import paths
from ctxsim.engine.shell import grep
from ctxsim.engine.shell.process import Result, Shell, Unknown, encode, lines, parse_options

Program = Callable[[Sequence[str], Shell], Result]

SEARCHERS = ("grep", "egrep", "fgrep", "rg")
_CONTROLS = dict(zip(b"abefnrtv\\", b"\a\b\x1b\f\n\r\t\v\\", strict=True))
_MAX_WIDTH = 999
_RANGE = re.compile(r" *([0-9]{1,18})(?:,([0-9]{1,18}|\$))? *p *")


def _read_all(names: Sequence[str], shell: Shell) -> tuple[bytes, int]:
    found = [shell.read(name) for name in names or ["-"]]
    return b"".join(filter(None, found)), int(None in found)


def _cat(arguments: Sequence[str], shell: Shell) -> Result:
    options, names = parse_options(arguments, "n", ["number"])
    data, status = _read_all(names, shell)
    if options:
        data = b"".join(b"%6d\t%s" % numbered for numbered in enumerate(lines(data), 1))
    return Result(data, status)


def _nl(arguments: Sequence[str], shell: Shell) -> Result:
    options, names = parse_options(arguments, "b:")
    data, status = _read_all(names, shell)
    style = dict(options).get("-b", "t")
    if style not in ("a", "t") or names[1:] or re.search(rb"(?m)^(\\:){1,3}$", data):  # such a line opens a section
        raise Unknown
    printed, number = [], 0
    for line in lines(data):
        counts = style == "a" or line != b"\n"
        number += counts
        printed.append((b"%6d\t" % number if counts else b" " * 7) + line.removesuffix(b"\n") + b"\n")
    return Result(b"".join(printed), status)


def _one_end(arguments: Sequence[str], shell: Shell, *, head: bool) -> Result:
    """`head` or `tail`."""
    if arguments and re.fullmatch("-[0-9]+", arguments[0]) and (head or len(arguments) <= 2):
        arguments = ["-n", arguments[0][1:], *arguments[1:]]
    options, names = parse_options(arguments, "n:c:", ["lines=", "bytes="])
    option, value = options[-1] if options else ("-n", "10")
    if names[1:] or not re.fullmatch("[-+]?[0-9]{1,18}", value):
        raise Unknown
    data, status = _read_all(names, shell)
    units = lines(data) if option in ("-n", "--lines") else None
    size, count = len(data if units is None else units), abs(int(value))
    if head:
        kept = slice(max(size - count, 0) if value[0] == "-" else count)
    else:
        kept = slice(max(count - 1 if value[0] == "+" else size - count, 0), None)
    return Result(data[kept] if units is None else b"".join(units[kept]), status)


def _sed(arguments: Sequence[str], shell: Shell) -> Result:
    options, operands = parse_options(arguments, "nErsuze:", ["quiet", "silent", "posix", "regexp-extended"])
    scripts = [value for option, value in options if option == "-e"]
    script, *names = ["\n".join(scripts), *operands] if scripts else operands or [""]
    flags = {option for option, _ in options}
    span = _RANGE.fullmatch(script)
    if not span or names[1:] or "-z" in flags or not flags & {"-n", "--quiet", "--silent"}:
        raise Unknown
    first = int(span[1])
    if not first:
        return Result(status=1)
    last = None if span[2] == "$" else max(first, int(span[2] or 0))
    data, missing = _read_all(names, shell)
    return Result(b"".join(lines(data)[first - 1 : last]), 2 * missing)


def _unescape(text: str, *, in_format: bool = False) -> bytes:
    octal, quotes = (rb"[0-7]{1,3}", b"\"'?") if in_format else (rb"0[0-7]{0,3}", b"")

    def character(match: re.Match[bytes]) -> bytes:
        if match[1] or match[2]:
            return bytes([int(match[1], 8) % 256 if match[1] else int(match[2], 16)])
        if match[3] in b"cuUE":
            raise Unknown
        return bytes([_CONTROLS[match[3][0]]]) if match[3][0] in _CONTROLS else match[3 if match[3] in quotes else 0]

    return re.sub(rb"\\(?:(%s)|x([0-9A-Fa-f]{1,2})|(.))" % octal, character, encode(text))


def _echo(arguments: Sequence[str], shell: Shell) -> Result:
    flags = ""
    while arguments and re.fullmatch("-[neE]+", arguments[0]):
        flags, arguments = flags + arguments[0], arguments[1:]
    text = " ".join(arguments)
    data = _unescape(text) if flags.rfind("e") > flags.rfind("E") else encode(text)
    return Result(data if "n" in flags else data + b"\n")


def _printf(arguments: Sequence[str], shell: Shell) -> Result:
    if arguments and arguments[0] == "--":
        arguments = arguments[1:]
    elif arguments and re.match("-[^v]", arguments[0]):
        return Result(status=2)  # `printf '---\n'` is taken for an option
    elif arguments and arguments[0].startswith("-v"):
        raise Unknown
    if not arguments:
        return Result(status=2)
    parts, values, printed = re.split("(%[-0-9.]*.?)", arguments[0]), list(reversed(arguments[1:])), []
    while True:  # the format is used again while it takes values
        waiting = len(values)
        shell.allowance.spend(size=len(arguments[0]) + _MAX_WIDTH * (len(parts) // 2), steps=len(parts))
        printed += [_convert(part, values) if part[:1] == "%" else _unescape(part, in_format=True) for part in parts]
        if len(values) in (0, waiting):
            return Result(b"".join(printed))


def _convert(directive: str, values: list[str]) -> bytes:
    if directive == "%%":
        return b"%"
    value = values.pop() if values else ""
    if directive == "%b":
        return _unescape(value)
    if re.fullmatch(r"%-?[0-9]{0,3}(\.[0-9]{1,3})?s", directive):
        return encode(directive) % encode(value)
    if re.fullmatch("%-?[0-9]{0,3}d", directive) and re.fullmatch("0?|-?[1-9][0-9]{0,17}", value):
        return encode(directive) % int(value or 0)
    raise Unknown


def _cd(arguments: Sequence[str], shell: Shell) -> Result:
    _, names = parse_options(arguments, "L")
    if names == ["-"]:
        raise Unknown
    name = names[0] if names else shell.home
    folder = paths.join(shell.locate(name))
    if names[1:] or not shell.fs.is_folder(folder):
        return Result(status=1)
    shell.folder = folder
    return Result()


def _pwd(arguments: Sequence[str], shell: Shell) -> Result:
    parse_options(arguments, "L")
    return Result(encode(shell.shown_folder + "\n"))


PROGRAMS: dict[str, Program] = {
    ":": lambda arguments, shell: Result(),
    "true": lambda arguments, shell: Result(),
    "false": lambda arguments, shell: Result(status=1),
    "cat": _cat,
    "cd": _cd,
    "echo": _echo,
    "egrep": lambda arguments, shell: grep.grep(["-E", *arguments], shell),
    "fgrep": lambda arguments, shell: grep.grep(["-F", *arguments], shell),
    "grep": grep.grep,
    "head": partial(_one_end, head=True),
    "nl": _nl,
    "printf": _printf,
    "pwd": _pwd,
    "rg": grep.ripgrep,
    "sed": _sed,
    "tail": partial(_one_end, head=False),
}
