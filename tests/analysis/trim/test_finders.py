"""What `trim` proposes, and what it leaves alone."""

import json
import re
from pathlib import Path

import pytest

from ctxsim import CtxsimError, Project
from ctxsim.analysis.trim import json_text, run
from ctxsim.analysis.trim.plans import KINDS
from ctxsim.fs.interface import Link
from tests.analysis.trim.support import (
    FOOTER,
    PROJECTS,
    ROOT,
    RULE,
    SKILL_HEADER,
    SKILLS,
    SUMMARY,
    document,
    settings,
    skill_rows,
    skills,
)

TOP = f"{ROOT}/CLAUDE.md"
NAMED_RULE = PROJECTS["summarised"] | {"scripts/release.sh": f"cat {RULE}\n"}


def trim(files, **options):
    return Project.from_files(files, **options).trim()


def changes(files, **options):
    return trim(files, **options).choose().changes


def test_each_kind_has_a_row_in_the_manual():
    manual = (Path(__file__).parents[3] / "docs/trimming.md").read_text("utf-8")
    assert [kind for kind in KINDS if f"| `{kind}` |" not in manual] == []
    assert KINDS.keys() - PROJECTS.keys() == {"unused-skill", "unused-server"}


def test_a_rule_that_nothing_else_names_moves():
    assert changes(PROJECTS["summarised"]) == {
        TOP: f"# Shop\n\n{SUMMARY} Full rule: `.claude/docs/releases.md`\n",
        f"{ROOT}/{RULE}": None,
        f"{ROOT}/.claude/docs/releases.md": document("Releases"),
    }


def test_a_link_to_a_rule_that_moves_is_corrected():
    top = f"{SUMMARY} See [`rules/releases.md`](rules/releases.md).\n"
    text = changes({".claude/CLAUDE.md": top, RULE: document("Releases")})[f"{ROOT}/.claude/CLAUDE.md"]
    assert text == f"{SUMMARY} See [`.claude/docs/releases.md`](docs/releases.md).\n"


@pytest.mark.parametrize(
    "files",
    [NAMED_RULE, PROJECTS["summarised"] | {RULE: f"{document('Releases')}\nSee [the keys](keys.txt).\n"}],
    ids=["a script names it", "it has a relative link"],
)
def test_a_rule_that_cannot_move_is_excluded(files):
    found = changes(files)
    assert found.keys() == {TOP, f"{ROOT}/.claude/settings.json"}
    assert found[TOP].endswith(f"Full rule: `{RULE}`\n")
    assert settings(found) == {"claudeMdExcludes": [f"**/{RULE}"]}
    assert "~/.claude/rules" in trim(files).choose().cautions[0]


@pytest.mark.parametrize(
    "more",
    [
        {f"~/{RULE}": "My own rule.\n"},
        {f"api/{RULE}": "The package's rule.\n"},
        {"api/CLAUDE.md": f"@../{RULE}\n"},
        {".gitignore": ".claude/settings.json\n"},
        {".claude/settings.json": "{oops"},
    ],
    ids=["the user's namesake", "a package's namesake", "a nested importer", "ignored settings", "broken settings"],
)
def test_no_exclusion_where_it_would_do_harm(more):
    assert trim(NAMED_RULE | more) == []


@pytest.mark.parametrize(
    "top",
    [
        f"@{RULE}\n",
        f"Releases: @{RULE}\n",
        f"{SUMMARY} Full rule: `{RULE}` (always loaded).\n",
        f"{SUMMARY} See `{RULE}` § Tags.\n",
        f"Lunch is at noon, coffee costs nothing, and visitors sign their names at reception. See `{RULE}`.\n",
        f"```\n{SUMMARY} Full rule: {RULE}\n```\n",
        f"<!-- {SUMMARY} Full rule: {RULE} -->\nText.\n",
    ],
    ids=["bare", "no summary", "meant to load", "one section", "another subject", "code", "comment"],
)
def test_a_rule_stays_unless_it_is_summarised(top):
    assert trim({"CLAUDE.md": top, RULE: document("Releases")}) == []


@pytest.mark.parametrize(
    ("top", "kinds"),
    [
        (f"Before you tag a version, read `{RULE}`.", ["contents"]),
        (f"- Read `{RULE}` when you tag a version.", ["contents"]),
        (f"Before any change, read `{RULE}`.", []),
        (f"For tags, see `{RULE}`.", []),
    ],
)
def test_a_rule_that_is_to_be_read_for_some_tasks_can_wait(top, kinds):
    assert [found.kind for found in trim({"CLAUDE.md": top, RULE: document("Releases")})] == kinds


