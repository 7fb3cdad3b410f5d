"""The chart of a conversation's requests."""

import random
import re
from xml.etree import ElementTree

import pytest

from ctxsim.report.html import replay_page, request_chart
from ctxsim.report.html.markup import tag
from ctxsim.transcripts.billing.cache import CacheMiss
from ctxsim.transcripts.billing.ledger import Request
from ctxsim.transcripts.billing.usage import Usage


def request(number, billed, *counts, compacted=False, miss=None, time=None):
    return Request(number, time, "m", Usage(billed), (*counts, *[0] * (9 - len(counts))), compacted, miss)


class Plot:
    """Reads values off a plot by its own axis, as a reader does."""

    def __init__(self, requests):
        self.root = ElementTree.fromstring(tag("svg", request_chart.plot(requests)))
        _, _, self.wide, self.high = map(float, self.root.find("svg[@viewBox]").get("viewBox").split())
        labels = self.root.findall("text[@dy='4']")
        self.axis = {int(text.text.replace(",", "")): float(text.get("y")[:-1]) / 100 for text in labels}

    def values(self, selector, share):
        """The values at which a path crosses the upright line at `share` of the width, lowest first."""
        found, x, y, top = [], 0, 0, max(self.axis)
        for letter, given in re.findall(r"([MLHV])([-\d. ]+)", self.root.find(f".//path[@{selector}]").get("d")):
            numbers = [float(number) for number in given.split()]
            if letter == "H" and min(x, numbers[0]) < share * self.wide < max(x, numbers[0]):
                found.append(top - top * y / self.high / self.axis[0])
            x, y = {"H": (numbers[0], y), "V": (x, numbers[0])}.get(letter, numbers)
        return pytest.approx(sorted(found), abs=top / 500)

    def marks(self, name):
        return [float(mark.get("x")[:-1]) for mark in self.root.find(f"g[@data-marks='{name}']")]


def test_the_bands_are_stacked_and_what_is_unexplained_reaches_the_line_or_lies_below_zero():
    plot = Plot([request(1, 1_000, 500, 200), request(2, 900, 500, 700)])
    expected = {
        "data-band='own'": ([0, 500], [0, 500]),
        "data-band='instructions'": ([500, 700], [500, 1_200]),
        "data-band='unexplained'": ([700, 1_000], [1_200, 1_200]),
        "data-band='overcounted'": ([0, 0], [-300, 0]),
        "class='billed'": ([1_000], [900]),
    }
    assert {name: (plot.values(name, 0.25), plot.values(name, 0.75)) for name in expected} == expected
    assert plot.root.find(".//path[@data-band='hooks']") is None


def test_marks_stand_over_their_requests():
    requests = [request(1, 9), request(2, 9, compacted=True), request(3, 9), request(4, 9, miss=CacheMiss.EXPIRED)]
    assert (Plot(requests).marks("compaction"), Plot(requests).marks("cache miss")) == ([37.5], [87.5])
    assert Plot(requests[1:3]).marks("compaction") == [25]


def test_one_request_is_a_chart_too():
    assert Plot([request(1, 1)]).values("class='billed'", 0.5) == [1]


def test_a_shared_column_keeps_the_peak_and_the_marks_of_its_other_requests():
    requests = [request(number, 100) for number in range(1, 4_001)]
    requests[2_003], requests[2_004] = request(2_004, 900), request(2_005, 10, compacted=True)
    plot = Plot(requests)
    assert plot.values("class='billed'", 2_003.5 / 4_000) == [900]
    assert plot.marks("compaction") == [50.11]


def test_20_000_requests_stay_small():
    dice, counts, requests = random.Random(0), [0] * 9, []
    for index in range(20_000):
        is_compacted = index % 150 == 0
        counts = [25_000, 3_000, 9_000, 2_000, 0, 0, 0, 0, 0] if is_compacted else counts
        counts[6] += dice.randrange(900)
        counts[dice.choice((1, 4, 5, 7, 7, 8, 8, 8))] += dice.randrange(1_500)
        time = f"2026-01-{1 + index // 4_000:02}T{index // 240 % 24:02}:{index // 4 % 60:02}:{dice.randrange(60):02}Z"
        miss = CacheMiss.EXPIRED if dice.random() < 0.02 else None
        billed = sum(counts) + dice.randrange(-200, 900)
        requests.append(request(index + 1, billed, *counts, compacted=is_compacted, miss=miss, time=time))
    page = replay_page.page("session", requests, ())
    assert "Each column shows the largest of 50 requests." in page
    assert len(page.encode()) < 500_000
    assert len(request_chart.picture(requests)) < 150_000
