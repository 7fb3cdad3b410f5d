import pytest

from ctxsim import Change, Project, Read
from tests.support import recordings

RULE = "---\npaths: src/**\n---\nUse cents.\n"
MEMORY = "~/.claude/projects/-home-dev-proj/memory"
GIT = {".git/HEAD": "ref: refs/heads/main\n"}


def ask(files, path, *events, **options):
    return Project.from_files(files, **options).start().apply(*events).why(path)


def places(why):
    return [(place.path.removeprefix("/home/dev/proj/"), place.line) for place in why.chain]


def test_an_import_gives_its_chain_and_quotes_it():
    why = ask({"CLAUDE.md": "One.\n@a.md\n", "a.md": "@b.md\n", "b.md": "B.\n"}, "b.md")
    assert (why.loaded, why.reason, places(why)) == (True, "include", [("CLAUDE.md", 2), ("a.md", 1)])
    assert "\n  CLAUDE.md:2  @a.md\n  a.md:1  @b.md\n" in str(why)


def test_the_fifth_hop_and_what_lies_behind_it():
    files = {"CLAUDE.md": "@1.md\n", **{f"{n}.md": f"@{n + 1}.md\n" for n in range(1, 7)}}
    fifth, sixth = ask(files, "5.md"), ask(files, "6.md")
    assert (fifth.reason, places(fifth)[-1]) == ("too_many_hops", ("4.md", 1))
    assert (sixth.reason, places(sixth)[-1]) == ("importer_not_loaded", ("5.md", 1))
    assert "The import of `5.md` at 4.md:1 fails" in ask(files, "CLAUDE.md").message


def test_an_exclude_names_its_setting_but_does_not_quote_the_line():
    settings = '{\n"env": {"KEY": "secret"}, "claudeMdExcludes": ["**/old/CLAUDE.md"]\n}'
    files = {".claude/settings.json": settings, "old/CLAUDE.md": "@x.md\n", "old/x.md": "X.\n"}
    why = ask(files, "old/CLAUDE.md")
    assert (why.reason, places(why)) == ("excluded", [(".claude/settings.json", 2)])
    assert "secret" not in str(why)
    assert "claudeMdExcludes has `**/old/CLAUDE.md`" in ask(files, "old/x.md").message


def test_an_import_of_a_distant_nested_file_waits_for_that_folder():
    why = ask({"pkg/CLAUDE.md": "@../docs/a.md\n", "pkg/a.py": "", "docs/a.md": "A.\n"}, "docs/a.md")
    assert (why.reason, places(why)) == ("waiting", [("pkg/CLAUDE.md", 1)])
    assert why.loads_after == (Read("/home/dev/proj/pkg/a.py"),)


@pytest.mark.parametrize("name", ["CLAUDE.md", "AGENTS.md"])
def test_a_nested_file_with_no_readable_neighbour_still_waits(name):
    why = ask({f"pkg/{name}": "Hi.\n", "pkg/a.zip": ""}, f"pkg/{name}")
    assert why.reason == "waiting"
    assert "A read of a new file in pkg/ would load it" in why.message


def test_a_rule_that_matches_nothing_says_where_its_patterns_count_from():
    why = ask({"pkg/.claude/rules/r.md": "---\npaths: pkg/src/*\n---\nR.\n", "pkg/src/a": ""}, "pkg/.claude/rules/r.md")
    assert (why.reason, why.loads_after) == ("waiting", ())
    assert "Patterns count from pkg/" in why.message


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("claude.md", "CLAUDE.md"),
        ("pkg/Claude.md", "pkg/CLAUDE.md"),
        ("CLAUDE.md.txt", "CLAUDE.md"),
        ("AGENT.md", "AGENTS.md"),
        (".claude/rule/a.md", ".claude/rules/a.md"),
        (".Claude/rules/a.md", ".claude/rules/a.md"),
        ("~/.claude/claude.md", "~/.claude/CLAUDE.md"),
        (f"{MEMORY}/memory.md", f"{MEMORY}/MEMORY.md"),
    ],
)
def test_a_wrong_name(wrong, right):
    why = ask({wrong: "Hi.\n"}, wrong, client="2.1.240")
    assert why.reason == "wrong_name"
    assert f"Move it to {right}," in why.message
    assert ask({right: "Hi.\n", "pkg/a": ""}, right, "read:pkg/a").loaded


