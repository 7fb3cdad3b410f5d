"""The results of `Project.check` and `Project.fixes`."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ctxsim.analysis.names import PathNames
from ctxsim.api import checking
from ctxsim.api.launch.inputs import Inputs
from ctxsim.report.checks.finding import Finding

if TYPE_CHECKING:
    from ctxsim.analysis.map.survey import Progress

_RECORD_KEYS = ("code", "severity", "path", "line", "message", "tokens")


class Findings(list[Finding]):
    """A list of the mistakes in a set-up, the most severe first. It draws itself in Jupyter."""

    def __init__(self, found: Iterable[Finding], names: PathNames) -> None:
        super().__init__(found)
        self._names = names

    def records(self) -> list[dict[str, Any]]:
        """Return one plain row for each finding, as `pandas.DataFrame` takes them."""
        return [{key: getattr(finding, key) for key in _RECORD_KEYS} for finding in self]

    def __repr__(self) -> str:
        return f"<Findings: {', '.join(finding.code for finding in self) or 'none'}>"

    def _repr_html_(self) -> str:
        from ctxsim.report.html.findings import html

        return str(html(self, self._names))


class Fixes:
    """What `ctxsim check --fix` would do. Each fix has been simulated and works. Only `apply` writes to the disk."""

    def __init__(self, inputs: Inputs, repair: checking.Repair) -> None:
        self._inputs, self._rewrites = inputs, repair.rewrites
        self.fixed = Findings(repair.fixed, inputs.names)
        """The findings that the fixes remove. The `fix` of each says how."""
        self.left = Findings(repair.left, inputs.names)
        """The findings that a check gives once the fixes are applied."""

    @cached_property
    def patch(self) -> str:
        """All the fixes as one patch, for `git apply` at the top of the repository. It is empty if there are none.

        A file may hold bytes that are not UTF-8, so save it with `patch.encode(errors="surrogateescape")`.
        """
        from ctxsim.analysis.edits import patches

        return patches.patch_of(self._rewrites, self._inputs.root)

    def apply(self) -> None:
        """Write the fixes to the disk. The project still shows the old files afterwards, until you refresh it.

        This raises `CtxsimError` if the project is in memory, at a revision or edited with `with_files`. It also
        raises if a file has changed since the check or cannot be written, and then no file is changed.
        """
        from ctxsim.api.changing import applying

        applying.apply(self._inputs, self._rewrites)

    def __repr__(self) -> str:
        return f"<Fixes: {len(self.fixed)} fixed, {len(self.left)} left>"


def findings(inputs: Inputs, since: str | None) -> Findings:
    """Check the set-up. With `since`, return only the findings that this git revision does not have."""
    return Findings(checking.check(inputs, since=since, today=date.today()), inputs.names)


def fixes(inputs: Inputs, since: str | None, *, today: date | None = None, progress: "Progress | None" = None) -> Fixes:
    """Compute every fix that works, and write nothing. With `since`, fix only what is new since that git revision."""
    return Fixes(inputs, checking.repair(inputs, since=since, today=today or date.today(), progress=progress))
