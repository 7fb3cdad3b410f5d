"""A replay in a notebook: its own drawing, and the widget."""

from xml.etree import ElementTree

import pytest

from ctxsim import CtxsimError
from ctxsim.widgets import replay_chart
from tests.transcripts.billed_logs import SECRET, six_requests
from tests.transcripts.writer import Log
from tests.widgets.support import Page, control, screen


@pytest.fixture
def log(tmp_path):
    return six_requests(tmp_path / "session.jsonl")


def test_a_replay_draws_itself(shop, log):
    replay = shop.replay(log)
    page = Page(replay)
    assert "6 requests · 80,000 tokens in the largest · 1 compaction · 1 cache miss" in page.text
    assert page.row("billed") == ["billed", "2,000", "-43,000"]
    assert "likely after a pause" in page.row("request 3")[1]
    assert {"prompts", "unexplained", "billed", "compaction", "cache miss"} <= set(page.labels)
    assert "hooks" not in page.labels
    assert list(ElementTree.fromstring(replay._repr_svg_()).itertext()) == page.labels
    assert SECRET not in replay._repr_html_()
    assert [row["billed"] for row in replay.records()][:2] == [40_000, 50_000]


def test_a_log_without_usage_says_so(shop, tmp_path):
    with Log(tmp_path / "bare.jsonl") as log:
        log.reply()
    replay = shop.replay(log.path)
    assert "nothing to draw" in Page(replay).text
    assert (replay._repr_svg_(), replay.records()) == (None, [])
    with pytest.raises(CtxsimError, match="nothing to draw"):
        replay_chart(shop.replay(log.path))


def test_the_controls_choose_a_request(shop, log):
    chart = replay_chart(shop.replay(log))
    assert (chart.request, control(chart, "Next mark").disabled) == (6, True)
    control(chart, "Previous mark").click()
    control(chart, "Previous mark").click()
    assert (control(chart, "Request").value, control(chart, "Previous mark").disabled) == (3, True)
    assert "likely after a pause" in screen(chart).text
    control(chart, "Request").value = 4
    shown = screen(chart)
    assert shown.row("billed") == ["billed", "80,000", "+20,000"]
    assert ("</script><img src=x" in shown.text, len(shown.pictures)) == (True, 1)


def test_the_chart_narrows_and_always_holds_the_request(shop, log):
    chart = replay_chart(shop.replay(log))
    control(chart, "Shown").value = (1, 2)
    assert chart.request == 2
    assert "2 requests · 50,000 tokens in the largest · 0 compactions" in screen(chart).text
    chart.request = 5
    assert chart.shown == control(chart, "Shown").value == (1, 5)
    for name, value in (("request", 7), ("request", 1.0), ("shown", (0, 3))):
        with pytest.raises(CtxsimError, match="they run from 1 to 6"):
            setattr(chart, name, value)
    assert repr(chart) == "<ReplayChart at request 5 of 6: 45,000 tokens>"
