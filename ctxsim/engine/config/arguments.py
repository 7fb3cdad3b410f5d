"""Claude Code's command line, as far as it bears on context."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from ctxsim.errors import CtxsimError

SOURCES = ("user", "project", "local")

_FLAGS: Mapping[str, Literal["none", "one", "many"]] = {
    "--add-dir": "many",
    "--agent": "one",
    "--agents": "one",
    "--append-subagent-system-prompt": "one",
    "--append-system-prompt": "one",
    "--append-system-prompt-file": "one",
    "--autocompact": "one",
    "--bare": "none",
    "--dangerously-skip-permissions": "none",
    "--disable-slash-commands": "none",
    "--disallowedTools": "many",
    "--mcp-config": "many",
    "--model": "one",
    "--permission-mode": "one",
    "--plugin-dir": "one",
    "--safe-mode": "none",
    "--setting-sources": "one",
    "--settings": "one",
    "--strict-mcp-config": "none",
    "--system-prompt": "one",
    "--system-prompt-file": "one",
    "--tools": "many",
}
_ALIASES = {"--disallowed-tools": "--disallowedTools"}


class Arguments(NamedTuple):
    given: Mapping[str, Sequence[str]]
    ignored: tuple[str, ...]

    def has(self, flag: str) -> bool:
        return flag in self.given

    def all(self, flag: str) -> Sequence[str]:
        return self.given.get(flag, ())

    def last(self, flag: str) -> str | None:
        return self.given[flag][-1] if flag in self.given else None

    def without(self, flag: str) -> "Arguments":
        return Arguments({name: values for name, values in self.given.items() if name != flag}, self.ignored)

    @property
    def sources(self) -> tuple[str, ...]:
        listed = self.last("--setting-sources")
        return SOURCES if listed is None else tuple(name.strip() for name in listed.split(",") if listed)


def parse(words: Sequence[str]) -> Arguments:
    given: dict[str, list[str]] = {}
    ignored = []
    pending = list(reversed(words))
    while pending:
        word = pending.pop()
        flag, equals, attached = word.partition("=")
        flag = _ALIASES.get(flag, flag)
        if flag not in _FLAGS:
            ignored.append(word)
            continue
        values = given.setdefault(flag, [])
        if equals:
            values.append(attached)
        elif _FLAGS[flag] != "none":
            if not pending:
                raise CtxsimError(f"Claude Code's argument {flag} needs a value.")
            values.append(pending.pop())
            while _FLAGS[flag] == "many" and pending and not pending[-1].startswith("-"):
                values.append(pending.pop())
    arguments = Arguments(given, tuple(ignored))
    for source in arguments.sources:
        if source not in SOURCES:
            raise CtxsimError(f"--setting-sources takes user, project and local, not {source!r}.")
    return arguments
