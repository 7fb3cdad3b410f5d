"""Doing what a remedy says changes the context by the figure that it gives."""

import re

from ctxsim import Read
from tests.analysis.checks.file_cases import LONG, SKILLS, TABLE
from tests.analysis.checks.support import findings, lines, project_of, rule, short

FOOTER = "\n\n---\n\n" + LONG


def start(files):
    return project_of(files).start().context.tokens


def figure(finding, unit="tokens"):
    return int(re.search(rf"([\d,]+) {unit}", finding.remedy)[1].replace(",", ""))


def test_an_index_saves_only_what_would_not_load_anyway():
    parts = {
        f"{folder}/{n}.md": lines(150, f"Of {folder} {n}") for folder in ("docs", ".claude/rules") for n in range(3)
    }
    index = "".join(f"- For more, see @{path}\n" for path in parts)
    (finding,) = findings(parts | {"CLAUDE.md": index})
    saved = start(parts | {"CLAUDE.md": index}) - start(parts | {"CLAUDE.md": index.replace("@", "")})
    assert figure(finding) == finding.tokens == saved
    assert "3 of the files would load anyway" in finding.remedy


def test_an_index_of_rules_alone_is_no_finding():
    parts = {f".claude/rules/{n}.md": lines(150, f"Of {n}") for n in range(6)}
    assert findings(parts | {"CLAUDE.md": "".join(f"- For more, see @{path}\n" for path in parts)}) == []


def test_a_nested_index_is_measured_at_a_read():
    parts = {f"p/{n}.md": lines(100, f"Of {n}") for n in range(6)}
    index = "".join(f"- For more, see @{n}.md\n" for n in range(6))
    sizes = [project_of(parts | {"p/CLAUDE.md": text, "p/a.ts": ""}).start().apply(Read("p/a.ts")).context.tokens
             for text in (index, index.replace("@", ""))]  # fmt: skip
    assert [one.tokens for one in findings(parts | {"p/CLAUDE.md": index})] == [sizes[0] - sizes[1]]


def test_a_full_listing_needs_exactly_the_cut_that_is_named():
    def skills(cut):
        lengths = [1400 - cut // 20 - (n < cut % 20) for n in range(20)]
        return {
            f".claude/skills/s{n}/SKILL.md": f"---\ndescription: {'a' * size}\n---\nA" for n, size in enumerate(lengths)
        }

    needed = figure(findings(skills(0))[0], "characters")
    assert findings(skills(needed)) == []
    assert figure(findings(skills(needed - 1))[0], "character") == 1


def test_a_footer_is_one_finding_with_what_all_its_copies_cost():
    plain = {f".claude/rules/{n}.md": f"Rule {n} is short." for n in range(10)}
    files = {path: text + FOOTER for path, text in plain.items()}
    (finding,) = findings(files)
    assert (finding.severity, len(finding.also)) == ("warning", 8)
    assert figure(finding) == start(files) - start(plain | {".claude/rules/0.md": files[".claude/rules/0.md"]})


def test_of_lazy_copies_only_those_of_one_read_add_up():
    files = {f".claude/rules/{n}.md": rule(f"*.{kind}", text=f"Rule {n}.{FOOTER}") for n, kind in enumerate("cch")}
    files |= {"CLAUDE.md": f"Main.{FOOTER}", "x.c": "", "x.h": ""}
    one_copy = start({"CLAUDE.md": f"Rule 0.{FOOTER}"}) - start({"CLAUDE.md": "Rule 0."})
    assert [one.tokens for one in findings(files)] == [2 * one_copy]


def test_repeats_are_ranked_by_cost_and_the_small_ones_are_one_note():
    texts = {"a": LONG, "b": LONG.upper(), "c": "Dear words. " * 150, "d": "Dearer words. " * 300}
    files = {"CLAUDE.md": "\n\n".join(texts.values())} | {f"{name}/CLAUDE.md": text for name, text in texts.items()}
    ranked = [(short(one.path)[0], one.severity, len(one.also)) for one in findings(files)]
    assert ranked == [("d", "warning", 0), ("c", "warning", 0), ("b", "note", 1)]


def test_a_copied_listing_saves_what_it_says():
    files = SKILLS | {"CLAUDE.md": f"# Skills\n{TABLE}\nUse them."}
    assert figure(findings(files)[0]) == start(files) - start(SKILLS | {"CLAUDE.md": "# Skills\n\nUse them."})
