"""One instruction file, read as Claude Code reads it."""

from dataclasses import dataclass
from functools import cached_property

from ctxsim.caches import text_cache
from ctxsim.engine.decisions import Reason
from ctxsim.engine.tables.clients import Client
from ctxsim.engine.world import World, cached_per_world
from ctxsim.errors import naming
from ctxsim.text.markdown.document import Document, prepare
from ctxsim.text.patterns.pattern_set import PatternSet, conditions
from ctxsim.text.yaml import frontmatter


@dataclass(eq=False, repr=False)
class InstructionFile:
    """Its raw text, and what Claude Code makes of it."""

    raw: str
    document: Document
    client: Client
    path: str

    @cached_property
    def conditions(self) -> PatternSet | None:
        """Its `paths`, which count only where it is reached as a rule or through one."""
        with naming(self.path):
            return _conditions(self.raw, self.client)


@text_cache(4096)
def _conditions(raw: str, client: Client) -> PatternSet | None:
    return conditions(frontmatter.parse(raw, client.yaml), client.patterns)


@cached_per_world
def read(world: World, path: str) -> InstructionFile | Reason:
    """The file at `path`, or why it gives no text."""
    entry = world.fs.stat(path)
    if entry is None:
        return Reason.MISSING
    if entry.kind != "file":
        return Reason.NOT_A_FILE
    if entry.size > world.client.instruction_bytes:
        return Reason.TOO_LARGE
    raw = world.fs.text(path)
    if raw is None:
        return Reason.UNREADABLE
    with naming(path):
        document = prepare(raw, world.client.text)
    if any(found.refusal == "nul" for found in document.imports):
        return Reason.NUL_IN_IMPORT
    return InstructionFile(raw, document, world.client, path) if document.text else Reason.EMPTY
