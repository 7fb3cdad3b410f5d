"""The plain values that front ends handle: events, the error, and paths in the engine's form."""

from ctxsim import paths
from ctxsim.engine import events
from ctxsim.errors import CtxsimError, suggestion
from ctxsim.paths import native

__all__ = ["CtxsimError", "events", "native", "paths", "suggestion"]
