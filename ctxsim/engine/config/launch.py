"""How Claude Code is started: everything that a simulation depends on, apart from the files."""

from collections.abc import Mapping
from dataclasses import dataclass

from ctxsim.engine.config.arguments import Arguments
from ctxsim.engine.config.assumptions import Assumptions
from ctxsim.engine.tables.clients import Client, Mode
from ctxsim.tokens import Counter


@dataclass(frozen=True, eq=False, repr=False)
class Launch:
    """What the user gives, as against what Claude Code finds on disk."""

    client: Client
    mode: Mode
    counter: Counter
    folder: str
    """The launch folder as the user named it, which may be through a link."""
    home: str
    managed_dir: str
    env: Mapping[str, str]
    arguments: Arguments
    approve_imports: bool = False
    project_only: bool = False
    remark: str | None = None
    """Says so if `client` is not the version that was asked for."""
    assumed: Assumptions = Assumptions()  # noqa: RUF009 (it is a tuple)
    model: str | None = None
    """ctxsim's own option, which beats all that Claude Code would go by."""
    agent_model: str | None = None
    """That of the agent that the main conversation runs as. The start fills it in, once it has found the agent."""
