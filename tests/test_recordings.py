"""Every recording of a real client, played in memory."""

import pytest

from tests.support import recordings

RECORDINGS = [
    pytest.param(name, client, group["steps"], id=f"{name}-{client}")
    for name in recordings.names()
    for group in recordings.load(name)["recorded"]
    for client in group["clients"]
]


@pytest.mark.parametrize(("name", "client", "recorded"), RECORDINGS)
def test_the_simulation_equals_the_recording(name, client, recorded):
    assert recordings.simulated(recordings.load(name), client=client) == recorded