def test_a_local_file_inside_dot_claude_is_told_its_place():
    why = ask({".claude/CLAUDE.local.md": "Hi.\n"}, ".claude/CLAUDE.local.md")
    assert "Its place is beside `.claude`, as CLAUDE.local.md." in why.message


@pytest.mark.parametrize(
    ("line", "file", "said"),
    [("@Guide.md", "guide.md", "Letter case counts"), ("@my guide.md", "my guide.md", r"`@my\ guide.md`")],
)
def test_an_import_that_just_misses(line, file, said):
    why = ask({"CLAUDE.md": f"{line}\n", file: "G.\n"}, file)
    assert why.reason == "missed_import"
    assert said in why.message


def test_a_file_that_is_named_but_not_imported():
    why = ask({"CLAUDE.md": "See data.md.\n\nSee `@a.md`.\n", "a.md": "A.\n"}, "a.md")
    assert (why.reason, places(why)) == ("not_referenced", [("CLAUDE.md", 3)])


@pytest.mark.parametrize("name", ["api", "api.md"])
def test_a_rule_asked_for_by_its_name_alone(name):
    assert "Claude Code knows .claude/rules/web/api.md." in ask({".claude/rules/web/api.md": RULE}, name).message


def test_a_nested_file_in_a_folder_where_every_read_is_refused():
    why = recordings.project_of(recordings.load("hooks/hook-denies-read")).start().why("api/CLAUDE.md")
    assert (why.reason, places(why)[0][0]) == ("reads_refused", ".claude/settings.json")
    assert "a hook refuses it" in why.verdict


def test_a_sibling_package():
    why = ask({**GIT, "api/a": "", "web/CLAUDE.md": "W.\n"}, "../web/CLAUDE.md", cwd="api")
    assert why.reason == "outside_launch_folder"
    assert "launched in ~/proj" in why.message


def test_a_link_is_loaded_under_either_name():
    files = {"AGENTS.md": "A.\n", "CLAUDE.md": {"symlink": "AGENTS.md"}}
    assert ask(files, "CLAUDE.md").loaded
    assert "the model sees it as CLAUDE.md" in ask(files, "AGENTS.md").message


@pytest.mark.parametrize(
    ("path", "said"),
    [("none.md", "no such file"), ("A.md", "only a.md"), ("src", "a folder"), ("dead.md", "link to gone.md")],
)
def test_what_is_not_a_file(path, said):
    why = ask({"a.md": "", "src/a": "", "dead.md": {"symlink": "gone.md"}}, path)
    assert not why.loaded
    assert said in why.verdict


@pytest.mark.parametrize(
    ("index", "said"),
    [
        ("- [T](t.md)\n", "The index names it"),
        ("- x\n" * 200 + "- [T](t.md)\n", "Line 201 of the index names it, but that line is not in context"),
        ("- x\n", "does not name it"),
    ],
)
def test_a_topic_file(index, said):
    why = ask({f"{MEMORY}/MEMORY.md": index, f"{MEMORY}/t.md": "T.\n"}, f"{MEMORY}/t.md")
    assert why.reason == "memory_topic"
    assert said in why.message


def test_memory_that_is_off_or_of_another_project():
    index, other = f"{MEMORY}/MEMORY.md", "~/.claude/projects/-old/memory/MEMORY.md"
    assert "--bare turns auto memory off" in ask({index: "- x\n"}, index, args=["--bare"]).message
    assert f"this project is in {MEMORY}" in ask({other: "- x\n"}, other).message


def test_a_source_file_says_what_its_read_loads():
    files = {".claude/rules/r.md": RULE, "src/a.py": "x\n"}
    assert "A read of it would load .claude/rules/r.md." in ask(files, "src/a.py").message
    after = ask(files, "src/a.py", "read:src/a.py")
    assert not after.loaded
    assert "step 1 (read:src/a.py), which loaded .claude/rules/r.md" in after.message
    assert ask(files, "src/a.py", "mention:src/a.py").reason == "mention"


def test_a_path_typed_without_an_at_sign():
    why = ask({".claude/rules/r.md": RULE, "src/a.py": ""}, ".claude/rules/r.md", "prompt:Fix src/a.py.")
    assert "src/a.py has no `@` before it" in why.message


