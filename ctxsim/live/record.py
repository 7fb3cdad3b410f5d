"""Record real clients (docs/contributing.md): python -m ctxsim.live.record"""

import argparse
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ctxsim.engine.events import AutoCompact
from ctxsim.engine.tables.clients import CLIENTS
from ctxsim.errors import CtxsimError
from ctxsim.live import builds, case, figures, model_limits, overhead_parts, recorder
from ctxsim.live.print_client import ClientError
from ctxsim.live.recorded_steps import RecordedStep, first_difference
from ctxsim.scenarios import syntax
from ctxsim.tokens import counter

Group = dict[str, Any]
"""The `clients` that behave alike, and their `steps`."""


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    try:
        status: int = options.run(options)
    except (CtxsimError, OSError) as error:
        print(f"record: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return status


def with_recording(groups: Sequence[Group], version: str, steps: list[RecordedStep]) -> list[Group]:
    """Return `groups`, with `steps` as what `version` did."""
    by_version = {client: group["steps"] for group in groups for client in group["clients"]} | {version: steps}
    merged: list[Group] = []
    for client in sorted(by_version, key=builds.number):
        if same := next((group for group in merged if group["steps"] == by_version[client]), None):
            same["clients"].append(client)
        else:
            merged.append({"clients": [client], "steps": by_version[client]})
    return merged


def baseline(groups: Sequence[Group], version: str) -> tuple[str, list[RecordedStep]] | None:
    """Return the stored recording to compare `version` with: its own, else the nearest older one, else the oldest."""
    stored = {client: group["steps"] for group in groups for client in group["clients"]}
    known = sorted(stored, key=builds.number)
    older = [client for client in known if builds.number(client) <= builds.number(version)]
    return next(((client, stored[client]) for client in older[-1:] or known[:1]), None)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m ctxsim.live.record", description="Record real clients in a sandbox.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    some = commands.add_parser("case", help="record some cases, and print what each client loads")
    some.add_argument("paths", metavar="CASE", nargs="+", type=Path)
    some.add_argument(
        "--client", metavar="VERSION", action="append", help="may repeat (default: the oldest and newest)"
    )
    some.add_argument("--keep", metavar="DIR", type=Path, help="keep raw requests and files in DIR/CASE/VERSION")
    some.set_defaults(run=_record_cases)
    corpus = commands.add_parser("corpus", help="run every case on one client, and list the behaviours that changed")
    corpus.add_argument("version", metavar="VERSION")
    corpus.add_argument("paths", metavar="CASE | DIR", nargs="*", type=Path, default=[Path("tests/cases")])
    corpus.add_argument("--jobs", metavar="N", type=int, default=os.cpu_count(), help="clients that run at once")
    corpus.set_defaults(run=_run_corpus)
    for command in (some, corpus):
        command.add_argument("--write", action="store_true", help="store the recordings in the case files")
    sizes = commands.add_parser("figures", help="measure Claude Code's own wording, and print rows for versions.py")
    sizes.add_argument("versions", metavar="VERSION", nargs="+")
    sizes.add_argument("--counter", metavar="NAME", default="claude", help="(default: claude, which the table uses)")
    sizes.add_argument("--model", metavar="NAME", action="append", help="print its row for models.py; may repeat")
    sizes.set_defaults(run=_measure)
    limits = commands.add_parser("limits", help="ask clients for the limits of models, and store them in FILE")
    limits.add_argument("path", metavar="FILE", type=Path, help="a case with `models`, a list of names")
    limits.add_argument("--client", metavar="VERSION", action="append", help="(default: the oldest and newest)")
    limits.set_defaults(run=_store_limits)
    parts = commands.add_parser("parts", help="measure what settings take from it, for overhead_parts.py")
    parts.add_argument("version", metavar="VERSION")
    parts.add_argument("--counter", metavar="NAME", default="claude", help="(default: claude, which the table uses)")
    parts.set_defaults(run=_measure_parts)
    remove = commands.add_parser("remove", help="delete cached builds")
    remove.add_argument("versions", metavar="VERSION", nargs="+")
    remove.set_defaults(run=_remove)
    return parser


def _record_cases(options: argparse.Namespace) -> int:
    for path in options.paths:
        written = _load(path, to_write=options.write)
        fresh: list[Group] = []
        # The oldest build cannot read its input under wine.
        oldest = () if written.get("platform") == "windows" else (CLIENTS[0].version,)
        for version in options.client or (*oldest, CLIENTS[-1].version):
            builds.number(version)
            keep = options.keep and options.keep / path.stem / version
            if keep and (keep / "requests.json").exists():
                shutil.rmtree(keep)
            steps = recorder.record(written, version, keep=keep)
            fresh = with_recording(fresh, version, steps)
            if options.write:
                _store(path, written, version, steps)
        print(path, *_described(written, fresh), sep="\n")
    return 0


def _run_corpus(options: argparse.Namespace) -> int:
    version = options.version
    found = [file for path in options.paths for file in (sorted(path.rglob("*.json")) if path.is_dir() else [path])]
    cases = {path: _load(path, to_write=options.write) for path in found}
    for written in cases.values():  # before the threads start, so that nothing is installed twice
        recorder.prepared(case.parse(written), version)

    def change(path: Path) -> str | None:
        written = cases[path]
        stored = baseline(written.get("recorded") or (), version)
        try:
            steps = recorder.record(written, version)
        except ClientError as error:
            return str(error)
        if options.write:
            _store(path, written, version, steps)
        if stored is None:
            return "It had no recording."
        difference = first_difference(stored[1], steps)
        return difference and f"Against {stored[0]}: {difference}"

    changed = 0
    with ThreadPoolExecutor(max(1, options.jobs or 1)) as pool:
        for path, difference in zip(cases, pool.map(change, cases), strict=True):
            if difference:
                changed += 1
                print(f"{path}: {cases[path].get('about', '')}\n  {difference}", flush=True)
    print(f"{version}: {changed} of {len(cases)} cases changed.")
    return 1 if changed else 0


def _measure(options: argparse.Namespace) -> int:
    counting = counter(options.counter)
    for version in options.versions:
        usual = figures.measure(version, counting)
        print(figures.table_row(version, usual), flush=True)
        for model in options.model or ():
            print(f'"{model}": Extra{tuple(figures.measure_extra(version, counting, model, usual))},', flush=True)
    return 0


def _store_limits(options: argparse.Namespace) -> int:
    written = syntax.load(options.path.read_bytes(), str(options.path))
    if not (isinstance(written, dict) and isinstance(written.get("models"), list)):
        raise CtxsimError(f"{options.path} needs `models`, a list of names.")
    launch = {key: value for key, value in written.items() if key not in ("models", "reported")}
    for version in options.client or (CLIENTS[0].version, CLIENTS[-1].version):
        written.setdefault("reported", {})[version] = model_limits.measure(launch, version, written["models"])
        options.path.write_text(f"{case.dumps(written)}\n", encoding="utf-8")
    return 0


def _measure_parts(options: argparse.Namespace) -> int:
    print(repr(overhead_parts.measure(options.version, counter(options.counter))))
    return 0


def _remove(options: argparse.Namespace) -> int:
    for version in options.versions:
        builds.remove(version)
    return 0


def _load(path: Path, *, to_write: bool) -> dict[str, Any]:
    if to_write and path.suffix != ".json":
        raise CtxsimError(f"Recordings are stored only in JSON files, and {path} is not one.")
    written = syntax.load(path.read_bytes(), str(path))
    if not isinstance(written, dict):
        raise CtxsimError(f"{path} is not a case: keys such as `files` and `events` are needed.")
    case.parse(written, str(path))
    return written


def _store(path: Path, written: dict[str, Any], version: str, steps: list[RecordedStep]) -> None:
    written["recorded"] = with_recording(written.get("recorded") or (), version, steps)
    # Half of a surrogate pair, which a cut can leave, becomes its JSON escape.
    path.write_bytes(f"{case.dumps(written)}\n".encode(errors="backslashreplace"))


def _described(written: case.WrittenCase, groups: Sequence[Group]) -> Iterator[str]:
    def short(text: str) -> str:
        return text.replace(f"{case.PROJECT}/", "").replace(case.HOME, "~")

    def line(step: RecordedStep) -> str:
        files = [file["path"] + ("!" if file.get("cut") else "") for file in step["files"]]
        return short(" ".join([*files, *(f"[{path}]" for path in step.get("attached", ())), *step.get("marks", ())]))

    turns = (event for event in case.parse(written).events if not isinstance(event, AutoCompact))
    titles = ["start", *(short(str(event)).partition("\n")[0][:60] for event in turns)]
    for group in groups:
        yield f"  {', '.join(group['clients'])}"
        for title, step in zip(titles, group["steps"], strict=True):
            yield f"    {title}: {line(step)}"
            yield from (f"      subagent: {line(inner)}" for inner in step.get("subagent", ()))


if __name__ == "__main__":
    sys.exit(main())
