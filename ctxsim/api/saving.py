"""A timeline as a scenario file that passes now, wherever pytest is started, and fails when other files load."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import yaml

from ctxsim import paths
from ctxsim.analysis.expectations import current
from ctxsim.analysis.why.evidence import Evidence
from ctxsim.api import scenarios
from ctxsim.api.expecting import ISOLATED
from ctxsim.api.launch.options import IN_SCENARIOS, StrPath
from ctxsim.api.project import MEMORY_PROJECT, Project
from ctxsim.engine.events import Event, Subagent
from ctxsim.errors import CtxsimError
from ctxsim.fs.disk import Disk
from ctxsim.paths import native
from ctxsim.report.expectations import warning_on_saving
from ctxsim.scenarios import raw_entries
from ctxsim.scenarios.event_entries import entry_of, events_of

_Respell = Callable[[str], str]


class SavedScenario(NamedTuple):
    text: str
    warning: str
    """Empty if there is nothing to say."""


def scenario_file(document: dict[str, Any], shown: Project, target: str, *, has_unsaved_edits: bool) -> SavedScenario:
    """Return the text for the file `target`. `document` is a scenario that the user has seen played on `shown`.

    A step that has expectations keeps them. Each other step expects what loads there now.
    """
    scenario = scenarios.from_dict(document, "The timeline")
    if scenario.files is None:
        tested = scenarios.project_of(scenario.model_copy(update={"cwd": "."}), native.outer(shown.folder), ISOLATED)
        tested, base = tested.with_files(shown._inputs.tree.edits), tested.folder
        document = {"schema": scenarios.SCHEMA_VERSION} | document | scenarios.cwd_keys(tested.folder, target)
    else:
        tested, base = scenarios.project_of(scenario, ".", {}), MEMORY_PROJECT

    def portable(path: str) -> str:
        if paths.is_within(path, tested.root):
            name = paths.relative(path, base) or "."
            return f"./{name}" if name.startswith("~") else name
        home = shown._inputs.given.home
        return f"~/{paths.relative(path, home)}" if home != paths.ROOT and paths.is_within(path, home) else path

    start = tested.start()
    entries = raw_entries.with_paths(document["events"], portable)
    entries = list(_expecting(entries, Evidence.of(start._conversation), scenarios.locator(scenario, start), portable))
    saved = {key: value for key, value in document.items() if key != "events"} | {"events": entries}
    result = scenarios.run(scenarios.from_dict(saved, "The timeline"), tested)
    played = (scenarios.play(scenario, shown), result.session)
    seen, expected = (current.ever_loaded(session._conversation.history) for session in played)
    warning = warning_on_saving(
        sum(not expectation.passed for expectation in result.expectations),
        [shown._inputs.names(path) for path in seen if path not in expected],
        has_unsaved_edits=has_unsaved_edits,
    )
    return SavedScenario(yaml.safe_dump(saved, allow_unicode=True, sort_keys=False, width=120), warning)


def save_events(project: Project, events: Iterable[Event], path: StrPath) -> str:
    """Write a scenario of `events`, and return what to know about it. No other kind of file is replaced."""
    tree, given = project._inputs.tree, project._inputs.options
    if not isinstance(tree.base, Disk) or tree.revision:
        raise CtxsimError("Only a timeline of the files on disk can be saved, since pytest plays it on those.")
    target = native.absolute(path)
    file = scenarios.output_file(native.outer(target))
    settings = {key: given.get(key) for key in IN_SCENARIOS if given.get(key)}
    document = settings | {"events": list(map(entry_of, events))}
    saved = scenario_file(document, project, target, has_unsaved_edits=bool(tree.edits))
    file.write(saved.text)
    return saved.warning


def _expecting(entries: list[Any], evidence: Evidence, locate: _Respell, spell: _Respell) -> Iterator[Any]:
    """Yield the entries of one conversation, the main one or a subagent's. `evidence` is its start."""
    before = None
    for entry, expected in raw_entries.by_step(entries):
        if entry is not None:
            event = events_of(scenarios.from_dict({"events": [entry]}, "The timeline").events)[0].with_paths(locate)
            if isinstance(event, Subagent) and (inside := evidence.inside(type(event)(event.type))).steps:
                entry = raw_entries.opened(entry)
                entry = entry | {"events": list(_expecting(entry.get("events", []), inside, locate, spell))}
            before, evidence = evidence, evidence.after(event)
            yield entry
        if not expected and (claims := current.claims(evidence, before)):
            expected = [{key: list(map(spell, files)) for key, files in claims.items()}]
        yield from ({"expect": expect} for expect in expected)
