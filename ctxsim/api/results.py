"""A map and a diff as the API hands them out."""

from ctxsim.analysis.diff import compare
from ctxsim.analysis.map import cost_map
from ctxsim.api.drawing import Drawn, Record


class CostMap(cost_map.CostMap, Drawn):
    """For each file, what a read of it adds to a conversation that has just started."""

    def records(self) -> list[Record]:
        """One for each file, the dearest first."""
        return [
            {"path": path, "group": number, "tokens": group.tokens, "loads": list(loads)}
            for number, group in enumerate(self.groups)
            for loads in [group.loads]
            for path in group.files
        ]


class Diff(compare.Diff, Drawn):
    """What a change of files, or of the client, does to context."""

    def records(self) -> list[Record]:
        """One for each change."""
        return [
            {"folder": found.folder, **vars(change), "gained": list(change.gained), "lost": list(change.lost)}
            for found in self.folders
            for change in (*found.changes, *found.other_changes)
        ]
