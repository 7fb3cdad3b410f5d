"""The plain values that front ends handle: events, the error, and paths in the engine's form."""

from ctxsim import caches, paths
from ctxsim.engine import events
from ctxsim.errors import CtxsimError, ErrorAtLine, suggestion
from ctxsim.paths import native

__all__ = ["CtxsimError", "ErrorAtLine", "caches", "events", "native", "paths", "suggestion"]
