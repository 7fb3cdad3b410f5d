"""The tree stays one that a stranger can find their way in."""

import ast
import re
import sys
import tomllib
from collections import defaultdict
from itertools import chain
from pathlib import Path

import ctxsim

PACKAGE = Path(ctxsim.__file__).parent
MODULES = {path.relative_to(PACKAGE): ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")}
PUBLISHED_AS = {"frontmatter": "python-frontmatter", "markdown_it": "markdown-it-py", "yaml": "pyyaml"}
MOST_MODULES = 22
SAME_THING = {"Context"}
"""The API's is the engine's, with the methods that draw it."""


def test_no_two_classes_share_a_name():
    places = defaultdict(list)
    for path, module in MODULES.items():
        for node in module.body:
            if isinstance(node, ast.ClassDef):
                places[node.name.lstrip("_")].append(str(path))
    assert {name: paths for name, paths in places.items() if len(paths) > 1 and name not in SAME_THING} == {}


def test_no_folder_holds_too_many_modules():
    folders = defaultdict(int)
    for path in MODULES:
        folders[str(path.parent)] += path.name != "__init__.py"
    assert {folder: count for folder, count in folders.items() if count > MOST_MODULES} == {}


def test_each_module_and_package_says_what_it_is():
    assert [str(path) for path, module in MODULES.items() if not ast.get_docstring(module)] == []


def test_each_library_that_is_imported_is_declared():
    project = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = chain(project["dependencies"], *project["optional-dependencies"].values())
    declared = {re.split(r"[^\w-]", requirement)[0] for requirement in requirements} | {"ctxsim", "pytest"}
    imported = {
        name.partition(".")[0]
        for module in MODULES.values()
        for node in ast.walk(module)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in ([node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names])
    }
    libraries = {PUBLISHED_AS.get(name, name.replace("_", "-")) for name in imported - sys.stdlib_module_names}
    assert libraries - declared == set()
