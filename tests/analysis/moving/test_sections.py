"""Tokens by heading."""

import pytest

from ctxsim import Project
from tests.support.trees import lay_out

TEXT = """---
title: "# Not a heading"
---
Read this first.

# Shop

```sh
# not a heading
```

<!--
## Hidden
-->

## Style ##

@docs/style.md

> # quoted

Money
-----

Cents only.

#### Deep
Text.
# Last"""
FILES = {"CLAUDE.md": TEXT, "docs/style.md": "Short lines.\n\n@more.md", "docs/more.md": "Short names."}


@pytest.mark.parametrize("saved", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n")], ids=["clean", "BOM and CRLF"])
def test_a_section_runs_to_the_next_heading_of_its_level(saved):
    sections = Project.from_files({"CLAUDE.md": saved}).start().sections()
    assert [(each.line, each.last_line, each.level, each.heading) for each in sections] == [
        (1, 5, 0, ""),
        (6, 28, 1, "Shop"),
        (16, 21, 2, "Style"),
        (22, 28, 2, "Money"),
        (27, 28, 4, "Deep"),
        (29, 29, 1, "Last"),
    ]


def test_a_section_counts_what_the_model_gets_and_what_it_imports():
    session = Project.from_files(FILES).start()
    sections = {each.heading: each for each in session.sections()}
    alone = Project.from_files({"CLAUDE.md": "Money\n-----\n\nCents only.\n\n#### Deep\nText."}).start()
    imported = sum(item.tokens for item in session.context.instructions[1:])
    assert sections["Money"].tokens == alone.context.tokens
    assert [sections[name].imported_tokens for name in ("Shop", "Style", "Money")] == [imported, imported, 0]


def test_the_command_lists_them_and_adds_those_of_a_read(cli, tmp_path):
    lay_out(tmp_path, FILES | {"api/CLAUDE.md": "# API\n\nHandlers.", "api/a.ts": ""})
    shown = cli("show", "--sections", "-C", tmp_path).out
    assert 'The largest section is "Style" at CLAUDE.md:16' in " ".join(shown.split())
    assert "  27        Deep " in shown
    assert "API" not in shown
    last = cli("api/a.ts", "--sections", "--json", "-C", tmp_path).json["sections"][-1]
    assert (last["path"], last["line"], last["heading"]) == (f"{tmp_path}/api/CLAUDE.md", 1, "API")
    assert "cannot both be given" in cli("--sections", "--text", "-C", tmp_path).err
