"""Fuzz the reading of instruction files. Needs `pip install atheris`.

    python benchmarks/fuzz_text.py -max_total_time=60 -max_len=200 -timeout=10

Run it from the repository's root. A failing input is saved there as `crash-*`; pass that file to run it again.
"""

import sys
from contextlib import suppress
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["ctxsim.text", "markdown_it"]):
    from ctxsim.engine.tables.clients import CLIENTS
    from ctxsim.errors import CtxsimError
    from tests.support import documents


def check(data: bytes) -> None:
    # Random bytes seldom spell Markdown, so each byte picks a piece of it.
    raw = "".join(documents.PIECES[byte % len(documents.PIECES)] for byte in data)
    with suppress(CtxsimError):
        documents.check_short_cut(raw)
        for client in (CLIENTS[0], CLIENTS[-1]):
            documents.check_document(raw, client)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
