"""A finding and its fix, as the API and every front end get them."""

from ctxsim.analysis.checks.finding import Finding, Fix, Proposal, TextEdit

__all__ = ["Finding", "Fix", "Proposal", "TextEdit"]
