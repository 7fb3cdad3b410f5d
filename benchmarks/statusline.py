"""Print the time of `ctxsim statusline` on logs of 50 MB, against a bare Python start.

Run it as `python -m benchmarks.statusline`. Each figure is a whole process's median CPU time. The cases take turns.
"""

import json
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.processes import CTXSIM
from tests.transcripts.writer import Log

SIZE, ROUNDS, MOST = 50_000_000, 11, 6
BARE = "python -c pass"


def spent() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def add_turn(log: Log, number: int) -> None:
    log.prompt(f"Now the next one, {number}.")
    log.read(f"p{number % 40}/file.ts", "".join(f"export const value{number} = f({line});\n" for line in range(250)))
    log.attach("hook_success", hookEvent="PostToolUse", content="")
    if number % 5 == 0:
        log.load(f"p{number % 40}/CLAUDE.md", "This package keeps its own rules.\n" * 20)
    log.record("assistant", message={"content": [], "usage": {"input_tokens": 20_000 + number}})
    log.file.flush()


def measure(scratch: Path, turns_per_compaction: int) -> dict[str, float]:
    env = {"HOME": str(scratch), "PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}
    cache, times = scratch / ".cache/ctxsim/statusline", defaultdict(list)
    with Log(scratch / "session.jsonl", cwd=str(scratch)) as log:
        given = {"transcript_path": str(log.path), "cwd": log.cwd, "version": "2.1.358", "model": {"id": "sonnet"}}

        def run(case: str) -> None:
            command = [sys.executable, "-c", "pass"] if case == BARE else [CTXSIM, "statusline", "--project-only"]
            began = spent()
            done = subprocess.run(command, input=json.dumps(given).encode(), env=env, capture_output=True, check=True)
            times[case].append(spent() - began)
            if case != BARE and b"tokens in context \xc2\xb7 next compaction in" not in done.stdout:
                sys.exit(f"The status line is wrong: {done.stdout!r}")

        turn = 0
        while log.file.tell() < SIZE:
            if turn and turns_per_compaction and turn % turns_per_compaction == 0:
                log.compact()
            if turn % (turns_per_compaction or SIZE) == 0:
                log.startup({"CLAUDE.md": "Run the tests.\n"})
            add_turn(log, turn := turn + 1)
        for _ in range(1 + ROUNDS):
            shutil.rmtree(cache, ignore_errors=True)
            run("nothing cached, so the engine is imported")
            for file in cache.glob("log-*"):
                file.unlink()
            run("the first call on this log")
            add_turn(log, turn := turn + 1)
            run("a usual call, after one more turn")
            run(BARE)
    return {case: statistics.median(seconds[1:]) for case, seconds in times.items()}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for title, turns in (("a compaction every 50 turns", 50), ("no compaction", 0)):
            seconds = measure(Path(scratch), turns)
            print(f"50 MB, {title} (target: {MOST} times)")
            for case, taken in seconds.items():
                print(f"  {case:<44} {taken * 1000:5.0f} ms {taken / seconds[BARE]:5.1f} times")


if __name__ == "__main__":
    main()
