"""Print the table of speed targets for both trees. `make bench-table` runs only this, in about a minute.

Each figure is the median time of a whole process. The commands take turns, so a busy moment slows all of them.
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks import processes, trees


class Target(NamedTuple):
    command: str
    against: str
    must_reach: float
    aim: float


TARGETS = (
    Target("ctxsim", "python -c pass", 9, 6),
    Target("ctxsim --json", "python -c pass", 10, 7),
    Target("ctxsim check", "rules-doctor", 1.0, 0.7),
    Target("ctxsim trim", "ctxsim check", 3, 2),
    Target("ctxsim map", "agnix", 1.5, 1.0),
)


def measure(tree: Path, scratch: Path, rounds: int) -> dict[str, float]:
    """Return the median seconds of each command in `TARGETS`. A first round, which fills the caches, does not count."""
    times: dict[str, list[float]] = {name: [] for target in TARGETS for name in (target.command, target.against)}
    for _ in range(1 + rounds):
        for name, seconds in times.items():
            began = time.perf_counter()
            status = processes.run(_words(name), tree, scratch / "home", scratch / "bytecode")
            seconds.append(time.perf_counter() - began)
            # A peer exits with 1 when it has findings.
            if status not in ((0, 1) if name in processes.PEER_NAMES else (0,)):
                sys.exit(f"`{name}` failed with status {status} in {tree}.")
    return {name: statistics.median(seconds[1:]) for name, seconds in times.items()}


def table(name: str, seconds: dict[str, float]) -> str:
    rows = [
        f"| with `--project-only`, on the {name} tree | times | measured | must reach | aim | reached |",
        "| --- | --- | --- | --- | --- | --- |",
    ]
    for command, against, must_reach, aim in TARGETS:
        ratio = seconds[command] / seconds[against]
        reached = "the aim" if ratio <= aim else "yes" if ratio <= must_reach else "**no**"
        times = f"{seconds[command] * 1000:,.0f} ms, {seconds[against] * 1000:,.0f} ms"
        rows.append(f"| `{command}` against `{against}` | {times} | {ratio:.2f} | {must_reach} | {aim} | {reached} |")
    return "\n".join(rows)


def _words(name: str) -> list[str | Path]:
    program, *arguments = name.split()
    if program == "ctxsim":
        return [processes.CTXSIM, *arguments, "--project-only"]
    return [sys.executable, *arguments] if program == "python" else processes.peer(program)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7, help="how often each command runs (default: 7)")
    parser.add_argument("--trees", type=Path, metavar="FOLDER", help="keep the trees here, and use them again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        (scratch / "home").mkdir()
        for name in ("standard", "wide"):
            tree = (options.trees or scratch) / name
            if not tree.exists():
                trees.write(tree, name)
            print(f"\n{table(name, measure(tree, scratch, options.rounds))}", flush=True)


if __name__ == "__main__":
    main()