def test_the_compaction_that_lost_it_is_named():
    writes = [f"write:new/{n}" for n in range(5)]
    events = ["read:src/a.py", "compact", *writes, "compact", "prompt:hi", "compact"]
    why = ask({".claude/rules/r.md": RULE, "src/a.py": ""}, ".claude/rules/r.md", *events)
    assert "lost at step 8 (compact)" in why.verdict


def test_the_old_client_attaches_it_raw():
    files = {".claude/rules/r.md": RULE, "src/a.py": ""}
    why = ask(files, ".claude/rules/r.md", "read:src/a.py", "compact", client="2.1.240")
    assert (why.loaded, why.reason, places(why)) == (True, "compact", [(".claude/rules/r.md", 2)])
    assert "attaches it raw" in why.message


@pytest.mark.parametrize(("name", "loaded"), [("a", True), ("f", False)])
def test_a_tie_is_not_certain_on_either_side(name, loaded):
    files = {**{f".claude/rules/{letter}.md": RULE for letter in "abcdef"}, "src/a.py": ""}
    why = ask(files, f".claude/rules/{name}.md", "read:src/a.py", "compact", project_only=True)
    assert (why.loaded, why.certain) == (loaded, False)
    assert "equal modification times" in why.message


def test_changes_during_the_conversation():
    assert "has changed since" in ask({"CLAUDE.md": "A.\n"}, "CLAUDE.md", Change("CLAUDE.md", "B.\n")).message
    new = ask({}, "CLAUDE.md", Change("CLAUDE.md", "B.\n"))
    assert [*map(str, new.loads_after)] == ["compact"]


def test_a_file_that_the_model_read_first_needs_a_fresh_context():
    why = ask({"pkg/CLAUDE.md": "P.\n", "pkg/a": ""}, "pkg/CLAUDE.md", "read:pkg/CLAUDE.md")
    assert why.reason == "seen_by_model"
    assert [event.name for event in why.loads_after] == ["compact", "read"]


@pytest.mark.parametrize(
    ("path", "header", "said"),
    [
        (".claude/rules/r.md", "paths:\n  - **/*.ts", "not valid YAML"),
        (".claude/rules/r.md", 'paths: "**"', "only `**`"),
        ("CLAUDE.md", "paths: src/**", "only a rule can wait"),
    ],
)
def test_why_a_file_has_not_waited(path, header, said):
    assert said in ask({path: f"---\n{header}\n---\nText.\n"}, path).message


def test_a_file_under_two_names_comes_with_the_step_that_loaded_that_name():
    session = recordings.play(recordings.load("rules/symlink-instruction-files"), client="2.1.240")
    assert "so it came with step 1 (read:a/x.ts)" in session.why("a/CLAUDE.md").verdict


def test_find_gives_each_line_with_its_explanation():
    files = {"CLAUDE.md": "Use\ncents.\n", ".claude/rules/r.md": RULE, "src/a.py": ""}
    matches = Project.from_files(files).start().find("use CENTS")
    assert [(match.path, match.line, match.text, match.loaded, match.why.reason) for match in matches] == [
        ("/home/dev/proj/CLAUDE.md", 1, "Use cents.", True, "session_start"),
        ("/home/dev/proj/.claude/rules/r.md", 4, "Use cents.", False, "waiting"),
    ]


def test_inline_managed_instructions():
    why = ask({"/etc/claude-code/managed-settings.json": '{"claudeMd": "Policy."}'}, "<managed-settings>")
    assert (why.loaded, why.chain[0].path) == (True, "/etc/claude-code/managed-settings.json")


def test_a_printed_answer_cannot_drive_the_terminal():
    assert "\x1b" not in str(ask({"CLAUDE.md": "@a.md \x1b[2J\n", "a.md": "A.\n"}, "a.md"))


@pytest.mark.parametrize(
    ("lines", "said"),
    [("#L1-2", "only lines 1-2 of it"), ("#L3", "only line 3 of it"), ("#L9", "only a place past the end")],
)
def test_a_partial_read_keeps_the_rest_of_a_nested_file_out(lines, said):
    files = {"api/CLAUDE.md": "a\nb\nc\nd\n", "api/app.py": ""}
    why = ask(files, "api/CLAUDE.md", f"read:api/CLAUDE.md{lines}", "read:api/app.py")
    assert (why.loaded, why.reason) == (False, "seen_by_model")
    assert said in why.message
    assert [str(event).partition(":")[0] for event in why.loads_after] == ["compact", "read"]
