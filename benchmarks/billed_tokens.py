"""Compare a counter with what the API billed, on Claude Code transcripts. It prints figures only, and no text.

The input of a request is that of the one before, the reply to it, and what came since. So where only one large tool
result came since, the growth less the reply is what the API billed for that result. docs/tokens.md has the figures.

- A pair is two requests in a row to one model, with only a reply and one tool result of over 8,000 characters between
  them. A pair that several transcripts repeat counts once.
- The bill for the result is the growth of the input, cached or not, less the reply's output tokens.
- Older logs often give too few output tokens: under one for 6 characters. Then the reply's text is counted instead, and
  the pair is kept only if the reply is at most 5% as long as the result. The frame of the call stays in the bill, so
  these pairs read a little low.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

from ctxsim.analysis.workloads import percentile
from ctxsim.tokens import counter
from ctxsim.transcripts import records

LEAST_CHARACTERS = 8000
MOST_CHARACTERS_PER_TOKEN = 6
"""Older logs often have the output tokens of a reply's first moments. Such a figure is too small for its text."""
SHORT_REPLY = 0.05
"""As a share of the result's length. Without its output tokens, a reply is counted, and so must matter little."""
INPUT_FIELDS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
OLDER_TOKENIZER = re.compile(r"claude-(3|[a-z]+-4(-[0-6])?(-[0-9]{8})?$)")


@dataclass
class Request:
    id: str
    model: str
    input: int
    output: int = 0
    reply: str = ""
    results: list[str] = field(default_factory=list)
    """As they were sent, so the result of a Read has its line numbers."""
    is_followed_by_more: bool = False
    """Whether anything but the text of tool results came before the next request."""

    @property
    def tokenizer(self) -> str:
        return "4.6" if OLDER_TOKENIZER.match(self.model) else "4.7"

    @property
    def has_whole_output(self) -> bool:
        return self.output * MOST_CHARACTERS_PER_TOKEN >= len(self.reply)


def requests(transcript: Path) -> Iterator[Request]:
    """Yield each request of the main conversation. The records of one reply repeat its id."""
    latest: Request | None = None
    for record in records.read(str(transcript), Counter()):
        kind, message = record.get("type"), record.get("message") or {}
        if record.get("isSidechain"):
            continue
        if kind == "assistant" and (usage := message.get("usage")) and message["model"] != "<synthetic>":
            if latest is None or latest.id != message["id"]:
                yield from [latest] if latest else ()
                latest = Request(message["id"], message["model"], sum(usage.get(name) or 0 for name in INPUT_FIELDS))
            latest.output = max(latest.output, usage.get("output_tokens") or 0)
            latest.reply += "".join(map(_written, message["content"]))
        elif latest and kind == "user" and (results := _results(message.get("content"))):
            latest.results += results
        elif latest and (kind in ("user", "assistant", "attachment") or "boundary" in record.get("subtype", "")):
            latest.is_followed_by_more = True
    yield from [latest] if latest else ()


def _written(block: dict[str, Any]) -> str:
    if block["type"] == "tool_use":
        return json.dumps(block["input"], ensure_ascii=False)
    return block.get("text") or block.get("thinking") or ""


def _results(content: Any) -> list[str]:
    """Return the text of each tool result, or nothing if the message has anything else, such as an image."""
    if not isinstance(content, list) or any(block["type"] != "tool_result" for block in content):
        return []
    bodies = [block.get("content") or "" for block in content]
    if any(part["type"] != "text" for body in bodies if isinstance(body, list) for part in body):
        return []
    return [body if isinstance(body, str) else "".join(part["text"] for part in body) for body in bodies]


def ratio(earlier: Request, later: Request, counter_name: str) -> float | None:
    """Return the count of the result between two requests, over what was billed for it, if the pair can tell."""
    if earlier.is_followed_by_more or earlier.model != later.model or len(earlier.results) != 1:
        return None
    result, count = earlier.results[0], counter(counter_name, earlier.tokenizer, True).count
    if len(result) <= LEAST_CHARACTERS:
        return None
    if not earlier.has_whole_output and len(earlier.reply) > SHORT_REPLY * len(result):
        return None
    billed = later.input - earlier.input - (earlier.output if earlier.has_whole_output else count(earlier.reply))
    return count(result) / billed if billed > 0 else None


def _row(name: str, ratios: list[float]) -> str:
    low, high = (percentile([round(1000 * each) for each in ratios], share) / 1000 for share in (10, 90))
    error = median(abs(each - 1) for each in ratios)
    return f"| {name} | {len(ratios)} | {median(ratios):.3f} | {low:.2f} to {high:.2f} | {error:.1%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, help="each is searched for .jsonl files")
    parser.add_argument("--counter", default="estimate", help="estimate (default) or claude")
    options = parser.parse_args()
    found: dict[str, tuple[str, str, float]] = {}  # by request, since copies and forks repeat requests
    for transcript in sorted(path for folder in options.folders for path in folder.rglob("*.jsonl")):
        for earlier, later in pairwise(requests(transcript)):
            if later.id not in found and (share := ratio(earlier, later, options.counter)):
                found[later.id] = earlier.tokenizer, earlier.model, share
    groups: dict[tuple[str, str], list[float]] = defaultdict(list)
    for tokenizer, model, share in found.values():
        groups[tokenizer, ""].append(share)
        groups[tokenizer, model].append(share)
    print("| tokenizer, model | pairs | count / billed, median | 10th to 90th percentile | median error |")
    print("| --- |" + " ---: |" * 4)
    for (tokenizer, model), ratios in sorted(groups.items()):
        print(_row(model or f"**{tokenizer}**", ratios))


if __name__ == "__main__":
    main()
