"""The three counters."""

import sys

import pytest
import requests
import tiktoken.registry
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxsim.errors import CtxsimError
from ctxsim.tokens import counter
from ctxsim.tokens.estimate import WEIGHTS, estimate, features

SAMPLES = {
    "English": (
        "# Working here\n\nRun the tests before you commit, and keep each change small enough to review.\n\n"
        "- Use `make lint` to check the style of the files that you touched.\n"
        "- Never edit generated files: change the schema and build them again.\n"
        "- When a request fails, log its identifier and return a clear error to the caller.\n"
    ),
    "Chinese": (
        "# 开发约定\n\n提交代码之前请先运行全部测试，每次修改应当尽量小，以便审查。\n\n"
        "- 使用 `make lint` 检查修改过的文件。\n- 不要直接编辑生成的文件，应当修改模式之后重新构建。\n"
    ),
    "Japanese": (
        "# 開発のルール\n\nコミットする前にすべてのテストを実行し、変更はレビューしやすい大きさにしてください。\n\n"
        "- 変更したファイルは `make lint` で確認します。\n- 生成されたファイルは直接編集しないでください。\n"
    ),
    "Korean": (
        "# 개발 규칙\n\n커밋하기 전에 모든 테스트를 실행하고, 변경 사항은 검토하기 쉽게 작게 유지하세요.\n\n"
        "- 수정한 파일은 `make lint` 로 확인합니다.\n- 생성된 파일은 직접 편집하지 마세요.\n"
    ),
    "Russian": (
        "# Правила работы\n\nПеред коммитом запустите все тесты и старайтесь делать изменения небольшими.\n\n"
        "- Проверяйте изменённые файлы командой `make lint`.\n"
        "- Не редактируйте созданные файлы вручную: измените схему и соберите их заново.\n"
    ),
    "code": (
        "export async function loadOrders(userId: string, limit = 20): Promise<Order[]> {\n"
        "  const response = await fetch(`/api/users/${userId}/orders?limit=${limit}`);\n"
        "  if (!response.ok) {\n    throw new Error(`Request failed: ${response.status}`);\n  }\n"
        "  return response.json();\n}\n"
    ),
    "table": (
        "| Service | Port | Owner | Timeout |\n| --- | --- | --- | --- |\n| gateway | 8080 | platform | 30 s |\n"
        "| billing | 8443 | payments | 120 s |\n| search | 9200 | discovery | 5 s |\n"
    ),
}
OTHER_SAMPLES = {
    "Greek": "Πριν από κάθε υποβολή, εκτελέστε όλες τις δοκιμές και διαβάστε τις οδηγίες του έργου.",
    "Hebrew": "לפני כל שינוי יש להריץ את כל הבדיקות ולקרוא את הוראות הפרויקט.",
    "Thai": "ก่อนส่งการเปลี่ยนแปลง โปรดรันการทดสอบทั้งหมดและอ่านคำแนะนำของโครงการ",
    "Georgian": "ცვლილებების გაგზავნამდე გაუშვით ყველა ტესტი და წაიკითხეთ პროექტის წესები.",
    "Amharic": "ለውጦችን ከመላክዎ በፊት ሁሉንም ሙከራዎች ያሂዱ።",
    "Armenian": "Փոփոխություններն ուղարկելուց առաջ գործարկեք բոլոր թեստերը։",
    "emoji": "🚀🎉🔥👍🧪📦🐛🔒",
}
CLAUDE_COUNTS = {
    "English": 90,
    "Chinese": 88,
    "Japanese": 83,
    "Korean": 106,
    "Russian": 91,
    "code": 108,
    "table": 85,
    "Greek": 53,
    "Hebrew": 42,
    "Thai": 58,
    "Georgian": 50,
    "Amharic": 42,
    "Armenian": 38,
    "emoji": 22,
}
"""From ctok 1.3.0. The texts are short, so the estimate is further off than on files."""
OLDER_CLAUDE_COUNTS = {
    "English": 71,
    "Chinese": 86,
    "Japanese": 81,
    "Korean": 104,
    "Russian": 88,
    "code": 79,
    "table": 67,
    "Greek": 52,
    "Hebrew": 41,
    "Thai": 57,
    "Georgian": 49,
    "Amharic": 41,
    "Armenian": 37,
    "emoji": 22,
}
COUNTS = {"4.6": OLDER_CLAUDE_COUNTS, "4.7": CLAUDE_COUNTS}
CHEAPEST = {"4.6": 1, "4.7": 6}
"""The tokens of a hundred of the cheapest character."""
each_tokenizer = pytest.mark.parametrize("tokenizer", COUNTS)