def test_a_rule_may_ask_to_be_loaded_always():
    assert trim(PROJECTS["summarised"] | {RULE: f"---\nalwaysApply: true\n---\n{document('Releases')}"}) == []


def test_the_message_counts_the_strict_lines():
    [found] = trim(PROJECTS["summarised"] | {RULE: f"{document('Releases')}\nNever on a Friday.\n\nYou MUST sign.\n"})
    assert "its 2 lines with words such as NEVER or MUST" in found.message


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("See @../docs/a.md.", "See `docs/a.md`."),
        ("For details, see @../docs/a.md#setup today", "For details, see `docs/a.md#setup` today"),
        ("- Type `cat @../docs/a.md ` once", "- Type `cat docs/a.md ` once"),
        ("See @../docs/my\\ b.md", "See `docs/my b.md`"),
        ("\ufeffSee @../docs/a.md\r\n", "\ufeffSee `docs/a.md`\r\n"),
    ],
)
def test_an_import_becomes_a_path_from_the_top(before, after):
    files = {".claude/CLAUDE.md": before, "docs/a.md": document("A"), "docs/my b.md": document("B")}
    assert changes(files) == {f"{ROOT}/.claude/CLAUDE.md": after}


@pytest.mark.parametrize(
    "top",
    [
        "## Style\n\n@a.md\n\n## Tests\n\n@b.md\n\n## Git\n\n@c.md\n",
        "Always follow these:\n\n- Style: @a.md\n- Tests: @b.md\n- Git: @c.md\n",
        "- Style: @a.md\n",
        "## Configuration reference\n\n@a.md\n@b.md\n",
        "See @AGENTS.md for the rest.\n",
        "See @tiny.md\n",
    ],
    ids=["includes", "binding", "one import", "no list", "the main file", "too small"],
)
def test_other_imports_stay(top):
    files = {f"{name}.md": document(name) for name in ("a", "b", "c", "AGENTS")}
    assert trim({"CLAUDE.md": top, "tiny.md": "Be brief.\n", **files}) == []


def test_bare_imports_in_a_reading_list_are_contents():
    files = {f"{name}.md": document(name) for name in "abc"}
    found = trim({"CLAUDE.md": "## Further reading\n\n- @a.md\n- @b.md\n- @c.md\n", **files})
    assert sorted(proposal.id for proposal in found) == ["a", "b", "c"]


def test_a_saving_includes_what_the_file_imports():
    files = {"CLAUDE.md": "See @a.md\n", "a.md": f"{document('A')}\nSee @b.md\n", "b.md": document("B")}
    [found] = trim(files)
    assert found.saves > Project.from_files(files).start().context.tokens - 15


def test_the_index_of_the_rules_gets_a_pointer():
    found = changes(PROJECTS["rule-index"])
    assert found[TOP] == "# Shop\n\n`.claude/rules/README.md` describes the rules in its folder.\n"
    assert settings(found) == {"claudeMdExcludes": ["**/.claude/rules/README.md"]}


def test_a_name_that_leads_elsewhere_or_nowhere_is_no_pointer():
    for more in ({}, {"README.md": "The shop.\n"}):
        assert "describes the rules" in changes(PROJECTS["rule-index"] | {"CLAUDE.md": "See README.md\n", **more})[TOP]
    found = changes(NAMED_RULE | {"CLAUDE.md": f"{SUMMARY} Full rule: `releases.md`\n"})
    assert found[TOP] == f"{SUMMARY} Full rule: `{RULE}`\n"


def test_rows_that_the_listing_lacks_stay():
    hidden = {".claude/skills/wipe/SKILL.md": "---\ndescription: Wipes\ndisable-model-invocation: true\n---\nWipe.\n"}
    found = changes({"CLAUDE.md": f"# Skills\n\n{SKILL_HEADER}{skill_rows([*SKILLS, 'wipe'])}", **skills(), **hidden})
    pointer = "The other skills are in the skill listing, and in `.claude/docs/skill-table.md`."
    assert found == {
        TOP: f"# Skills\n\n{SKILL_HEADER}{skill_rows(['wipe'])}\n{pointer}\n",
        f"{ROOT}/.claude/docs/skill-table.md": f"# Skills\n\n{SKILL_HEADER}{skill_rows(SKILLS)}",
    }


