import re
import sys

from ctxsim.text.javascript import SPACE, WHITE_SPACE


def test_the_expression_for_a_space_takes_exactly_the_white_space_of_javascript():
    every_character = "".join(map(chr, range(sys.maxunicode + 1)))
    assert sorted(re.findall(SPACE, every_character)) == sorted(WHITE_SPACE)
