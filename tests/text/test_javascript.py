import re
import sys

from ctxsim.text.javascript import NOT_SPACE, SPACE, WHITE_SPACE


def test_the_expressions_for_spaces_follow_exactly_the_white_space_of_javascript():
    every_character = "".join(map(chr, range(sys.maxunicode + 1)))
    assert sorted(re.findall(SPACE, every_character)) == sorted(WHITE_SPACE)
    assert sorted(re.sub(NOT_SPACE, "", every_character)) == sorted(WHITE_SPACE)
