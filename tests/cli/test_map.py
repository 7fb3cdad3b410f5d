import json
from pathlib import Path

import jsonschema
import pytest

from ctxsim import Project
from ctxsim.fs.interface import Link
from tests.support.trees import commit, fingerprint, lay_out

SCHEMA = json.loads((Path(__file__).parents[2] / "docs/schemas/map.json").read_text())
API, IDLE, NESTED = ".claude/rules/api.md", ".claude/rules/idle.md", "web/CLAUDE.md"
FILES = {
    ".gitignore": "build/\n",
    "CLAUDE.md": "Money is cents.\n",
    API: "---\npaths: '**/*.ts'\n---\nValidate the body of every request, and page with a cursor.\n",
    IDLE: "---\npaths: mobile/**\n---\nSmall screens.\n",
    NESTED: "Keyboard first.\n",
    "api/a.ts": "x\n",
    "api/é b.ts": "x\n",
    "web/page.ts": "x\n",
    "web/page.css": "x\n",
    "web-docs/index.txt": "x\n",
    "build/out.ts": "x\n",
}
GROUPS = [
    ([NESTED, API], ["web/page.ts"]),
    ([API], ["api/a.ts", "api/é b.ts"]),
    ([NESTED], ["web/page.css"]),
    ([], [API, IDLE, ".gitignore", "CLAUDE.md", "web-docs/index.txt", NESTED]),
]


@pytest.fixture
def repo(tmp_path):
    return commit(tmp_path / "my répo", FILES)


@pytest.fixture
def groups(cli):
    def groups(root, *words, cwd="."):
        document = cli("map", "-C", root / cwd, "--json", *words).json
        jsonschema.validate(document, SCHEMA)
        return [
            tuple([str(Path(path).relative_to(root)) for path in group[key]] for key in ("loads", "files"))
            for group in document["groups"]
        ]

    return groups


def test_files_that_load_the_same_share_a_group_and_the_most_expensive_comes_first(groups, repo):
    before = fingerprint(repo)
    assert groups(repo) == GROUPS
    assert fingerprint(repo) == before


def test_the_figures_are_those_of_show(cli, repo):
    document, steps = (
        cli("map", "-C", repo, "--json").json,
        cli("show", "-C", repo, "web/page.ts", "--json").json["steps"],
    )
    assert (document["schema"], document["counter"], document["startup"]) == (1, "estimate", [f"{repo}/CLAUDE.md"])
    assert document["startup_tokens"] == steps[0]["tokens"] > 0
    lazy = [item for item in steps[1]["context"][1:] if item["kind"] == "instructions"]
    assert document["groups"][0]["tokens"] == sum(item["tokens"] for item in lazy) > 0


def test_each_rules_reach(cli, repo):
    files = cli("map", "-C", repo, "--json").json["lazy_files"]
    assert [(file["path"], file["patterns"], file["reach"]) for file in files] == [
        (f"{repo}/{API}", ["**/*.ts"], 3),
        (f"{repo}/{IDLE}", ["mobile/**"], 0),
        (f"{repo}/{NESTED}", [], 2),
    ]


def test_without_git(groups, tmp_path):
    assert groups(lay_out(tmp_path / "plain", FILES)) == GROUPS


def test_untracked_files_count_and_deleted_ones_do_not(groups, repo):
    lay_out(repo, {"api/new.ts": ""})
    (repo / "api/a.ts").unlink()
    assert groups(repo, "api") == [([API], ["api/new.ts", "api/é b.ts"])]


def test_a_subtree_is_no_name_prefix(groups, repo):
    assert groups(repo, "web/") == [GROUPS[0], GROUPS[2], ([], [NESTED])]
    assert groups(repo, "web/page.ts", "api") == GROUPS[:2]


def test_a_rule_keeps_the_files_that_load_it(groups, repo):
    assert groups(repo, "--rule", API) == GROUPS[:2]
    assert groups(repo, "--rule", API, "web") == GROUPS[:1]
    assert groups(repo, "--rule", IDLE) == []


def test_a_linked_rule_can_be_named_by_its_link(groups, repo):
    lay_out(
        repo, {"shared/css.md": "---\npaths: '*.css'\n---\nCSS.\n", ".claude/rules/css.md": Link("../../shared/css.md")}
    )
    assert groups(repo, "--rule", ".claude/rules/css.md") == [([NESTED, "shared/css.md"], ["web/page.css"])]


def test_launched_in_a_package_files_outside_it_load_nothing(groups, repo):
    loading, free = groups(repo, cwd="web")
    assert loading == ([API], ["web/page.ts"])
    assert (free[0], "api/a.ts" in free[1]) == ([], True)


