"""Findings for a CI service to show: SARIF 2.1.0, and the workflow commands of GitHub Actions."""

import json
import re
from collections.abc import Sequence
from hashlib import sha256
from os import fsencode
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ctxsim import paths
from ctxsim.analysis.checks.codes import CODES
from ctxsim.paths import native
from ctxsim.report.checks.finding import Finding
from ctxsim.report.escaping import safe

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_ROOT = "%SRCROOT%"
_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


def annotations(found: Sequence[Finding], root: str) -> str:
    """Return one workflow command for each finding. `root` is the top of the repository."""
    return "".join(f"{_annotation(finding, root)}\n" for finding in found)


def _annotation(finding: Finding, root: str) -> str:
    about: dict[str, object] = {"file": _from_root(finding.path, root), "line": finding.line}
    if finding.columns:
        about |= {"col": finding.columns[0] + 1, "endColumn": finding.columns[1]}
    about["title"] = finding.code
    properties = ",".join(f"{key}={_escaped(str(value), '[%:,]')}" for key, value in about.items())
    return f"::{_COMMANDS[finding.severity]} {properties}::{_escaped(finding.message, '%')}"


def _escaped(text: str, special: str) -> str:
    """`safe` leaves no line end, so no text can start a command of its own."""
    return re.sub(special, lambda found: f"%{ord(found[0]):02X}", safe(text))


def _from_root(path: str, root: str) -> str:
    return paths.relative(path, root) if paths.is_within(path, root) else native.outer(path)


def sarif(found: Sequence[Finding], root: str, client: str, model: str, counter: str) -> str:
    """Return the text of a SARIF log. `root` is the top of the repository."""
    from importlib.metadata import version

    rules = [_rule(code) for code in CODES]
    run = {
        "tool": {"driver": {"name": "ctxsim", "version": version("ctxsim"), "rules": rules}},
        "originalUriBaseIds": {_ROOT: {"uri": _uri(root).rstrip("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, root) for finding in found],
        "properties": {"client": client, "model": model, "counter": counter},
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _rule(code: str) -> dict[str, Any]:
    from ctxsim.report.checks.explanations import explanation

    about = explanation(code)
    return {
        "id": code,
        "shortDescription": {"text": about.summary},
        "fullDescription": {"text": _literal(f"{about.summary} {about.reason}")},
        "help": {"text": _literal(about.text), "markdown": _literal(about.markdown)},
        "defaultConfiguration": {"level": about.severity},
    }


def _literal(text: str) -> str:
    """In SARIF's texts, single braces make a placeholder."""
    return re.sub("[{}]", r"\g<0>\g<0>", text)


def _result(finding: Finding, root: str) -> dict[str, Any]:
    identity = repr((_from_root(finding.path, root), finding.subject.replace(root, "")))
    return {
        "ruleId": finding.code,
        "ruleIndex": list(CODES).index(finding.code),
        "level": finding.severity,
        # In a SARIF message, `[...](...)` makes a link.
        "message": {"text": _literal(safe(finding.message)).replace("](", "] (")},
        "locations": [_location(finding, root)],
        "relatedLocations": [{"id": number, **_location(other, root)} for number, other in enumerate(finding.also)],
        "partialFingerprints": {"subject/v1": sha256(identity.encode()).hexdigest()[:32]},
    }


def _location(finding: Finding, root: str) -> dict[str, Any]:
    artifact = {"uri": _uri(finding.path)}
    if paths.is_within(finding.path, root):
        artifact = {"uri": quote(fsencode(paths.relative(finding.path, root))), "uriBaseId": _ROOT}
    region = {"startLine": finding.line}
    if finding.columns:
        region |= {"startColumn": finding.columns[0] + 1, "endColumn": finding.columns[1] + 1}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _uri(path: str) -> str:
    return Path(native.outer(path)).as_uri()
