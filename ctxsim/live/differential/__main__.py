"""Compare the simulation with real clients on random cases (docs/accuracy.md): python -m ctxsim.live.differential"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ctxsim.engine.tables.clients import CLIENTS
from ctxsim.errors import CtxsimError
from ctxsim.live import builds, case
from ctxsim.live.differential import runner
from ctxsim.live.differential.generator import generate
from ctxsim.live.differential.shrink import CaseFile, shrink
from ctxsim.live.print_client import ClientError

_REPRODUCED, _DIFFERENT, _NOT_RECORDED = "reproduced", "different", "not recorded"


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    try:
        return _run(options)
    except (CtxsimError, OSError) as error:
        print(f"differential: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    about = "Compare the simulation with real clients on random cases."
    parser = argparse.ArgumentParser("python -m ctxsim.live.differential", description=about)
    parser.add_argument("seeds", metavar="SEEDS", nargs="+", type=_seeds, help="a seed, or a range such as 1-300")
    parser.add_argument("--client", metavar="VERSION", action="append", help="may repeat (default: oldest and newest)")
    parser.add_argument("--cache", metavar="DIR", type=Path, help="keep recordings here, and use them again")
    parser.add_argument(
        "--save", metavar="DIR", type=Path, help="write each case that differs to DIR/SEED-VERSION.json"
    )
    parser.add_argument("--shrink", action="store_true", help="cut such a case down first; this takes minutes")
    parser.add_argument("--jobs", metavar="N", type=int, default=1, help="clients that run at once (default: 1)")
    return parser


def _seeds(word: str) -> range:
    found = re.fullmatch("([0-9]{1,18})(?:-([0-9]{1,18}))?", word)
    seeds = range(int(found[1]), int(found[2] or found[1]) + 1) if found else None
    if not seeds:
        raise argparse.ArgumentTypeError(f"{word!r} is neither a seed nor a range such as 1-300")
    return seeds


def _run(options: argparse.Namespace) -> int:
    if options.shrink and not options.save:
        raise CtxsimError("--shrink needs --save, to say where the shrunk cases go.")
    versions = list(dict.fromkeys(options.client or (CLIENTS[0].version, CLIENTS[-1].version)))
    for version in versions:
        builds.number(version)
    seeds = dict.fromkeys(seed for given in options.seeds for seed in given)
    trials = [(seed, version) for seed in seeds for version in versions]
    outcomes = Counter[str]()
    pool = ThreadPoolExecutor(max(1, options.jobs))
    try:
        results = pool.map(lambda trial: _try(trial[0], trial[1], options), trials)
        for (seed, version), (outcome, detail) in zip(trials, results, strict=True):
            outcomes[outcome] += 1
            if outcome != _REPRODUCED:
                print(f"seed {seed} on {version}, {outcome}: {detail}", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    reproduced, lost = outcomes[_REPRODUCED], outcomes[_NOT_RECORDED]
    rest = f"; {lost} not recorded" if lost else ""
    print(f"{reproduced} of {len(trials) - lost} recordings reproduced{rest}.")
    return 0 if reproduced == len(trials) else 1


def _try(seed: int, version: str, options: argparse.Namespace) -> tuple[str, str]:
    recordings, written = runner.Recordings(options.cache), generate(seed)

    def differs(trial: CaseFile) -> str | None:
        return runner.difference(trial, version, recordings.of(trial, version))

    def still_fails(trial: CaseFile) -> bool:
        try:
            return differs(trial) is not None
        except CtxsimError:  # what is left is no case, or Claude Code does not start on it
            return False

    try:
        difference = differs(written)
    except ClientError as error:
        return _NOT_RECORDED, str(error)
    if difference is None:
        return _REPRODUCED, ""
    if options.save:
        written = shrink(written, still_fails) if options.shrink else written
        recorded = [{"clients": [version], "steps": recordings.of(written, version)}]
        text = case.dumps(written | {"recorded": recorded}) + "\n"
        options.save.mkdir(parents=True, exist_ok=True)
        (options.save / f"{seed}-{version}.json").write_bytes(text.encode(errors="backslashreplace"))
    return _DIFFERENT, difference


if __name__ == "__main__":
    sys.exit(main())
