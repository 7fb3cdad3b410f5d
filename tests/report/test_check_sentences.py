"""Every type of evidence that a check can yield has its sentences."""

import pkgutil
from importlib import import_module

import pytest

from ctxsim.analysis.checks import subjects
from ctxsim.report.checks.finding import sentences_for

PARTS = {"OtherScope"}
"""These only stand inside other evidence."""
SUBJECTS = sorted(module.name for module in pkgutil.iter_modules(subjects.__path__))


@pytest.mark.parametrize("subject", SUBJECTS)
def test_each_type_of_evidence_has_a_sentence_function(subject):
    module = import_module(f"{subjects.__name__}.{subject}")
    classes = (value for name, value in vars(module).items() if isinstance(value, type) and not name.startswith("_"))
    evidence = [value for value in classes if value.__module__ == module.__name__ and value.__name__ not in PARTS]
    assert set(sentences_for(evidence[0])) == set(evidence)
