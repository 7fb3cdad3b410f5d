"""The page of `map --html`: one file, which loads nothing else.

A repository's text reaches it in two ways only: escaped here, or as JSON that the script shows through `textContent`.
"""

import json
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from ctxsim import paths
from ctxsim.analysis.map.cost_map import CostMap
from ctxsim.cli import map_words
from ctxsim.cli.figures import where
from ctxsim.cli.output import safe
from ctxsim.report.wording import counted

DEAREST = 25


def page(found: CostMap) -> str:
    frame, style, script = (
        files(__name__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    return Template(frame).substitute(
        {f"p{share}": f"{found.percentile(share):,}" for share in (50, 95, 100)},
        start=map_words.figure(found.startup),
        left_out=escape(map_words.left_out(found)),
        title=_text(paths.name(found.root)),
        about=_text(_about(found)),
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
        style=style,
        script=script,
        data=json.dumps(_data(found), separators=(",", ":")).replace("<", "\\u003c"),
        startup="\n".join(_startup_rows(found)),
        reach="\n".join(_reach_rows(found)),
        dearest="\n".join(_dearest_rows(found)),
    )


def _about(found: CostMap) -> str:
    launched = f", launched in {paths.relative(found.folder, found.root)}" if found.folder != found.root else ""
    return f"{counted(found.file_count, 'file')} · Claude Code {found.client}{launched} · tokens by {found.counter}"


def _data(found: CostMap) -> dict[str, Any]:
    """`folders` has, for each folder's path from the root, the names of its files by the number of their group."""
    numbers = {file.path: number for number, file in enumerate(found.lazy_files)}
    folders: dict[str, dict[int, list[str]]] = {}
    cut = len(paths.child(found.root, ""))
    for number, group in enumerate(found.groups):
        for path in group.files:
            folder, _, name = safe(path[cut:]).rpartition("/")
            folders.setdefault(folder, {}).setdefault(number, []).append(name)
    return {
        "root": safe(paths.name(found.root)) or paths.ROOT,
        "lazyFiles": [[safe(found._names(file.path)), file.tokens] for file in found.lazy_files],
        "groups": [[group.tokens, [numbers[path] for path in group.loads]] for group in found.groups],
        "folders": [[folder, list(groups.items())] for folder, groups in sorted(folders.items())],
    }


def _startup_rows(found: CostMap) -> Iterator[str]:
    for label, items in map_words.startup_parts(found):
        if items[0].kind == "instructions":
            yield from (_row(_text(found._names(item.path or "")), "", f"{item.tokens:,}") for item in items)
        else:
            yield _row(_text(label), "", map_words.figure(items))


def _reach_rows(found: CostMap) -> Iterator[str]:
    for number, file in sorted(enumerate(found.lazy_files), key=lambda pair: -pair[1].count * pair[1].tokens):
        name = _text(found._names(file.path))
        button = f'<button type="button" data-file="{number}" aria-pressed="false">{name}</button>'
        yield _row(button, ", ".join(file.written_patterns), f"{file.count:,}", f"{file.tokens:,}")


def _dearest_rows(found: CostMap) -> Iterator[str]:
    for group in found.groups[:DEAREST]:
        if group.items:
            loads = " + ".join(map(found._names, group.loads))
            yield _row(_text(where(group.files, found._names)), loads, f"{len(group.files):,}", f"{group.tokens:,}")


def _row(markup: str, remark: str, *figures: str) -> str:
    return f"<tr><td>{markup}<small>{_text(remark)}</small></td>{''.join(f'<td>{one}</td>' for one in figures)}</tr>"


def _text(text: str) -> str:
    return escape(safe(text))


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
