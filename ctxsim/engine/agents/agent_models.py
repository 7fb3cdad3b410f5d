"""Which model a subagent runs on (subagent-models)."""

from ctxsim.engine.catalog.agent_files import Agent
from ctxsim.engine.config import model as models
from ctxsim.engine.config.model import ChosenModel
from ctxsim.engine.state.state import State
from ctxsim.engine.tables.models import LARGE_SUFFIX
from ctxsim.text.javascript import trim

_INHERIT = "inherit"
_BUILT_IN = {"Explore": _INHERIT, "Plan": _INHERIT, "statusline-setup": "sonnet"}
_UP_TO_OPUS = ("haiku", "sonnet", "opus")


def written(agent: Agent) -> str | None:
    """Return the `model` of an agent's definition, unless it says to inherit."""
    name = agent.definition.text("model") if agent.definition else ""
    return name if name and name.lower() != _INHERIT else None


def of_subagent(parent: State, agent: Agent) -> ChosenModel:
    setup, inherited = parent.setup, parent.model
    asked = _asked(parent, agent)
    alias = asked.lower()
    if alias == _INHERIT or (alias in models.connection(setup).aliases and alias in inherited.name.lower()):
        return inherited
    if alias == "opus" and (default := models.usual_default(setup)) == alias + LARGE_SUFFIX:
        return models.named(setup, default)
    return models.with_id(setup, asked) if alias == "default" else models.named(setup, asked)


def _asked(parent: State, agent: Agent) -> str:
    variable = trim(parent.setup.variable("CLAUDE_CODE_SUBAGENT_MODEL"))
    if variable.lower() == _INHERIT:
        variable = ""
    own = _own(parent, agent)
    return (variable or own if parent.client.subagent_variable_wins else own or variable) or _INHERIT


def _own(parent: State, agent: Agent) -> str | None:
    if agent.definition:
        return agent.definition.text("model")
    if agent.name == "Explore" and not any(family in parent.model.name.lower() for family in _UP_TO_OPUS):
        return "opus" if parent.model.known_as or not parent.client.explore_inherits_unknown_model else _INHERIT
    return _BUILT_IN.get(agent.name)
