"""What is lost in a change, and what is only edited, moved, scoped or put on demand."""

import pytest

from ctxsim import Project
from ctxsim.analysis.loss import fates
from ctxsim.analysis.loss.reachable import Reachable

TOP = "/home/dev/proj/"
PUSH = "Pushing to `main` is forbidden"
MONEY = "Money is an integer count of cents."
SKILL = ".claude/skills/ship/SKILL.md"
RULE = ".claude/rules/git.md"


def skill(body, keys=""):
    return f"---\ndescription: Build a release and upload it\n{keys}---\n{body}\n"


def outcomes(before, changes):
    project = Project.from_files({"api/a.ts": "", "web/b.ts": ""} | before)
    was, now = Reachable(project._inputs.conversation), project.with_files(changes)._inputs.conversation
    found = fates.fates(was, Reachable(now))
    assert fates.losses(was, now) == [fate for fate in found if fate.is_lost]
    return [(fate.outcome, fate.text) for fate in found]


def lost(before, changes):
    return [text for outcome, text in outcomes(before, changes) if outcome in fates.LOST]


@pytest.mark.parametrize(
    ("layout", "piece"),
    [
        ("# Shop\n\n{}\n\nUse pnpm.", f"{PUSH}."),
        ("- Use pnpm\n{}- Run the tests", f"- {PUSH}\n"),
        ("Work on a branch, and open a pull request for it. {}Squash when you merge, and delete it.", f"{PUSH}. "),
        ("- **Work on a branch.** {}Squash when you merge.", f"{PUSH}. "),
        ("Work on a branch of your own\n{}Squash when you merge", f"{PUSH}\n"),
        ("Work on a branch of your own, and squash when you merge{}.", f", since {PUSH}"),
        ("> Work on a branch.\n{}", f"> {PUSH}.\n"),
        ("| rule | why |\n|---|---|\n{}| Use pnpm | speed |", f"| {PUSH} | review |\n"),
        ("```\npnpm test\n{}pnpm lint\n```", f"# {PUSH}\n"),
        ("Pushing to `dev` is forbidden.\r\n{}", f"{PUSH}.\r\n"),
    ],
)
def test_one_deleted_sentence_is_lost_wherever_it_stood(layout, piece):
    [text] = lost({"CLAUDE.md": layout.format(piece)}, {"CLAUDE.md": layout.format("")})
    assert PUSH in text
    assert "branch" not in text


def test_editing_a_sentence_does_not_hide_that_its_neighbour_is_deleted():
    before = {"CLAUDE.md": f"{PUSH}. Pushing to `dev` is forbidden on Fridays."}
    assert lost(before, {"CLAUDE.md": "Pushing to `dev` is forbidden on Mondays."}) == [f"{PUSH}."]


@pytest.mark.parametrize(
    "written", ["Pushing to `main` is strictly forbidden.", "Never push to main.", "Pushing to `trunk` is forbidden."]
)
def test_a_reworded_sentence_is_edited(written):
    assert outcomes({"CLAUDE.md": f"{MONEY} {PUSH}."}, {"CLAUDE.md": f"{MONEY} {written}"}) == [("edited", f"{PUSH}.")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Never push to main. Never push to dev.", "Never push to main or dev."),
        (
            "Run the unit tests first, and never push straight to main.",
            "Run the unit tests first. Never push straight to main.",
        ),
        ("Use npm.", "Use pnpm."),
        ("金额一律使用整数分来表示，不要使用浮点数。", "金额一律使用整数分表示，不得使用浮点数。"),
    ],
)
def test_joining_splitting_and_small_edits_lose_nothing(old, new):
    assert lost({"CLAUDE.md": old}, {"CLAUDE.md": new}) == []


@pytest.mark.parametrize(
    ("changes", "outcome"),
    [
        ({RULE: PUSH}, "moved"),
        ({RULE: f"---\npaths: api/**\n---\n{PUSH}"}, "scoped"),
        ({"web/CLAUDE.md": PUSH}, "scoped"),
        ({SKILL: skill(PUSH)}, "on_demand"),
        ({".claude/agents/git.md": f"---\nname: git\ndescription: Git\n---\n{PUSH}"}, "on_demand"),
        ({SKILL: skill("Read [the notes](notes.md)."), ".claude/skills/ship/notes.md": PUSH}, "on_demand"),
        ({RULE: f"---\npaths: gone/**\n---\n{PUSH}"}, "unreachable"),
        ({SKILL: skill(PUSH, "paths: gone/**\n")}, "unreachable"),
        ({SKILL: skill(PUSH, "user-invocable: false\ndisable-model-invocation: true\n")}, "unreachable"),
        ({"docs/git.md": PUSH}, "unreachable"),
        ({"CLAUDE.md": f"{MONEY}\n\n<!-- {PUSH} -->"}, "deleted"),
        ({RULE: "Access to production is forbidden."}, "deleted"),
    ],
)
def test_where_text_went(changes, outcome):
    assert outcomes({"CLAUDE.md": f"{MONEY}\n\n{PUSH}"}, {"CLAUDE.md": MONEY} | changes) == [(outcome, PUSH)]


