"""The one exception that ctxsim raises on purpose."""


class CtxsimError(Exception):
    """Wrong use or unreadable input. The message is one sentence that names the cause."""
