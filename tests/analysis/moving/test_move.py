"""`ctxsim move`."""

import frontmatter
import pytest

from ctxsim import CtxsimError, Project
from ctxsim.fs.interface import Link
from tests.support.trees import commit, fingerprint, git, lay_out

TOP = "/home/dev/proj"
RULE, SKILL = ".claude/rules/api.md", ".claude/skills/api/SKILL.md"
SECTION = "## API\n\nValidate each request before you use any part of it.\n\n### Paging\n\nUse a cursor.\n"
TEXT = f"# Shop\n\nBe brief.\n\n{SECTION}\n## Web\n\nUse the theme.\n"
FILES = {"CLAUDE.md": TEXT, "api/a.ts": "", "api/b.py": "", "web/c.ts": "", ".gitignore": "*.local.md\nbuild/\n"}
OPTIONS = {RULE: {"paths": ["api/**/*.ts"]}, SKILL: {"description": "For handlers."}, "api/CLAUDE.md": {}}


def written(files, destination, line=5, source="CLAUDE.md", **options):
    project = Project.from_files(FILES | files)
    move = project.move(source, line, destination, **(options or OPTIONS.get(destination, {})))
    texts = {each.path.removeprefix(f"{TOP}/"): each.new for each in move._facts.edit.rewrites}
    return move, {path: data.decode(errors="surrogateescape") for path, data in texts.items()}


@pytest.mark.parametrize(
    ("destination", "header", "event", "paying"),
    [
        (RULE, {"paths": ["api/**/*.ts"]}, "read:api/a.ts", ["api/a.ts"]),
        ("api/CLAUDE.md", {}, "read:api/b.py", ["api/a.ts", "api/b.py"]),
        (SKILL, {"name": "api", "description": "For handlers."}, "skill:api", []),
    ],
)
def test_a_section_leaves_the_start_and_loads_where_it_goes(destination, header, event, paying):
    move, texts = written({}, destination)
    assert texts["CLAUDE.md"] == TEXT.replace(SECTION, f"<!-- Moved to {destination} -->\n")
    assert frontmatter.parse(texts[destination]) == (header, SECTION.strip())
    before, after = Project.from_files(FILES).start(), Project.from_files(FILES | texts).start()
    assert move.saves == before.context.tokens - after.context.tokens > 0
    assert "cursor" not in after.context.text
    assert SECTION.strip() in after.apply(event).context.text
    added = sum(item.tokens for item in after.apply(event).context.instructions if item.lazy)
    assert move.reads == {f"{TOP}/{path}": added for path in paying}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("@docs/a.md and @./docs/a.md#top", "@../docs/a.md and @../docs/a.md#top"),
        ("- @docs/my\\ b.md", "- @../docs/my\\ b.md"),
        ("@api/规范.md", "@./规范.md"),
        ("Ask @alice, or see `@docs/a.md` and @~/mine.md", None),
        ("[a](docs/a.md#top 'A') ![b](<docs/my b.md>)", "[a](../docs/a.md#top 'A') ![b](<../docs/my%20b.md>)"),
        ('[code](api/a.ts) [all](web/) <img src="docs/a.md">', '[code](a.ts) [all](../web/) <img src="../docs/a.md">'),
        ("[x](https://a.example/b.md) [y](/docs/a.md) `[z](docs/a.md)`\n\n```\n[z](docs/a.md)\n```", None),
        ("[up](#web) [in](#paging) [in](CLAUDE.md#api)", "[up](../CLAUDE.md#web) [in](#paging) [in](#api)"),
        ("[a][one]\n\n[one]: docs/a.md", "[a][one]\n\n[one]: ../docs/a.md"),
    ],
)
def test_imports_and_links_go_on_naming_the_same_things(old, new):
    named = {"docs/a.md": "Text of a.", "docs/my b.md": "Text of b.", "api/规范.md": "Text of c."}
    _, texts = written({"CLAUDE.md": TEXT.replace("Use a cursor.", old), **named}, "api/CLAUDE.md")
    assert texts["api/CLAUDE.md"] == SECTION.replace("Use a cursor.", new or old)


def test_what_stays_keeps_its_links_and_both_parts_their_definitions():
    text = "# A\n\nSee [b](#b) and [two].\n\n# B\n\nSee [one].\n\n[two]: api/b.py\n\n# C\n\n[one]: api/a.ts\n"
    _, texts = written({"CLAUDE.md": text}, "api/CLAUDE.md")
    assert texts["api/CLAUDE.md"] == "# B\n\nSee [one].\n\n[two]: b.py\n\n[one]: a.ts\n"
    assert "[b](api/CLAUDE.md#b)" in texts["CLAUDE.md"]
    assert "\n\n[two]: api/b.py\n" in texts["CLAUDE.md"]


