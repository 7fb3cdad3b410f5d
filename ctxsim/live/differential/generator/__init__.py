"""A random case for each seed. The generator never asks the simulation, so it shares none of its mistakes."""

from typing import Any

from ctxsim.live.differential.generator import (
    configuration,
    hooks,
    instructions,
    layout,
    models,
    plugins,
    policies,
    script,
    servers,
    skills,
)
from ctxsim.live.differential.generator.builder import CaseBuilder


def generate(seed: int) -> dict[str, Any]:
    """Return the case of `seed`, as its file would have it."""
    builder = CaseBuilder(seed)
    for part in (layout, models, instructions, skills, hooks, plugins, servers, policies, configuration):
        part.add(builder)
    files = builder.shuffled_files()
    return builder.written(files, script.events(builder))
