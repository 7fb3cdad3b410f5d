"""The progress bar, under its old name."""

from ctxsim.report.progress import bar

__all__ = ["bar"]
