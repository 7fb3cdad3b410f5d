"""A few random cases against a real client."""

import pytest

from ctxsim.live import recorder
from ctxsim.live.differential import runner
from ctxsim.live.differential.generator import generate

pytestmark = pytest.mark.client


@pytest.mark.parametrize("seed", range(1, 7))
def test_the_simulation_equals_a_fresh_recording(version, seed):
    written = generate(seed)
    assert runner.difference(written, version, recorder.record(written, version)) is None
