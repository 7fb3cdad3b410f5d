"""The cost of some turns, at list prices and at the user's own."""

import re
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import genai_prices
import pytest

from ctxsim import CtxsimError, Project
from ctxsim.analysis import prices
from ctxsim.engine.tables.models import LATEST_LINEUP

FILES = {"CLAUDE.md": "Run the tests before you commit.\n" * 20}


def start(**options):
    return Project.from_files(FILES, **options).start()


def test_list_prices_are_those_of_the_model_and_need_no_network(monkeypatch):
    monkeypatch.delattr(socket, "socket")
    session = start(model="claude-haiku-4-5")
    listed, typed = session.cost(7), session.cost(7, input=1, cache_write=1.25, cache_write_1h=2, cache_read=0.1)
    amounts = [(cost.uncached, cost.cached, cost.cached_1h) for cost in (listed, typed)]
    assert amounts[0] == pytest.approx(amounts[1])
    assert listed.cached < listed.cached_1h < listed.uncached
    assert (listed.model, listed.currency) == ("claude-haiku-4-5", "USD")
    assert (typed.model, typed.currency, typed.price_date) == (None, None, None)


@pytest.mark.parametrize("client", Project.CLIENTS)
def test_the_default_model_of_each_version_has_a_price(client):
    assert start(client=client).cost().cached_1h > 0


@pytest.mark.parametrize("name", ["opus", "sonnet[1m]", "haiku", "fable", "us.anthropic.claude-opus-4-6-v1"])
def test_an_alias_or_a_providers_id_finds_its_model(name):
    assert start(model=name).cost().model in LATEST_LINEUP.rows


def test_a_long_request_pays_the_higher_rate_for_all_of_its_tokens():
    session = start(model="claude-sonnet-4-5[1m]").apply("prompt:" + "word " * 250_000)
    short, long = (step.context.budget.total for step in session.steps)
    assert short < 200_000 < long
    assert session.cost().uncached == pytest.approx((3 * short + 6 * long) / 1e6)


def test_a_model_without_a_price_is_named_and_own_prices_still_work():
    session = start(model="house-model")
    with pytest.raises(CtxsimError, match=r"no price for the model house-model.*--prices"):
        session.cost()
    assert session.cost(input=1e6).uncached == session.context.budget.total


def test_the_date_is_that_of_the_oldest_allowed_release(monkeypatch):
    version, day = prices._OLDEST_PRICES
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert any(needed.startswith(f"genai-prices>={version},") for needed in project["dependencies"])
    monkeypatch.setattr(genai_prices, "__version__", version)
    assert start().cost().price_date == day
    monkeypatch.setattr(genai_prices, "__version__", "0.99.0")
    assert (start().cost().price_source, start().cost().price_date) == ("genai-prices 0.99.0", f"after {day}")


@pytest.mark.parametrize("given", [{}, {"input": 1, "cache_write": 2, "cache_write_1h": 3, "cache_read": 0.1}])
@pytest.mark.parametrize(
    ("variable", "value", "is_off"),
    [
        ("DISABLE_PROMPT_CACHING", "1", True),
        ("DISABLE_PROMPT_CACHING", "0", False),
        ("DISABLE_PROMPT_CACHING_SONNET", "1", True),
        ("DISABLE_PROMPT_CACHING_OPUS", "1", False),
    ],
)
def test_without_caching_there_is_no_cached_figure(variable, value, is_off, given):
    cost = start(model="sonnet", env={variable: value}).cost(3, **given)
    assert (cost.cached is None, cost.cached_1h is None) == (is_off, is_off)
    assert cost.caching_off == (variable if is_off else None)


def test_the_one_hour_price_can_be_given_alone():
    session = start()
    cost = session.cost(3, input=1, cache_write_1h=2e6, cache_read=0)
    assert (cost.cached, cost.cached_1h) == (None, 2 * session.context.budget.total)


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ({"cache_write": 1, "cache_read": 1}, "need that of `input`"),
        ({"input": 1, "cache_write_1h": 1}, "two prices"),
        ({"input": 1, "cache_write_1h": -1, "cache_read": 1}, "0 or more"),
        ({"input": float("nan")}, "0 or more"),
    ],
)
def test_wrong_prices_get_one_sentence(given, problem):
    with pytest.raises(CtxsimError, match=problem):
        start().cost(**given)


@pytest.mark.parametrize(("flags", "turns"), [(["--cost"], 1), (["--turns", "4"], 4)])
def test_the_command_shows_the_source_and_date_of_list_prices(cli, tmp_path, flags, turns):
    words = ["show", "-C", tmp_path, "--model", "claude-opus-4-6", *flags]
    shown = " ".join(cli(*words).out.split())
    assert re.search(r"in US dollars.*one-hour cache.*claude-opus-4-6, from genai-prices .*\d{4}-\d\d-\d\d", shown)
    cost = cli(*words, "--json").json["cost"]
    assert (cost["turns"], cost["model"], cost["currency"]) == (turns, "claude-opus-4-6", "USD")


def test_typed_prices_win(cli, tmp_path):
    typed = "input=1,cache-write-1h=2,cache-read=0"
    cost = cli("show", "-C", tmp_path, "--cost", "--prices", typed, "--json").json["cost"]
    assert (cost["model"], cost["uncached"]) == (None, pytest.approx(cost["tokens"] / 1e6))
    assert cost["cached_1h"] == pytest.approx(2 * cost["uncached"])


def test_own_prices_do_not_import_the_price_list():
    code = (
        "import sys, ctxsim; ctxsim.Project.from_files({}).start().cost(input=1); print('genai_prices' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