def test_project_only_leaves_out_the_users_rules(cli, repo, home):
    lay_out(home, {".claude/rules/mine.md": "---\npaths: '*.css'\n---\nMine.\n"})
    assert "~/.claude/rules/mine.md" in cli("map", "-C", repo).out
    assert "mine.md" not in cli("map", "-C", repo, "--project-only").out


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["nowhere"], "nowhere does not exist"),
        (["build"], "holds no file of the repository that git does not ignore"),
        (["--rule", "no.md"], "no.md does not exist"),
        (["--rule", "CLAUDE.md"], "loads at the start"),
        (["--rule", "api/a.ts"], "No read of these files loads api/a.ts"),
        (["--html", "/nonexistent/map.html"], "cannot be written"),
    ],
)
def test_wrong_use(cli, repo, words, expected):
    result = cli("map", "-C", repo, *words)
    assert (result.status, result.out) == (2, "")
    assert expected in result.err


def test_the_terminal_view_is_short_unless_all_is_asked_for(cli, tmp_path):
    lay_out(tmp_path, {f"p{n}/{name}": "Text.\n" for n in range(22) for name in ("CLAUDE.md", "a.py", "b.py")})
    short, whole = (cli("map", "-C", tmp_path, *flags).out for flags in ([], ["--all"]))
    assert "and 17 more groups" in short
    assert "and 17 more instruction files" in short
    assert (short.count("/*.py"), whole.count("/*.py")) == (5, 22)
    assert "    p21/b.py\n" in cli("map", "-C", tmp_path, "--files").out


def test_a_rule_that_reaches_nothing_stands_apart(cli, repo):
    assert IDLE in cli("map", "-C", repo).out.partition("Rules that no read loads")[2]


def test_the_summary_comes_first(cli, repo):
    document = cli("map", "-C", repo, "--json").json
    start, most = document["startup_tokens"], document["groups"][0]["tokens"]
    first_line = cli("map", "-C", repo).out.splitlines()[0]
    assert first_line == f"A conversation starts with {start} tokens. One read adds up to {most} more."


def test_many_rules_that_reach_nothing_take_one_line(cli, tmp_path):
    lay_out(tmp_path, {f".claude/rules/{n}.md": FILES[IDLE] for n in range(9)})
    short, whole = (cli("map", "-C", tmp_path, *flags).out for flags in ([], ["--all"]))
    assert " ".join(short.split()).endswith(".claude/rules/2.md and 6 more")
    assert whole.count("mobile/**") == 9


def test_a_rule_that_is_turned_off_gets_its_reason(cli, repo):
    lay_out(repo, {".claude/settings.json": json.dumps({"claudeMdExcludes": ["**/web/CLAUDE.md"]})})
    assert f"loads {NESTED}: claudeMdExcludes has" in cli("map", "-C", repo, "--rule", NESTED).err


def test_a_name_cannot_drive_the_terminal(cli, repo):
    lay_out(repo, {"api/\x1b[2J.ts": ""})
    assert "api/\\x1b[2J.ts" in cli("map", "-C", repo, "--files").out


def test_an_empty_folder(cli, tmp_path):
    assert "0 files" in cli("map", "-C", tmp_path).out


def test_percentiles_count_files_and_not_groups():
    files = {
        "a/CLAUDE.md": "Some words here.\n",
        **{f"a/{n}": "" for n in range(6)},
        **{f"b/{n}": "" for n in range(93)},
    }
    found = Project.from_files(files).map()
    cost = found.group_of("a/0").tokens
    assert [found.percentile(share) for share in (50, 94, 95, 100)] == [0, 0, cost, cost]
    assert len(found.reach("a/CLAUDE.md")) == 6


def test_listings_and_hook_output_are_not_taken_for_instruction_files(cli, groups, repo):
    hook = [{"hooks": [{"type": "command", "command": "./unknown"}]}]
    extras = {
        ".claude/settings.json": json.dumps({"hooks": {"SessionStart": hook, "PostToolUse": hook}}),
        ".claude/skills/ship/SKILL.md": "---\ndescription: Ship.\n---\nBody.\n",
        ".claude/skills/css/SKILL.md": "---\ndescription: Styles.\npaths: '*.css'\n---\nBody.\n",
    }
    document, out = cli("map", "-C", lay_out(repo, extras), "--json").json, cli("map", "-C", repo).out
    assert groups(repo)[:3] == GROUPS[:3]
    assert (document["startup"], document["startup_at_least"]) == ([f"{repo}/CLAUDE.md"], True)
    assert list(document["startup_tokens_by_kind"]) == ["instructions", "hook", "skill_listing"]
    assert sum(document["startup_tokens_by_kind"].values()) == document["startup_tokens"]
    assert [(skill["path"], skill["reach"]) for skill in document["skills"]] == [(f"{repo}/{[*extras][2]}", 1)]
    assert groups(repo, "--rule", ".claude/skills/css/SKILL.md") == [GROUPS[2]]
    assert f"at least {document['startup_tokens']}" in out
    assert "leave out hook output of unknown size" in " ".join(out.split())
    (read,) = document["reads"]
    assert read["total"] - read["tokens"] == read["skill_tokens"] > read["hook_tokens"] == 0
