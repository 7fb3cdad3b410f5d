"""A 200 MB transcript replays in under 150 MB of memory. `pytest benchmarks/test_replay.py -s` prints the figures."""

import random
import re
import subprocess
import sys

import pytest

from tests.transcripts.writer import Log

SIZE, MOST_MEMORY = 200_000_000, 150_000_000
PACKAGES, RULES = 40, 20

# The peak that getrusage gives starts at that of the parent process.
_MEASURED = """
import sys, time
from ctxsim.cli.main import main
status = main(sys.argv[1:])
print(open("/proc/self/status").read(), time.process_time(), file=sys.stderr)
sys.exit(status)
"""


def project_files():
    files = {"CLAUDE.md": "Run the tests before a commit.\n" * 60}
    files |= {f"p{number}/CLAUDE.md": f"Package {number} keeps its own rules.\n" * 20 for number in range(PACKAGES)}
    return files | {f".claude/rules/r{number}.md": f"---\npaths: q{number}/**\n---\nRule.\n" for number in range(RULES)}


def write_log(path, files, lines_of_text, calls_per_compaction):
    """Reads, edits and commands in turn. No two texts are the same, and no file that is read is on the disk."""
    chance, loaded, calls = random.Random(0), set(), 0
    with Log(path) as log:
        log.model, log.billed = "claude-opus-5", 50_000
        log.prompt()
        log.startup({"CLAUDE.md": files["CLAUDE.md"]})
        while log.file.tell() < SIZE:
            package = f"p{chance.randrange(PACKAGES)}"
            source, nested = f"{package}/file{chance.randrange(100)}.ts", f"{package}/CLAUDE.md"
            text = "".join(f"export const value{calls} = compute({line});\n" for line in range(lines_of_text))
            log.read(source, text)
            if nested not in loaded:
                loaded.add(nested)
                log.load(nested, files[nested])
            log.edit(source, text, "compute(0)", "compute(-1)")
            log.call("Bash", {"command": "npm test"}, text, {"stdout": text})
            log.reply()
            log.prompt(f"Now the next one, {calls}.")
            calls += 3
            if calls_per_compaction and not calls % calls_per_compaction:
                loaded.clear()
                log.compact()
                log.startup({"CLAUDE.md": files["CLAUDE.md"]})
    return calls


@pytest.mark.skipif(sys.platform != "linux", reason="the peak is read from /proc")
@pytest.mark.parametrize(
    ("lines_of_text", "calls_per_compaction"), [(250, 150), (20_000, 0)], ids=["usual", "huge-results-no-compaction"]
)
def test_memory(tmp_path, lines_of_text, calls_per_compaction):
    files, transcript = project_files(), tmp_path / "session.jsonl"
    for name, text in files.items():
        (tmp_path / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "project" / name).write_text(text)
    calls = write_log(transcript, files, lines_of_text, calls_per_compaction)
    command = [sys.executable, "-c", _MEASURED, "replay", transcript, "-C", tmp_path / "project", "--project-only"]
    try:
        for flags in ([], ["--json"], ["--save", tmp_path / "saved.yaml"]):
            done = subprocess.run([*command, *flags], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
            assert done.returncode == 0, done.stderr
            peak = int(re.search(r"VmHWM:\s*(\d+) kB", done.stderr)[1]) * 1024
            seconds = float(done.stderr.split()[-1])
            print(f"\n{calls:,} calls {flags[:1]}: {peak / 1e6:.0f} MB, {seconds:.1f} s of processor time", end="")
            assert peak < MOST_MEMORY
    finally:
        transcript.unlink()