def test_groups_of_skills_move_together():
    table = f"### Daily\n\n{SKILL_HEADER}{skill_rows(SKILLS[:3])}\n### Rare\n\n{SKILL_HEADER}{skill_rows(SKILLS[3:])}"
    found = changes({"CLAUDE.md": f"## Skills\n\n{table}\n## Next\n", **skills()})
    assert found[f"{ROOT}/.claude/docs/skill-table.md"] == f"# Skills\n\n{table}"
    assert found[TOP].startswith("## Skills\n\nThe skills are in")


def test_a_moved_table_keeps_its_links_working():
    rows = "".join(f"| [`/{name}`](.claude/skills/{name}/SKILL.md) | Does a whole {name} |\n" for name in SKILLS)
    top = f"{SKILL_HEADER}{rows.replace('whole audit', '[full] audit')}\n[full]: audit.txt\n"
    moved = changes({"CLAUDE.md": top, "audit.txt": "", **skills()})[f"{ROOT}/.claude/docs/skill-table.md"]
    assert moved.endswith(" |\n\n[full]: ../../audit.txt\n")
    assert "[`/deploy`](../skills/deploy/SKILL.md)" in moved


def test_a_table_of_a_few_skills_needs_a_title_that_says_it_lists_them():
    many, table = skills([*SKILLS, *(f"other{number}" for number in range(9))]), SKILL_HEADER + skill_rows(SKILLS)
    assert trim({"CLAUDE.md": f"## Skills that need no ticket\n\n{table}", **many}) == []
    assert len(trim({"CLAUDE.md": f"## Available skills (6)\n\n{table}", **many})) == 1


def test_a_new_file_goes_where_git_takes_it():
    assert f"{ROOT}/docs/skill-table.md" in changes(PROJECTS["listing-table"] | {".gitignore": ".claude/docs/\n"})


def test_another_tool_keeps_its_key():
    theirs = ".github/instructions/web.instructions.md"
    files = {theirs: '---\napplyTo: "web/**"\n---\nAlt text.\n', RULE: Link(f"../../{theirs}"), "web/a.ts": ""}
    assert changes(files) == {f"{ROOT}/{theirs}": '---\npaths:\n  - "web/**"\napplyTo: "web/**"\n---\nAlt text.\n'}


def test_a_scope_may_be_stated_in_a_sentence():
    rule = "# SQL\n\nThese rules apply to all migration scripts in `db/`.\n"
    assert [found.kind for found in trim({RULE: rule, "db/a.py": ""})] == ["stated-scope"]


def test_a_stated_scope_becomes_paths():
    [text] = changes(PROJECTS["stated-scope"]).values()
    assert text == '---\npaths:\n  - "db/**"\n  - "**/*.sql"\n---\n' + PROJECTS["stated-scope"][".claude/rules/sql.md"]


@pytest.mark.parametrize(
    "rule",
    [
        "---\nglobs: gone/**\n---\nText.\n",
        "---\nglobs: db/**\nalwaysApply: true\n---\nText.\n",
        "# SQL\n\nApplies to: `db/` and whatever calls it\n",
        "# SQL\n\nApplies to all code that is not in `db/`.\n",
        "# SQL\n\n## Migrations\n\nApplies to: `db/`\n",
        "# SQL\n\nSee `db/a.py`, `db/b.py` and `db/c.py`.\n",
    ],
    ids=["matches nothing", "always", "a wider scope", "the opposite", "one section", "only names paths"],
)
def test_no_scope_is_guessed(rule):
    assert trim({".claude/rules/sql.md": rule, "db/a.py": "", "db/b.py": "", "db/c.py": ""}) == []


def test_a_copy_is_deleted_only_if_nothing_names_it():
    assert changes(PROJECTS["duplicate"]) == {f"{ROOT}/.claude/rules/style.md": None}
    named = changes(PROJECTS["duplicate"] | {"README.md": "Read .claude/rules/style.md\n"})
    assert settings(named) == {"claudeMdExcludes": ["**/.claude/rules/style.md"]}


