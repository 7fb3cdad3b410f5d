"""How much of a real conversation's growth `replay` leaves unexplained. It prints figures only, and no text."""

import argparse
from pathlib import Path
from statistics import median

from ctxsim import Project


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="it is searched for .jsonl files")
    transcripts = sorted(parser.parse_args().folder.rglob("*.jsonl"))
    accounts = (Project.from_files({}).replay(transcript).account for transcript in transcripts)
    shares = [abs(one.unexplained) / (one.billed - one.first) for one in accounts if one.billed > one.first]
    print(f"{len(transcripts)} transcripts, {len(shares)} of which grow.")
    print(f"Unexplained: {median(shares):.1%} of the growth at the median, and at most {max(shares):.1%}.")


if __name__ == "__main__":
    main()
