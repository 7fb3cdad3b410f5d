import pytest

from ctxsim.analysis.paragraphs import Paragraph, split


@pytest.mark.parametrize("gap", [" ", "  ", "\t", "\n", " \r\n  ", "\xa0", "\u3000"])
def test_any_white_space_counts_as_one_space(gap):
    assert list(split(f"Keep it{gap}short.")) == [Paragraph(0, "Keep it short.")]


def test_items_and_code_are_paragraphs_and_headings_are_not():
    text = "# Style\nOne\ntwo.\n- Three\n\n```\nfour\n\n  five\n```\n@six.md\n~~~\nopen\n\n"
    found = [(1, "One two."), (3, "Three"), (5, "``` four five ```"), (11, "~~~ open")]
    assert list(split(text)) == found
