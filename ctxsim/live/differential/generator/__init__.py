"""A random case for each seed. The generator never asks the simulation, so it shares none of its mistakes."""

from typing import Any

from ctxsim.live.differential.generator import (
    configuration,
    hooks,
    instructions,
    layout,
    plugins,
    script,
    skills,
)
from ctxsim.live.differential.generator.draft import Draft


def generate(seed: int) -> dict[str, Any]:
    """The case of `seed`, as its file would have it."""
    draft = Draft(seed)
    for part in (layout, instructions, skills, hooks, plugins, configuration):
        part.add(draft)
    files = draft.shuffled_files()
    return draft.written(files, script.events(draft))
