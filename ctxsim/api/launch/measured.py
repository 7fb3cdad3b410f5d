"""Reading the measured sizes: the project's from ctxsim.toml, and the user's own from their configuration folder."""

from typing import Any

from ctxsim import paths
from ctxsim.api.launch.config_values import Refused, count, keys, plain, table_of
from ctxsim.engine.config.launch import Launch
from ctxsim.engine.config.measured import MeasuredSizes
from ctxsim.errors import CtxsimError
from ctxsim.fs.interface import FileSystem
from ctxsim.paths import native

SCHEMA = 1
_sizes = keys(
    {
        "summary": count,
        "hooks": table_of(count),
        "mcp_servers": table_of(count),
        "extra_overhead": table_of(plain("a whole number", lambda value: type(value) is int)),
    }
)


def sizes(value: Any, key: str) -> MeasuredSizes:
    return MeasuredSizes(**_sizes(value, key))


_document = keys({"schema": plain(f"{SCHEMA}", lambda value: value == SCHEMA), "projects": table_of(sizes)})


def user_file(launch: Launch) -> str:
    named = native.inner(launch.env.get("XDG_CONFIG_HOME") or ".")
    folder = named if paths.is_absolute(named) else paths.child(launch.home, ".config")
    return paths.join(folder, "ctxsim/measured.json")


def of_user(fs: FileSystem, launch: Launch) -> dict[str, MeasuredSizes]:
    """Return the user's own sizes, by the top folder of each repository."""
    path = user_file(launch)
    text = None if launch.project_only else fs.text(path)
    if text is None:
        return {}
    import json

    try:
        document = json.loads(text)
        if not isinstance(document, dict):
            raise Refused("it is not a JSON object.")
        return dict(_document(document, "").get("projects", {}))
    except (Refused, ValueError, RecursionError) as error:
        problem = error if isinstance(error, Refused) else "it is not valid JSON."
        raise CtxsimError(f"{native.outer(path)}: {problem} Delete it, and run `ctxsim replay --learn`.") from None


def user_text(projects: dict[str, MeasuredSizes]) -> str:
    """Return the text of the user's file."""
    import json

    tables = {
        root: {name: value for name, value in measured._asdict().items() if value not in (None, {})}
        for root, measured in projects.items()
    }
    return json.dumps({"schema": SCHEMA, "projects": tables}, indent=1, sort_keys=True) + "\n"
