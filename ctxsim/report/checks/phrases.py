"""Parts of sentences that several checks, and the editor, share."""

from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch


def with_size(checked: CheckedLaunch, path: str) -> str:
    """Return a file's name and the tokens that it would load with, as in `docs/api.md (412 tokens)`."""
    return checked.priced(path)


def when_it_loads(checked: CheckedLaunch, file: CheckedFile) -> str:
    """Return the words that follow "loads", such as `in every conversation`."""
    return checked.when(file)
