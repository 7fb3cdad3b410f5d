"""Fuzz frontmatter, rule patterns and exclude globs.

    pip install atheris
    python benchmarks/fuzz_patterns.py -max_total_time=300 -timeout=10 -max_len=300

An input is a byte that picks the target, then UTF-8 text. Only `CtxsimError` may be raised, no warning may be given,
and each fast path must equal the slow one.
"""

import sys
import warnings
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["ctxsim"]):
    from ctxsim.engine.tables.clients import CLIENTS
    from ctxsim.errors import CtxsimError
    from ctxsim.text.patterns import globs
    from ctxsim.text.patterns.pattern_index import PatternIndex
    from ctxsim.text.patterns.pattern_set import conditions
    from ctxsim.text.yaml import frontmatter, yaml_plain, yaml_repair, yaml_values  # noqa: F401

PATHS = ["a", "a/a", "a/b/a.ts", "B/é😀", "[a]/(b)"]


def read_frontmatter(text: str) -> None:
    if plain := yaml_plain.load(text):
        assert plain == yaml_values.load(text, closing_bracket_needs_indent=True)
    for client in (CLIENTS[0], CLIENTS[-1]):
        conditions(frontmatter.parse(f"---\n{text}\n---\n", client.yaml), client.patterns)


def read_paths_key(text: str) -> None:
    read_frontmatter(f"paths: {text}")


def match_patterns(text: str) -> None:
    path, *lines = text.replace("\0", "").split("\n")
    parsed = frontmatter.Frontmatter("valid", {"paths": lines})
    sets = [found for client in (CLIENTS[0], CLIENTS[-1]) if (found := conditions(parsed, client.patterns))]
    index = PatternIndex(sets)
    for each in (path, *PATHS):
        assert list(index.matching(each)) == [number for number, found in enumerate(sets) if found.match(each)]


def match_glob(text: str) -> None:
    for path in PATHS:
        globs.matches(text, f"/{path}")


TARGETS = [read_frontmatter, read_paths_key, match_patterns, match_glob]


def fuzz(data: bytes) -> None:
    if data:
        with suppress(CtxsimError):
            TARGETS[data[0] % len(TARGETS)](data[1:].decode(errors="replace"))


if __name__ == "__main__":
    warnings.simplefilter("error")
    atheris.Setup(sys.argv, fuzz)
    atheris.Fuzz()
