"""Whatever fix, proposal or move is applied, nothing is lost or exposed, and a second run changes nothing.

What reaches the model is found here by playing conversations, and not with the analysis that the edits rely on.
"""

import os
import re
from collections import Counter
from contextlib import suppress
from functools import cached_property
from random import Random

from ctxsim import CtxsimError, Project
from ctxsim.fs.interface import Link
from ctxsim.fs.rewrites import as_overlay
from tests.analysis.edits.generator import SOURCES, ProjectMaker

TOP = "/home/dev/proj"
SEEDS = range(int(os.environ.get("CTXSIM_TEST_EDIT_SEEDS", "15")))


def marks(text):
    return set(re.findall(r"Mark\d+z", text))


class Observed:
    def __init__(self, files):
        self.files, self.project = files, Project.from_files(files)
        self.texts = {name: data.decode() for name, data in files.items() if not isinstance(data, Link)}

    def after(self, rewrites):
        changes = {path.removeprefix(f"{TOP}/"): data for path, data in as_overlay(rewrites).items()}
        return Observed({name: data for name, data in (self.files | changes).items() if data is not None})

    @cached_property
    def context(self):
        """All that some conversation holds."""
        start, skills = self.project.start(), ["skill:moved"] * (".claude/skills/moved/SKILL.md" in self.files)
        reads = [f"read:{name}" for name in SOURCES]
        return "\n".join(start.apply(event).context.text for event in (*reads, *skills))

    @cached_property
    def reachable(self):
        """With the files that this names, at any remove."""
        text, left = self.context, dict(self.texts)
        while named := [name for name in left if name.rpartition("/")[2] in text.replace("\\ ", " ")]:
            text += "".join(map(left.pop, named))
        return marks(text)

    @cached_property
    def tracked(self):
        listed = self.project._inputs.fs.files(TOP)
        return marks("".join(text for name, text in self.texts.items() if f"{TOP}/{name}" in listed))

    @property
    def broken_links(self):
        return {name for name in self.files if not self.project._inputs.fs.stat(f"{TOP}/{name}")}


def check_harmless(before, rewrites, about):
    after = before.after(rewrites)
    assert marks(before.context) <= after.reachable, about
    assert marks(after.context) - marks(before.context) <= before.tracked, about
    assert after.tracked == before.tracked, about
    assert after.broken_links == before.broken_links, about
    return after


def saving(before, after):
    return before.project.start().context.tokens - after.project.start().context.tokens


def test_fixes():
    codes = Counter()
    for seed in SEEDS:
        before = Observed(ProjectMaker(Random(seed)).files())
        fixes = before.project.fixes()
        after = check_harmless(before, fixes._rewrites, seed)
        assert marks(before.context) <= marks(after.context), seed
        assert after.project.fixes().patch == "", seed
        codes.update([*(one.code for one in fixes.fixed), *("withheld" for one in fixes.left if one.fix_note)])
    assert len(codes) > 5
    assert codes["withheld"] > 5


def test_proposals():
    applied = 0
    for seed in SEEDS:
        before = Observed(ProjectMaker(Random(seed)).files())
        proposals = before.project.trim()
        for proposal in proposals:
            after = check_harmless(before, proposals.choose(proposal.id)._edit.rewrites, (seed, proposal.id))
            assert saving(before, after) == proposal.saves, (seed, proposal.id)
            applied += 1
        if proposals:
            after = check_harmless(before, proposals.choose()._edit.rewrites, seed)
            assert [proposal.id for proposal in after.project.trim()] == [], seed
    assert applied > 5


def test_moves():
    moved = 0
    for seed in SEEDS:
        maker = ProjectMaker(Random(seed))
        before = Observed(maker.files())
        for _ in range(3):
            sections = [each for each in before.project.start().apply("read:api/a.ts").sections() if each.level]
            section, (destination, options), move = maker.random.choice(sections or [None]), maker.destination(), None
            with suppress(CtxsimError):
                move = section and before.project.move(section.path, section.line, destination, **options)
            if move:
                after = check_harmless(before, move._facts.edit.rewrites, (seed, move))
                assert saving(before, after) == move.saves, (seed, move)
                with suppress(CtxsimError):
                    assert not after.project.move(section.path, section.line, destination, **options), (seed, move)
                before, moved = after, moved + 1
    assert moved > len(SEEDS)
