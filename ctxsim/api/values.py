"""The plain values that front ends handle: the error, and paths in the engine's form."""

from ctxsim import caches, paths
from ctxsim.errors import CtxsimError, ErrorAtLine, suggestion
from ctxsim.paths import native

__all__ = ["CtxsimError", "ErrorAtLine", "caches", "native", "paths", "suggestion"]