@pytest.mark.parametrize(
    ("pointer", "path", "works"),
    [
        ("See docs/git.md.", "docs/git.md", True),
        ("See `@docs/git.md`", "docs/git.md", True),
        ("See [git](./docs/git.md#pushing)", "docs/git.md", True),
        ("See [git](/docs/git%20use.md)", "docs/git use.md", True),
        ("See `docs/git use.md`", "docs/git use.md", True),
        ("See **docs/git.md:12**", "docs/git.md", True),
        ("详见docs/git.md。", "docs/git.md", True),
        ("See `config/RULES`", "config/RULES", True),
        ("See docs/", "docs/git.md", False),
        ("See old/docs/git.md", "docs/git.md", False),
        ("See https://example.com/docs/git.md", "docs/git.md", False),
        ("<!-- docs/git.md -->", "docs/git.md", False),
    ],
)
def test_an_import_that_becomes_a_pointer(pointer, path, works):
    before = {"CLAUDE.md": f"{MONEY}\n\n" + (PUSH if " " in path else f"@{path}"), path: PUSH}
    found = outcomes(before, {"CLAUDE.md": f"{MONEY}\n\n{pointer}"})
    assert found == [("on_demand" if works else "unreachable", PUSH)]


def test_pointers_are_followed_through_documents():
    before = {"CLAUDE.md": "@docs/all.md", "docs/all.md": "@git.md", "docs/git.md": PUSH}
    assert outcomes(before, {"CLAUDE.md": "Read `docs/all.md`."}) == [("on_demand", PUSH)]


@pytest.mark.parametrize(
    "changes", [{"docs/git.md": None}, {"docs/git.md": MONEY}, {"CLAUDE.md": "See `docs/gti.md` for git."}]
)
def test_text_behind_a_pointer_can_be_lost_too(changes):
    assert lost({"CLAUDE.md": "See `docs/git.md` for git.", "docs/git.md": f"{MONEY}\n\n{PUSH}"}, changes)[-1] == PUSH


def test_a_deleted_skill_is_lost():
    assert lost({SKILL: skill(PUSH)}, {SKILL: None}) == ["Build a release and upload it", PUSH]


def test_source_code_that_is_named_is_not_guarded():
    assert outcomes({"CLAUDE.md": "Start at `api/a.ts`.", "api/a.ts": "const one = two;"}, {"api/a.ts": ""}) == []


@pytest.mark.parametrize("other", [PUSH, "Remember that pushing to main is forbidden, always."])
def test_a_copy_that_remains_is_no_loss(other):
    assert outcomes({"CLAUDE.md": f"{MONEY}\n\n{PUSH}", RULE: other}, {"CLAUDE.md": MONEY}) == [("copy", PUSH)]


def test_corrected_links_and_imports_are_no_edit():
    text = "See [it]({0}docs/deep/down/a.md) and @{0}docs/b.md"
    project = Project.from_files({"CLAUDE.md": text.format(""), "docs/deep/down/a.md": MONEY, "docs/b.md": PUSH})
    changed = project.with_files({"CLAUDE.md": "", RULE: text.format("../../")})
    [fate] = fates.fates(*(Reachable(one._inputs.conversation) for one in (project, changed)))
    assert (fate.outcome, fate.reworded, fate.line, fate.targets) == ("moved", False, 1, ((TOP + RULE, "startup"),))


@pytest.mark.parametrize(
    ("row", "is_copy"),
    [
        ("| Skill | Purpose |\n|---|---|\n| `/ship` | Uploads a release build |", True),
        ("- **ship**: build and upload releases", True),
        ("| Where | What |\n|---|---|\n| `web/CLAUDE.md` | React components |", True),
        ("- [Front end](web/CLAUDE.md)", True),
        ("- `/ship` needs the approval of two owners", False),
        ("- `/ship`: never build and upload a release", False),
        ("- `web/CLAUDE.md` belongs to the design team", False),
    ],
)
def test_a_row_that_only_describes_a_skill_or_a_file_is_a_copy(row, is_copy):
    before = {
        "CLAUDE.md": f"{MONEY}\n\n{row}",
        SKILL: skill("Go."),
        "web/CLAUDE.md": "# Front end\nKeep React components small.",
    }
    assert [outcome for outcome, _ in outcomes(before, {"CLAUDE.md": MONEY})] == ["copy" if is_copy else "deleted"]


def test_a_pointer_to_a_file_that_may_not_be_read_leads_nowhere():
    settings = '{"permissions": {"deny": ["Read(docs/**)"]}}'
    before = {"CLAUDE.md": PUSH, ".claude/settings.json": settings}
    assert lost(before, {"CLAUDE.md": "See docs/git.md", "docs/git.md": PUSH}) == [PUSH]


def test_a_deleted_line_that_ends_one_sentence_and_starts_the_next_is_lost():
    first, last = (
        "Work on a branch of your own, and keep it\n",
        "release manager signs each tag, build and changelog entry.",
    )
    [text] = lost({"CLAUDE.md": f"{first}small. {PUSH}, and the\n{last}"}, {"CLAUDE.md": first + last})
    assert PUSH in text
