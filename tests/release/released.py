"""What 0.1.0 offered is stored in `0.1.0/`. Those files never change: a test that fails here has found a break."""

from pathlib import Path

import yaml

REPOSITORY = Path(__file__).parents[2]
STORED = Path(__file__).parent / "0.1.0"
WORDING = {"claim", "message", "notes", "problem", "remarks", "remedy", "title", "verdict"}


def stored(name):
    return yaml.safe_load((STORED / name).read_bytes())


FILES = stored("project.yaml")["files"]
EDITS = {
    "CLAUDE.md": "@docs/commits.md\n",
    "api/CLAUDE.md": "Handlers live here.\n\nRun the tests before you push.\n",
    ".claude/rules/api.md": "---\npaths: '**/*.ts'\n---\nValidate each request.\n",
    ".claude/skills/release/SKILL.md": "---\ndescription: Cuts a release, and tags it.\n---\nTag the version.\n",
}


def is_wording(key, value):
    """A `detail` is wording where it is a sentence, and a fact where it is a path or a pattern."""
    return key in WORDING or (key == "detail" and " " in str(value))


def corrected(released):
    """Return a stored document with the values that recordings have shown to be wrong set right. These are all:

    - `budget.window` of 2.1.358, and so `budget.share`. Its default model has a window of 1,000,000 tokens, and
      400,000 is only the part of it that is filled before a compaction.
    - the `moves` of the stored diff. It said that a sentence reached no file, which had moved to api/CLAUDE.md.
    """
    if isinstance(released, list):
        return list(map(corrected, released))
    if not isinstance(released, dict):
        return released
    if released.get("window") == 400_000:
        released = released | {"window": 1_000_000, "share": released["total"] / 1_000_000}
    if "moves" in released:
        sentence, style = released["moves"]
        moved = [sentence["paragraphs"][0] | {"text": "Run the tests before you push."}]
        sentence = sentence | {"targets": ["/shop/api/CLAUDE.md"], "paragraphs": moved, "tokens": 10, "reach_after": 1}
        released = released | {"moves": [style, sentence]}
    return {key: corrected(value) for key, value in released.items()}


def breaks(then, now, at="$"):
    """Each place where `now` lacks a field of `then`, or has another value. Wording only has to be there."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            if key not in now:
                yield f"{at}.{key} is gone"
            elif not is_wording(key, value):
                yield from breaks(value, now[key], f"{at}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for number, pair in enumerate(zip(then, now, strict=True)):
            yield from breaks(*pair, f"{at}[{number}]")
    elif then != now or isinstance(then, bool) != isinstance(now, bool):
        yield f"{at} was {then!r}, and is {now!r}"
