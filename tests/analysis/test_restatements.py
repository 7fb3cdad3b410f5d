import pytest

from ctxsim import Project
from ctxsim.analysis.restatements import listing_copies, shared_footers

NAMES = ("deploy", "review", "release", "triage", "audit")
FOOTER = "*Part of the handbook of the shop, which the platform team keeps up to date.*"


def start(**files):
    skills = {f".claude/skills/{name}/SKILL.md": f"---\ndescription: Does a {name}.\n---\nSteps.\n" for name in NAMES}
    return Project.from_files(skills | files).start().context.items


def table(*names):
    return "| skill | does |\n| --- | --- |\n" + "".join(f"| `/{name} [x]` | a {name} |\n" for name in names)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_table_of_listed_skills_is_a_copy(ending):
    [(kind, found)] = listing_copies(f"# Skills\n\n{table(*NAMES, 'other')}\nMore.\n".replace("\n", ending), start())
    assert (kind, found.rows, found.copies[0].header, len(found.copies)) == (
        "skill_listing",
        range(2, 10),
        range(2, 4),
        5,
    )
    assert [entry.cells[0] for entry in found.others] == ["`/other [x]`"]


def test_a_list_is_a_copy_except_where_it_gives_an_order():
    items = "".join(f"- **{name}**: does a\n  {name}\n" for name in NAMES[:4])
    [(_, found)] = listing_copies(f"{items}- `/audit` - never run it on a Friday\n", start())
    assert [entry.rows for entry in found.copies] == [range(row, row + 2) for row in (0, 2, 4, 6)]
    assert [entry.rows for entry in found.others] == [range(8, 9)]


@pytest.mark.parametrize(
    "text",
    [
        table(*NAMES[:3]),
        table(*NAMES[:4], NAMES[0]),
        table(*NAMES[:4], "a", "b", "c"),
        f"```\n{table(*NAMES)}```\n",
        "".join(f"- {name} the change before lunch\n" for name in NAMES),
        "".join(f"{number}. `/{name}`\n" for number, name in enumerate(NAMES, 1)),
    ],
    ids=["too short", "arguments", "mostly other things", "code", "verbs", "steps in an order"],
)
def test_other_tables_are_no_copy(text):
    assert list(listing_copies(text, start())) == []


def test_a_footer_is_found_with_its_divider():
    [found] = shared_footers({name: f"# {name}\n\nOwn text.\n\n---\n\n{FOOTER}\n" for name in NAMES})
    assert (found.text, found.places) == (FOOTER, dict.fromkeys(NAMES, range(3, 7)))


def test_a_footer_takes_its_heading_along():
    [found] = shared_footers({name: f"# {name}\n\nAbout {name}.\n\n## Help\n\n- {FOOTER}\n" for name in NAMES})
    assert found.text == f"## Help\n\n- {FOOTER}"


@pytest.mark.parametrize("text", ["# {0}\n\n## For {0}\n\n- " + FOOTER, "# {0}\n\nAbout {0}.\n\nDone.\n", FOOTER])
def test_other_endings_are_no_footer(text):
    assert shared_footers({name: text.format(name) for name in NAMES}) == []
