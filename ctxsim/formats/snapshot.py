"""A context as text to commit: one heading for each thing that Claude Code loaded, with its text below."""

import re
from collections.abc import Iterator

from ctxsim import paths
from ctxsim.analysis.why.evidence import Evidence
from ctxsim.engine.instructions import memory
from ctxsim.engine.items import CONVERSATION_KINDS, FILE_KINDS, Item, public_name
from ctxsim.errors import CtxsimError
from ctxsim.report.escaping import printable

VERSION = 1
_HEADER = re.compile(r"# ctxsim snapshot ([0-9]{1,9})")
_HEADING = re.compile(r"== (?!hook|mcp_server)[a-z_]+ ([^[].*?)(?: \(cut\))?(?: \(size unknown\))?")
_SURE_OF_A_CUT_SKILL = 15_000
"""Where a compaction cuts a skill depends on the length of its folder's path."""


def lines(evidence: Evidence, *, with_text: bool) -> list[str]:
    """Token counts are left out, so that a better counter changes no snapshot."""
    return [line.rstrip() for line in _lines(evidence, with_text)]


def stored(body: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in (f"# ctxsim snapshot {VERSION}", *body)).encode()


def read(data: bytes, source: str) -> list[str]:
    """Return the lines, whatever an editor or git has done to their ends."""
    header, *body = (line.rstrip() for line in data.decode("utf-8-sig", "replace").rstrip().split("\n"))
    found = _HEADER.fullmatch(header)
    if not found:
        raise CtxsimError(f"{source} is not a snapshot: it does not start with `# ctxsim snapshot {VERSION}`.")
    if int(found[1]) != VERSION:
        raise CtxsimError(f"{source} has snapshot format {found[1]}, and this ctxsim reads {VERSION}: upgrade it.")
    return body


def came_or_went(evidence: Evidence, before: list[str], after: list[str]) -> list[str]:
    """Return the files whose heading only one of two snapshots has."""
    headings = map(_HEADING.fullmatch, sorted(set(before) ^ set(after)))
    return list(dict.fromkeys(_path(evidence, found[1]) for found in headings if found))


def _lines(evidence: Evidence, with_text: bool) -> Iterator[str]:
    for item in evidence.context:
        if item.kind in CONVERSATION_KINDS:
            continue
        yield printable(" ".join(filter(None, _heading(evidence, item))))
        text = (item.text or "").rstrip() if with_text else ""
        if item.kind not in FILE_KINDS:  # Claude Code writes folders into a skill's text
            for label, folder in _folders(evidence).items():
                text = re.sub(rf"(?<![\w/]){re.escape(folder)}(?!\.?[\w-])", label.rstrip("/") or "<repository>", text)
        if item.kind == "skill" and item.cut:
            text = text[:_SURE_OF_A_CUT_SKILL]
        for line in text.split("\n") if text else ():
            yield "    " + "\t".join(map(printable, line.rstrip().split("\t")))


def _heading(evidence: Evidence, item: Item) -> Iterator[str | None]:
    yield from ("==", item.kind, item.path and _name(evidence, item.path))
    if item.kind in ("hook", "mcp_server") or not item.path:
        yield f"[{public_name(item)}]"
    if item.cut:
        yield "(cut)"
    if not item.size_known:
        yield "(size unknown)"


def _folders(evidence: Evidence) -> dict[str, str]:
    """Return what stands for each folder that differs between machines, the most specific first."""
    setup = evidence.setup
    return {
        "<memory>/": memory.folder(setup),
        "": setup.root,
        "<managed>/": setup.launch.managed_dir,
        "~/": setup.launch.home,
    }


def _name(evidence: Evidence, path: str) -> str:
    for label, folder in _folders(evidence).items():
        if paths.is_within(path, folder):
            return label + paths.relative(path, folder)
    return paths.relative(path, evidence.setup.root) if paths.is_absolute(path) else path


def _path(evidence: Evidence, name: str) -> str:
    for label, folder in _folders(evidence).items():
        if label and name.startswith(label):
            return paths.join(folder, name.removeprefix(label))
    return name if name.startswith("<") else paths.join(evidence.setup.root, name)
