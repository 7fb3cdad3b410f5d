"""Transcripts whose replies say what the API billed."""

from tests.transcripts.writer import Log

SECRET = "quokka"
ODD_MODEL = "</script><img src=x onerror=alert(1)>$title\u202e"


def billed_reply(log, tokens, *, is_missed=False, model="claude-opus-5", **fields):
    usage = {"cache_creation_input_tokens" if is_missed else "cache_read_input_tokens": tokens, "output_tokens": 500}
    content = [{"type": "text", "text": f"A {SECRET} replies."}]
    log.record("assistant", message={"model": model, "usage": usage, "content": content}, **fields)


def six_requests(path):
    """Request 3 misses the cache, 5 follows a compaction, and 6 is billed less than is counted."""
    with Log(path) as log:
        log.prompt(f"Feed the {SECRET}.")
        billed_reply(log, 40_000)
        log.load(f"{SECRET}/CLAUDE.md", f"Never wake a {SECRET}.")
        billed_reply(log, 50_000)
        billed_reply(log, 60_000, is_missed=True, timestamp="2026-01-02T09:00:00+02:00")
        billed_reply(log, 80_000, model=ODD_MODEL, timestamp=SECRET)
        log.compact()
        billed_reply(log, 45_000)
        log.prompt(f"{SECRET} " * 10_000)
        billed_reply(log, 2_000)
    return path