def test_in_a_skill_an_import_becomes_a_mention_from_the_launch_folder():
    files = {
        ".claude/CLAUDE.md": "# API\n\n@../docs/a.md\n@my\\ b.md\n",
        "docs/a.md": "One.",
        ".claude/my b.md": "Two.",
    }
    move, texts = written(files, SKILL, 1, ".claude/CLAUDE.md")
    context = Project.from_files(FILES | files | texts).start().apply("skill:api").context
    assert [item.text for item in context if item.kind == "attachment"] == ["One.", "Two."]
    assert move._facts.on_call == sum(item.tokens for item in context if item.kind in ("skill", "attachment"))


@pytest.mark.parametrize("project_only", [False, True])
def test_a_file_that_is_only_named_is_not_attached_by_a_skill(project_only):
    files = {"CLAUDE.md": "# Keys\n\nNever commit @.env。", ".env": "KEY=1", ".gitignore": ".env"}
    with pytest.raises(CtxsimError, match=r"it would load \.env"):
        Project.from_files(files, project_only=project_only).move("CLAUDE.md", 1, SKILL, description="For keys.")


def test_it_says_what_still_loads_and_who_else_reads_the_file():
    files = {"CLAUDE.md": Link("AGENTS.md"), "AGENTS.md": TEXT.replace("Use a cursor.", "@a.md"), "a.md": "Text of a."}
    move, texts = written(files, RULE)
    assert sorted(texts) == [RULE, "AGENTS.md"]
    assert move.warnings[0] == "Another tool reads AGENTS.md, and loses the section."
    assert move.warnings[1].startswith("The start still holds a.md")


def test_a_file_keeps_its_mark_line_ends_and_odd_bytes():
    saved = b"\xef\xbb\xbf# A\r\n\r\nCaf\xe9 and many more words here.\r\n\r\n# B\r\nStays \xff"
    _, texts = written({"CLAUDE.md": saved}, RULE, 1)
    assert texts["CLAUDE.md"] == "\ufeff\r\n\r\n# B\r\nStays \udcff"
    assert (
        texts[RULE] == "---\r\npaths:\r\n- api/**/*.ts\r\n---\r\n\r\n# A\r\n\r\nCaf\udce9 and many more words here.\r\n"
    )


@pytest.mark.parametrize(
    ("destination", "saved"),
    [
        ("api/CLAUDE.md", "Old"),
        (RULE, "---\npaths: api/**/*.ts\n---\nOld\n"),
        (SKILL, "---\ndescription: For handlers.\n---\nOld\n"),
    ],
)
def test_a_file_that_exists_gets_the_section_at_its_end(destination, saved):
    assert written({destination: saved}, destination)[1][destination] == f"{saved.rstrip()}\n\n{SECTION}"


def test_text_that_leaves_a_nested_file_makes_reads_cheaper():
    move, _ = written({"api/CLAUDE.md": TEXT}, RULE, source="api/CLAUDE.md")
    assert (move.saves, move.reads[f"{TOP}/api/b.py"] < 0) == (0, True)


