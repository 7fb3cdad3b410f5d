"""How much of a real conversation's growth `replay` leaves unexplained. It prints figures only, and no text."""

import argparse
from pathlib import Path
from statistics import median

from ctxsim import CtxsimError, Project


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="it is searched for .jsonl files")
    accounts = []
    for path in sorted(parser.parse_args().folder.rglob("*.jsonl")):
        try:
            accounts.append(Project.from_files({}).replay(path).account)
        except CtxsimError as error:
            print(error)
    shares = [abs(one.unexplained) / (one.billed - one.first) for one in accounts if one.billed > one.first]
    print(f"{len(accounts)} transcripts, {len(shares)} of which grow.")
    print(f"Unexplained: {median(shares):.1%} of the growth at the median, and at most {max(shares):.1%}.")


if __name__ == "__main__":
    main()
