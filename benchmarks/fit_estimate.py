"""Fit the weights of the `estimate` counter to the `claude` counter, and measure it on other repositories.

Needs Python 3.12 and `pip install -e ".[exact]" scipy`. docs/contributing.md names the repositories.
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
    parser = argparse.ArgumentParser(description=__doc__)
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
