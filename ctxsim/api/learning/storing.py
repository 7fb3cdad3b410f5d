"""The new texts of the two files that hold measured sizes: the project's configuration, and the user's own."""

from collections.abc import Sequence

from ctxsim import paths
from ctxsim.analysis.edits import rewriting
from ctxsim.api.launch import config, measured
from ctxsim.api.launch.inputs import Inputs
from ctxsim.engine.config.measured import MeasuredSizes, hook_key
from ctxsim.errors import CtxsimError
from ctxsim.fs.rewrites import Rewrite
from ctxsim.paths import native
from ctxsim.transcripts.measuring.readings import Reading

_SIZED_TABLES = ("hooks", "mcp_servers")


def project_file(inputs: Inputs) -> str:
    return config.location(inputs.fs, inputs.root) or paths.child(inputs.root, "ctxsim.toml")


def changes(inputs: Inputs, shared: Sequence[Reading], own: Sequence[Reading]) -> list[Rewrite]:
    """Return the files that change. A size that was stored before, and is not measured now, stays."""
    for_project = _sizes(shared)
    return [*_in_project(inputs, for_project), *_of_user(inputs, _sizes(own), for_project)]


def _sizes(readings: Sequence[Reading]) -> MeasuredSizes:
    def of(kind: str) -> list[tuple[Reading, int]]:
        return [(each, each.tokens) for each in readings if each.kind == kind and each.tokens is not None]

    return MeasuredSizes(
        next((tokens for _, tokens in of("summary")), None),
        {hook_key(hook.name, hook.command): tokens for hook, tokens in of("hook")},
        {server.name: tokens for server, tokens in of("mcp_server")},
        {launch.name: tokens - launch.recorded for launch, tokens in of("overhead")},
    )


def _in_project(inputs: Inputs, sizes: MeasuredSizes) -> list[Rewrite]:
    stored, path = inputs.config.measured, project_file(inputs)
    if stored.updated(sizes) == stored:
        return []
    real = inputs.fs.destination(path)
    if not paths.is_within(real, inputs.root):
        raise CtxsimError(f"{native.outer(path)} is a link that leaves the repository, so nothing is stored in it.")
    old = inputs.fs.read(path)
    raw = (old or b"").decode()
    text, table = rewriting.as_typed(raw), "measured" if paths.name(path) == "ctxsim.toml" else "tool.ctxsim.measured"
    if sizes.summary is not None:
        text = rewriting.with_number(text, table, "summary", sizes.summary)
    for name in _SIZED_TABLES:
        for key, tokens in sorted(getattr(sizes, name).items()):
            text = rewriting.with_number(text, f"{table}.{name}", key, tokens)
    return [Rewrite(real, real, old, rewriting.as_saved(text, raw).encode())]


def _of_user(inputs: Inputs, sizes: MeasuredSizes, for_project: MeasuredSizes) -> list[Rewrite]:
    """The user's sizes win over the project's, so one that has become the project's is removed."""
    projects = measured.of_user(inputs.fs, inputs.given)
    stored = projects.get(inputs.main_root, MeasuredSizes())
    kept = stored._replace(
        hooks={key: size for key, size in stored.hooks.items() if key not in for_project.hooks},
        mcp_servers={key: size for key, size in stored.mcp_servers.items() if key not in for_project.mcp_servers},
    )
    if inputs.given.project_only or kept.updated(sizes) == stored:
        return []
    path = inputs.fs.destination(measured.user_file(inputs.given))
    text = measured.user_text(projects | {inputs.main_root: kept.updated(sizes)})
    return [Rewrite(path, path, inputs.fs.read(path), text.encode())]
