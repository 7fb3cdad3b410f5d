"""Fit the weights of the `estimate` counter to the `claude` counter, and measure it on other repositories.

Clone the GitHub repositories below at these commits. Then, on Python 3.12:

    pip install -e ".[exact]" scipy
    python benchmarks/fit_estimate.py fit FITTED_REPOSITORY...        # prints the weights for ctxsim/tokens/estimate.py
    python benchmarks/fit_estimate.py measure MEASURED_REPOSITORY...  # prints the table of docs/tokens.md

It takes up to 80 files of each kind from a repository, and up to 80 more that are instruction files (CLAUDE.md,
AGENTS.md, SKILL.md, Markdown under .claude/). It leaves out files under 500 bytes, and keeps the first 8,000 characters
of the rest. A file's kind comes from its extension and its letters: tables are CSV, TSV, and Markdown that is mostly
table rows. The fit minimises the relative error with no weight below zero, over 2,615 files.

For the 4.6 tokenizer, add `--tokenizer 4.6 --files 40 --numbered` to both commands. The last flag adds a copy of every
fourth file of code or English, with line numbers. That fit has 1,104 texts, and leaves out everything-claude-code and
vega-datasets. It is measured on claude-howto, claude-code-docs, biome and eventum.

Translations of one work stay on one side. The texts belong to their authors, and none is copied into ctxsim.

    fitted on                                    measured on
    vuejs-translations/docs-zh-cn    c2715ff75b  KaiserY/trpl-zh-cn         49df980589
    vuejs-translations/docs-ja       c627102bfa  rust-lang-ja/book-ja       822ffbb7b5
    vuejs-translations/docs-ko       6e646acb56  rust-kr/doc.rust-kr.org    1d07d28a63
    vuejs-translations/docs-ru       ed53a951b6  rust-lang-ru/book          efa545aa94
    vuejs-translations/docs-uk       28b6af923a  fastapi/fastapi            c3f316b7e8
    affaan-m/everything-claude-code  c40b6c0cf5  luongnv89/claude-howto     15c8ce7f33
    github/opensource.guide          ebc9678e39  ericbuess/claude-code-docs ec68a5b2d3
    getsentry/sentry-javascript      f7a6cc0c22  biomejs/biome              18883b7daf
    TEAMSchools/teamster             0cdc7eefe7  eventum-generator/eventum  4458b048ff
    vega/vega-datasets               cad85578e2  mwaskom/seaborn-data       71e2436a09
    jlevy/the-art-of-command-line    6b50745d2e
    TheAlgorithms/Go                 5ba447ec5f
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from scipy.optimize import nnls
from token_corpus import FILES_PER_KIND, INSTRUCTIONS, Sample, numbered, sample

from ctxsim.tokens.estimate import DEFAULT_TOKENIZER, WEIGHTS, estimate, features

KEPT = ("X", "V", "E")
"""Classes too rare in the corpus to be fitted. They keep their weights, which are set from short samples."""
IMPORTANCE = {"English": 3.0, "other Latin": 0.15, "other scripts": 0.15}
"""Of a kind as a whole, however many files it has. The rest have 1."""
ROUNDS = 8
SMALL_ERROR = 0.04


def fit(samples: list[Sample], tokenizer: str) -> dict[str, int]:
    """The weights, none negative, with the least relative error."""
    weights = WEIGHTS[tokenizer]
    free = [key for key in weights if key not in KEPT]
    shares = [{key: n / each.tokens / 100 for key, n in features(each.text, tokenizer).items()} for each in samples]
    matrix = np.array([[share[key] for key in free] for share in shares])
    target = np.array([1 - sum(share[key] * weights[key] for key in KEPT) for share in shares])
    files = Counter(each.kind for each in samples)
    importance = np.array([IMPORTANCE.get(each.kind, 1) / files[each.kind] for each in samples])
    errors = np.zeros(len(samples))
    for _ in range(ROUNDS):  # reweighted least squares, so that a few odd files do not pull the fit
        scale = np.sqrt(importance / np.maximum(abs(errors), SMALL_ERROR))
        solution, _ = nnls(matrix * scale[:, None], target * scale)
        errors = matrix @ solution - target
    return weights | {key: round(weight) for key, weight in zip(free, solution, strict=True)}


def report(samples: list[Sample], tokenizer: str) -> None:
    """The errors of `estimate` as it is in the source, as a Markdown table."""
    groups: dict[str, list[float]] = defaultdict(list)
    for each in sorted(samples, key=lambda each: each.kind):
        groups[each.kind].append(_error(each, tokenizer))
    groups["all"] = [_error(each, tokenizer) for each in samples]
    groups["instruction files among them"] = [
        _error(each, tokenizer) for each in samples if INSTRUCTIONS.search(each.path)
    ]
    print("| text | files | median error | 95th percentile | worst | bias |\n| --- |" + " ---: |" * 5)
    for name, errors in groups.items():
        if errors:
            figures = " | ".join(f"{figure:.1%}" for figure in np.percentile(np.abs(errors), [50, 95, 100]))
            print(f"| {name} | {len(errors)} | {figures} | {np.median(errors):+.1%} |")


def _error(each: Sample, tokenizer: str) -> float:
    return estimate(each.text, tokenizer) / each.tokens - 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=["fit", "measure"], help="print new weights, or the present weights' errors")
    parser.add_argument("repositories", nargs="+", type=Path, help="git checkouts, read at HEAD")
    parser.add_argument("--tokenizer", choices=list(WEIGHTS), default=DEFAULT_TOKENIZER)
    parser.add_argument("--files", type=int, default=FILES_PER_KIND, help="of each kind, from each repository")
    parser.add_argument("--numbered", action="store_true", help="add copies of some files, with line numbers")
    options = parser.parse_args()
    tokenizer = options.tokenizer
    samples = [each for repository in options.repositories for each in sample(repository, tokenizer, options.files)]
    samples += numbered(samples, tokenizer) if options.numbered else []
    if options.action == "fit":
        print(f"{fit(samples, tokenizer)}  # from {len(samples)} files")
    else:
        report(samples, tokenizer)


if __name__ == "__main__":
    main()