@pytest.fixture(autouse=True)
def _fresh_counters():
    counter.cache_clear()
    yield
    counter.cache_clear()


@pytest.mark.parametrize("name", SAMPLES)
@each_tokenizer
def test_the_estimate_is_near_the_claude_count(name, tokenizer):
    assert counter("estimate", tokenizer).count(SAMPLES[name]) == pytest.approx(COUNTS[tokenizer][name], rel=0.15)


@pytest.mark.parametrize("name", OTHER_SAMPLES)
@each_tokenizer
def test_the_estimate_is_sane_on_other_scripts(name, tokenizer):
    assert estimate(OTHER_SAMPLES[name], tokenizer) == pytest.approx(COUNTS[tokenizer][name], rel=0.4)


@each_tokenizer
@settings(derandomize=True, deadline=None, database=None)
@given(st.text(st.characters(exclude_categories=())), st.text())
def test_only_empty_text_is_free_and_more_text_never_costs_less(tokenizer, text, more):
    assert (estimate(text, tokenizer) == 0) == (text == "")
    assert 0 <= estimate(text, tokenizer) <= estimate(text + more, tokenizer)


@each_tokenizer
def test_every_first_byte_of_a_character_has_a_price(tokenizer):
    for code in [*range(0x800), *range(0x800, 0x110000, 0x800)]:
        assert CHEAPEST[tokenizer] <= estimate(chr(code) * 100, tokenizer) <= max(WEIGHTS[tokenizer].values()), hex(
            code
        )


@each_tokenizer
def test_the_claude_counter_leaves_out_the_frame_of_the_message(tokenizer):
    pytest.importorskip("ctok", reason="needs the extra `exact`, on Python 3.12 or newer")
    count = counter("claude").for_tokenizer(tokenizer).count
    assert count("") == 0
    assert {name: count(text) for name, text in (SAMPLES | OTHER_SAMPLES).items()} == COUNTS[tokenizer]


def test_without_ctok_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "ctok", None)
    with pytest.raises(CtxsimError, match=r"needs ctok.*\[exact\].*Python 3\.12"):
        counter("claude")


def test_tiktoken_counts_a_special_token_as_text(monkeypatch):
    tiny = {
        "name": "tiny",
        "pat_str": r"\S+|\s+",
        "mergeable_ranks": {bytes([byte]): byte for byte in range(256)} | {b"ab": 256},
        "special_tokens": {"<end>": 257},
    }
    monkeypatch.setattr(tiktoken.registry, "ENCODING_CONSTRUCTORS", {"tiny": lambda: tiny})
    monkeypatch.setattr(tiktoken.registry, "ENCODINGS", {})
    found = counter("tiktoken:tiny")
    assert found.name == "tiktoken:tiny"
    assert found.for_tokenizer("4.6") is found
    assert [found.count(text) for text in ("", "abab c", "<end>", "é")] == [0, 4, 5, 2]


def _offline(url):
    raise requests.ConnectionError(url)


def _login_page(url):
    response = requests.Response()
    response.status_code, response._content = 200, b"<html>Sign in</html>"
    return response


@pytest.mark.parametrize("get", [_offline, _login_page])
def test_without_its_vocabulary_tiktoken_says_what_to_do(get, monkeypatch, tmp_path):
    monkeypatch.setattr(requests, "get", get)
    monkeypatch.setattr(tiktoken.registry, "ENCODINGS", {})
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    with pytest.raises(CtxsimError, match=r"could not fetch the vocabulary of cl100k_base.*TIKTOKEN_CACHE_DIR"):
        counter("tiktoken:cl100k_base")


@pytest.mark.parametrize(("name", "choice"), [("words", "estimate, claude"), ("tiktoken:none", "cl100k_base")])
def test_a_wrong_name_is_answered_with_the_right_ones(name, choice):
    with pytest.raises(CtxsimError, match=choice):
        counter(name)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("abA0 \t\n-.éіъҢα—の漢한😀"), st.integers(1, 200), st.sampled_from(list(WEIGHTS)))
def test_the_estimate_is_the_weighted_sum_of_the_features(part, times, tokenizer):
    text = f"{part * times}x"
    hundredths = sum(WEIGHTS[tokenizer][key] * count for key, count in features(text, tokenizer).items())
    assert estimate(text, tokenizer) == max((hundredths + 50) // 100, 1)
