"""What commands print as JSON: the released fields, with the released values."""

import json
import re

import pytest
from jsonschema import validate

from tests.release.commands import DOCUMENTS, printed
from tests.release.released import REPOSITORY, STORED, breaks, corrected, stored
from tests.support.trees import lay_out

TRANSCRIPT = next((REPOSITORY / "tests/transcripts/lazy-and-compact/2.1.358").glob("*.jsonl"))


def schema(name, folder=STORED / "schemas"):
    return json.loads((folder / f"{name}.json").read_bytes())


def fields(root, node, at="", inside=()):
    """The path of every property, and each fixed word. The names of definitions are left out, as they may change."""
    if (name := node.get("$ref")) and name not in inside:
        yield from fields(root, root["$defs"][name.rpartition("/")[2]], at, (*inside, name))
    for key, child in node.get("properties", {}).items():
        yield f"{at}.{key}"
        yield from fields(root, child, f"{at}.{key}", inside)
    for child in (*node.get("anyOf", ()), *node.get("oneOf", ()), *node.get("allOf", ())):
        yield from fields(root, child, at, inside)
    for child in (node.get("items"), node.get("additionalProperties")):
        if isinstance(child, dict):
            yield from fields(root, child, f"{at}[]", inside)
    yield from (f"{at} = {word}" for word in node.get("enum", [node["const"]] if "const" in node else []))


@pytest.mark.parametrize("name", sorted(path.stem for path in (STORED / "schemas").iterdir()))
def test_a_published_schema_keeps_every_field(name):
    then, now = schema(name), schema(name, REPOSITORY / "docs/schemas")
    assert set(fields(then, then)) - set(fields(now, now)) == set()


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_command_prints_what_it_did(cli, repository, name):
    now = printed(cli, repository, name)
    validate(now, schema(DOCUMENTS[name][0]))
    if name == "check":  # A check that is added later may find more.
        now["findings"] = [finding for finding in now["findings"] if finding["code"] in stored("words.yaml")["codes"]]
    assert list(breaks(corrected(json.loads((STORED / "output" / f"{name}.json").read_bytes())), now)) == []


@pytest.mark.parametrize(("name", "words"), [("replay", []), ("replay-list", ["--list"]), ("replay-all", ["--all"])])
def test_a_replay_follows_the_released_schema(cli, repository, home, name, words):
    folder = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(repository))
    lay_out(folder, {TRANSCRIPT.name: TRANSCRIPT.read_text().replace("/home/dev/proj", str(repository))})
    result = cli("replay", *words, "--json")
    assert result.status == 0
    validate(result.json, schema(name))
