"""The forms in which front ends show `Session.sections`."""

from collections.abc import Mapping
from typing import Any

from ctxsim.api.session import Session
from ctxsim.report.moving.sections import SectionsReport, sections_report


def report(session: Session) -> SectionsReport:
    return sections_report(session.sections(), session.context, session._conversation.state.setup)


def document(session: Session) -> Mapping[str, Any]:
    """Return the JSON of `ctxsim show --sections`."""
    from ctxsim.formats.moving import sections_json

    return sections_json(session._conversation, session.sections())
