import re
from pathlib import Path

import yaml

from tests.support.trees import commit

DOCS = Path(__file__).parents[3] / "docs"


def test_the_tests_in_the_manual_pass_on_the_example_monorepo(pytester):
    page = (DOCS / "testing.md").read_text("utf-8")
    tests, [scenario] = (re.findall(rf"```{kind}\n(.*?)```", page, re.DOTALL) for kind in ("python", "yaml"))
    files = yaml.safe_load((DOCS / "examples/monorepo.yaml").read_text("utf-8"))["files"]
    files = {name: text for name, text in files.items() if not name.startswith(("~", ".git/"))}
    commit(pytester.path, files | {"test_it.py": "\n".join(tests), "it.ctxsim.yaml": scenario})
    result = pytester.runpytest_inprocess("-p", "no:hypothesispytest", "-p", "no:benchmark", "--ctxsim-update")
    result.assert_outcomes(passed=page.count("def test_") + 1)