def test_a_footer_stays_in_one_file_and_in_those_that_go_on_demand():
    found = changes(PROJECTS["footer"] | NAMED_RULE | {RULE: f"{document('Releases')}\n---\n\n{FOOTER}\n"})
    rules = {path.rpartition("/")[2]: text for path, text in found.items() if "/rules/" in path}
    assert rules == {"b.md": document("b", 1), "c.md": document("c", 1)}


def test_an_edit_to_another_tool_s_file_says_so():
    files = {"AGENTS.md": "See @docs/a.md\n", "CLAUDE.md": Link("AGENTS.md"), "docs/a.md": document("A")}
    [found] = trim(files)
    assert (found.path, "which another tool reads" in found.message) == (f"{ROOT}/AGENTS.md", True)


def test_files_that_git_would_not_commit_are_left_alone():
    top, docs = "See @docs/a.md\n", {"docs/a.md": document("A")}
    assert trim({"CLAUDE.md": top, ".gitignore": "CLAUDE.md\n", **docs}) == []
    assert trim({"~/.claude/CLAUDE.md": "See @a.md\n", "~/.claude/a.md": document("A")}) == []


def test_a_pointer_that_the_model_may_not_follow_is_not_proposed():
    denied = json.dumps({"permissions": {"deny": ["Read(./.claude/docs/**)"]}})
    found = trim(PROJECTS["summarised"] | PROJECTS["scope-key"] | {".claude/settings.json": denied})
    assert [proposal.id for proposal in found] == ["web"]


def test_ids_are_unique_and_do_not_depend_on_the_other_proposals():
    files = {"CLAUDE.md": "See @a/x/b.md\n\nSee @c/x/b.md\n\nSee @all.md\n\nSee @docs/My_API.md\n"}
    found = trim(files | {path: document(path) for path in ("a/x/b.md", "c/x/b.md", "all.md", "docs/My_API.md")})
    assert sorted(proposal.id[:-4] if proposal.line < 7 else proposal.id for proposal in found) == [
        *("all-", "docs-my-api", "x-b-", "x-b-")
    ]
    assert len({proposal.id for proposal in found}) == 4


def test_of_two_that_change_the_same_lines_the_larger_is_kept():
    table = f"## Skills\n\n{SKILL_HEADER}{skill_rows(SKILLS)}"
    found = trim({f".claude/rules/{name}.md": f"{document(name, 1)}\n{table}" for name in "abc"} | skills())
    assert [each.kind for each in found] == ["footer", *["listing-table"] * 3]
    assert found.choose().ids == ("footer-skills-skill", "skill-table")
    assert found.notes[0].startswith("The whole patch leaves out skill-table-2 and skill-table-3")
    with pytest.raises(CtxsimError, match=r"Two proposals change the same lines of \.claude/rules/b"):
        found.choose("footer-skills-skill", "skill-table-2")


def test_only_the_largest_of_very_many_are_tried(monkeypatch):
    monkeypatch.setattr(run, "MOST_IDEAS", 2)
    found = trim(PROJECTS["contents"])
    assert (len(found), found.notes) == (2, ["Apply these and run it again: 1 smaller proposal may follow."])


def test_a_full_listing_says_how_much_must_go():
    def notes(budget):
        files = skills() | {".claude/settings.json": '{"disableBundledSkills": true}'}
        return trim(files, env={"SLASH_COMMAND_TOOL_CHAR_BUDGET": str(budget)}).notes

    excess = int(re.search(r"The skill listing is full.* (\d+) characters", notes(600)[0])[1])
    assert (len(notes(600 + excess - 1)), notes(600 + excess)) == (1, [])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, '{\n  "k": [\n    "x"\n  ]\n}\n'),
        ('{"a": [1,2.0]}', '{"a": [1,2.0],\n  "k": [\n    "x"\n  ]}'),
        (
            '\ufeff{\r\n\t"k": ["é"],\r\n\t"b": {"k": 1}\r\n}',
            '\ufeff{\r\n\t"k": [\r\n\t\t"é",\r\n\t\t"x"\r\n\t],\r\n\t"b": {"k": 1}\r\n}',
        ),
    ],
)
def test_a_setting_is_added_and_the_rest_stays_as_written(before, after):
    assert json_text.with_entry(before, "k", "x", None) == after


def test_a_setting_of_the_wrong_type_is_refused():
    with pytest.raises(CtxsimError, match="`k` has the wrong type"):
        json_text.with_entry('{"k": "x"}', "k", "x", None)