def test_the_users_own_files_can_be_moved_among_themselves_but_give_no_patch():
    move, _ = written(
        {"~/.claude/CLAUDE.md": TEXT}, "~/.claude/rules/ts.md", source="~/.claude/CLAUDE.md", paths="*.ts"
    )
    assert move.saves > 0
    with pytest.raises(CtxsimError, match="no patch can hold it"):
        _ = move.patch


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["CLAUDE.md", "api/CLAUDE.md"], "is not FILE:LINE"),
        (["CLAUDE.md:7", "api/CLAUDE.md"], "CLAUDE.md:7 is not a heading; its section starts at line 5."),
        (["CLAUDE.md:0", "api/CLAUDE.md"], "is not a heading"),
        (["CLAUDE.md:99", "api/CLAUDE.md"], "is not a heading"),
        (["gone.md:1", "api/CLAUDE.md"], "does not exist"),
        (["README.md:1", "api/CLAUDE.md"], "not an instruction file"),
        (["CLAUDE.md:5", "docs/api.md"], "is not a rule"),
        (["CLAUDE.md:5", "CLAUDE.md"], "already"),
        (["CLAUDE.md:5", ".claude/CLAUDE.md"], "would load at the start too"),
        (["CLAUDE.md:5", "apj/CLAUDE.md"], "apj is not a folder"),
        (["CLAUDE.md:5", "build/CLAUDE.md"], "No read would load"),
        (["CLAUDE.md:5", "../CLAUDE.md"], "would load at the start too"),
        (["CLAUDE.md:5", "api/CLAUDE.local.md"], "other clones would lose it"),
        (["CLAUDE.local.md:1", "api/CLAUDE.md"], "where a commit would take it"),
        (["CLAUDE.md:5", "web/CLAUDE.md"], "web/AGENTS.md:1 out of the model's reach"),
        (["CLAUDE.md:5", "api/CLAUDE.md", "--paths", "*.ts"], "--paths is for a rule"),
        (["CLAUDE.md:5", RULE], "needs --paths"),
        (["CLAUDE.md:5", RULE, "--paths", "*.go"], "no file matches `*.go`"),
        (["CLAUDE.md:5", RULE, "--paths", "**"], "would load at the start too"),
        (["CLAUDE.md:5", RULE, "--paths", "*.ts", "--description", "A"], "--description is for a skill"),
        (["CLAUDE.md:5", ".claude/rules/api.mdc", "--paths", "*.ts"], "must end in `.md`"),
        (["CLAUDE.md:5", ".claude/rules/py.md", "--paths", "*.ts"], "exists with other `paths`"),
        (["CLAUDE.md:5", "out/CLAUDE.md"], "No read would load"),
        (["CLAUDE.md:5", SKILL], "needs --description"),
        (["CLAUDE.md:5", SKILL, "--description", "A --- b"], "may not hold `---`"),
        (["CLAUDE.md:5", "skills/api/SKILL.md", "--description", "A"], "A skill must be at"),
        (["CLAUDE.md:13", SKILL, "--description", "A"], "would run it as a command"),
    ],
)
def test_a_wrong_move_gets_one_sentence_and_writes_nothing(cli, tmp_path, words, says):
    files = FILES | {
        "CLAUDE.md": f"{TEXT}Never type !`make clean` here.\n",
        "CLAUDE.local.md": "# Mine\n\n@api/b.py",
        "README.md": "# Shop",
        "web/AGENTS.md": "Never push to main.",
        "build/a.js": "",
        "out": Link("../outside"),
        ".claude/rules/py.md": "---\npaths: '*.py'\n---\nTyped.",
    }
    if says.startswith("web/AGENTS.md"):  # Only a project without a CLAUDE.md at its top loads AGENTS.md.
        files = {"AGENTS.md": TEXT, "web/AGENTS.md": files["web/AGENTS.md"], "web/c.ts": ""}
        words = ["AGENTS.md:5", words[1]]
    lay_out(tmp_path / "outside", {"a.ts": ""})
    lay_out(tmp_path / "repo", files)
    before = fingerprint(tmp_path)
    result = cli("move", *words, "-C", tmp_path / "repo")
    assert (result.status, result.out, result.err.count("\n"), fingerprint(tmp_path)) == (2, "", 1, before)
    assert says in result.err


def test_the_patch_does_what_the_command_does_and_a_second_run_nothing(cli, tmp_path):
    patched, moved = commit(tmp_path / "patched", FILES), commit(tmp_path / "moved", FILES)
    words = ("move", "CLAUDE.md:5", RULE, "--paths", "api/*.ts", "--paths", "*.py")
    document = cli(*words, "--diff", "--json", "-C", patched).json
    assert (cli(*words, "--diff", "-C", patched).out, git(patched, "status", "--porcelain")) == (document["patch"], "")
    (tmp_path / "patch").write_text(document["patch"])
    git(patched, "apply", tmp_path / "patch")
    said = " ".join(cli(*words, "-C", moved).out.split())
    assert said.startswith(f"The start saves {document['saves']} tokens")
    assert f"any of 2 files (api/*.{{py,ts}}) now pays {document['reads'][0]['tokens']} tokens more." in said
    assert cli(*words, "-C", moved).status == 2
    assert [(moved / name).read_text() for name in ("CLAUDE.md", RULE)] == [
        (patched / name).read_text() for name in ("CLAUDE.md", RULE)
    ]
    assert cli("diff", "--fail-on-loss", "-C", moved).status == 0
