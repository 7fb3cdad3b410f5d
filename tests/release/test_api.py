"""The Python API. `api.yaml` lists each object's attributes, its methods with their parameters, and its records."""

import inspect
from collections.abc import Mapping
from inspect import Parameter

import pytest

import ctxsim
from ctxsim import CtxsimError, Injector, Project
from tests.release.objects import EVENTS, reach
from tests.release.released import FILES, stored

API = stored("api.yaml")
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


@pytest.fixture(scope="module")
def _reached():
    return {}


@pytest.fixture
def objects(_reached, ctxsim):
    """Made once, but inside a test, so that the scratch home is in place."""
    if not _reached:
        _reached.update(reach())
    return _reached | {"the ctxsim fixture": ctxsim}


def parameters(written):
    """Those of a signature as `api.yaml` writes it. `...` stands for a default that has no literal."""
    return inspect.signature(eval(f"lambda {written}: None")).parameters


def broken_parameters(written, function):
    then, now = parameters(written), inspect.signature(function).parameters
    for position, (name, old) in enumerate(then.items()):
        new = now.get(name)
        if old.kind in VARIADIC:
            # The keywords behind `**options` may become parameters; a test below passes each.
            if old.kind is Parameter.VAR_POSITIONAL and [p.kind for p in now.values()][position:][:1] != [old.kind]:
                yield f"*{name} has gone or moved"
        elif new is None or new.kind not in (old.kind, Parameter.POSITIONAL_OR_KEYWORD):
            yield f"{name} has gone, or is passed in another way"
        elif old.kind is not Parameter.KEYWORD_ONLY and list(now).index(name) != position:
            yield f"{name} has moved"
        elif old.default is not old.empty and (new.default is new.empty or old.default not in (..., new.default)):
            yield f"{name} has another default"
    for name, new in now.items():
        if name not in then and new.default is new.empty and new.kind not in VARIADIC:
            yield f"{name} is new and required"


@pytest.mark.parametrize("name", API)
def test_an_object_keeps_its_members(objects, name):
    found, released = objects[name], API[name]
    methods = released.get("methods", {})
    members = [*released.get("attributes", []), *methods]
    assert [member for member in members if not hasattr(found, member)] == []
    assert [one for one in released.get("attributes", []) if inspect.ismethod(getattr(found, one))] == []
    assert [
        f"{method}: {fault}"
        for method, written in methods.items()
        for fault in broken_parameters(written, getattr(found, method))
    ] == []
    if inspect.ismodule(found):
        assert set(members) <= set(found.__all__)
    if "records" in released:
        assert set(released["records"]) <= set(found.records()[0])
        assert "<" in found._repr_html_()


@pytest.mark.parametrize("name", [name for name in API if "fields" in API[name]])
def test_a_named_tuple_still_unpacks(objects, name):
    fields = API[name]["fields"]
    assert list(objects[name])[: len(fields)] == [getattr(objects[name], field) for field in fields]


def test_exported_classes_are_those_of_the_results(objects):
    for name in objects.keys() & set(ctxsim.__all__):
        assert isinstance(objects[name], getattr(ctxsim, name))
    assert all(isinstance(objects[name], ctxsim.Event) for name in EVENTS)


def test_collections_are_still_collections(objects):
    context = objects["Context"]
    assert list(context) == list(context.items)
    assert len(context) == len(context.items)
    assert isinstance(objects["Findings"], list)
    assert isinstance(objects["Footprints"], Mapping)
    assert len(objects["Workload"]) == 1


def test_every_reason_keeps_its_name_and_value(objects):
    reasons = type(objects["Reason"])
    released = stored("words.yaml")["reasons"]
    assert [str(reasons[word.upper()]) for word in released] == released
    assert [reasons(word) for word in released] == released


@pytest.mark.parametrize("name", [name for name, (word, _) in EVENTS.items() if word])
def test_an_event_word_means_its_class(name):
    word, arguments = EVENTS[name]
    start = Project.from_files(FILES | {"a.md": "Text.\n"}).start()
    assert start.apply(word).steps[1].event == start.apply(getattr(ctxsim, name)(*arguments)).steps[1].event


def test_auto_compact_is_an_event_word():
    assert str(Project.from_files(FILES).start().apply("auto-compact").steps[1].event) == "auto-compact"


def test_every_option_is_taken(tmp_path):
    options = {
        "client": "2.1.240",
        "mode": "print",
        "counter": "estimate",
        "home": tmp_path,
        "managed_dir": tmp_path,
        "env": {},
        "args": ["--append-system-prompt", "Answer in English."],
        "approve_imports": True,
        "project_only": True,
        "window": 123_000,
        "auto_compact": True,
        "summary_tokens": 7,
        "hook_outputs": {"tickets.sh": "Two are open."},
        "mcp_tokens": {"tracker": 9},
        "inject": ["claude-mem", "memsearch", "mcp-memory", "indexed-folder", Injector("own", ["start"], 1, 9)],
    }
    changed = Project.from_files({}).with_options(**options)
    for project in (Project(tmp_path, **options), Project.from_files({}, **options), changed):
        context = project.start().context
        assert (project.client, context.budget.window) == ("2.1.240", 123_000)
        assert "Answer in English." in context.text
        assert {"own", "claude-mem"} <= {item.name for item in context}


def test_the_recorded_clients_stay():
    assert set(stored("words.yaml")["clients"]) <= set(Project.CLIENTS)


def test_wrong_use_raises_the_exported_error():
    with pytest.raises(CtxsimError):
        Project.from_files({}).start().apply("no-such-event")


@pytest.mark.parametrize(
    ("name", "attribute", "value"),
    [
        ("Explorer", "file", "/home/dev/proj/web/cart.ts"),
        ("Explorer", "client", "2.1.240"),
        ("Explorer", "launch_folder", "/home/dev/proj/api"),
        ("Timeline", "events", (ctxsim.Clear(),)),
        ("Timeline", "step", 0),
    ],
)
def test_a_widget_can_be_set(objects, name, attribute, value):
    setattr(objects[name], attribute, value)
    assert getattr(objects[name], attribute) == value
