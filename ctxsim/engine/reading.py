"""The ways in which a file's own text enters: the Read tool, a mention, a shell command."""

import re
from dataclasses import replace

from ctxsim.engine import agents_md, lazy, shell
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Bash, Glob, Grep, Mention, Read
from ctxsim.engine.items import Kind
from ctxsim.engine.table import Known, Met, Sight
from ctxsim.engine.turn import Turn
from ctxsim.engine.world import World, remembered
from ctxsim.fs import paths
from ctxsim.fs.interface import Entry
from ctxsim.text.javascript import WHITE_SPACE, length

_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf")
_MENTION = re.compile(rf'(?:\A|[{WHITE_SPACE}])@(?:"([^"]+)"|([^{WHITE_SPACE}]*[A-Za-z0-9_]))')
_LINES = re.compile(r"([^#]+)(?:#L([0-9]{1,9})(?:-([0-9]{1,9}))?)?.*", re.DOTALL)
_PAGE_SHARE = 0.85
_SHELL_VARIABLES = ("BASH_MAX_OUTPUT_LENGTH", "LANG", "LC_ALL", "LC_CTYPE")


def accepts(turn: Turn, event: Read) -> bool:
    return turn.lets_pass(refusal(turn, event.path))


def read(turn: Turn, event: Read) -> bool:
    path = event.path
    turn.touched += (path,)
    succeeded = _read_file(turn, path)
    lazy.trigger(turn, path)
    if succeeded:
        agents_md.on_read(turn, path)
    return succeeded


def accepts_search(turn: Turn, event: Grep | Glob) -> bool:
    return not turn.client.extras.refuses_bad_search_path or _can_search(turn, event)


def search(turn: Turn, event: Grep | Glob) -> bool:
    if not _can_search(turn, event):
        return False
    turn.decide(Decision(event.path, Reason.NO_TRIGGER, "a search loads no instructions"))
    turn.add_text("tool_result", event.path, None, event.name)
    return True


def permits_command(turn: Turn, event: Bash) -> bool:
    viewed = _outcome(turn.world, event.command, turn.shell_folder).viewed
    return all(turn.lets_pass(_denial(turn, path)) for path in viewed)


def run_command(turn: Turn, event: Bash) -> bool:
    setup, client, outcome = turn.setup, turn.client, _outcome(turn.world, event.command, turn.shell_folder)
    stays = client.shell_keeps_folder and not setup.switch("CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR")
    turn.shell_folder = outcome.folder if stays and setup.is_working(outcome.folder) else setup.cwd
    turn.add_text("tool_result", None, outcome.shown, event.name)
    for path in outcome.undecided:
        turn.decide(Decision(path, Reason.NO_TRIGGER, "it counts as viewed if the command succeeds, which is unknown"))
    for path in outcome.viewed:
        if path not in turn.table or (turn.table[path].how is Met.NAMED and path in outcome.whole):
            sight = Sight.WHOLE if path in outcome.whole else Sight.NONE if path in outcome.searched else Sight.PART
            turn.remember(path, Met.EXCERPTED if path in outcome.ranged else Met.WRITTEN, sight=sight)
    for path in filter(turn.table.__contains__, outcome.aimed_at):
        if turn.client.shell_view_triggers:
            lazy.trigger(turn, path)
        else:
            turn.decide(Decision(path, Reason.NO_TRIGGER, f"in {turn.client.version} a shell command loads nothing"))
    return not outcome.failed


def mention(turn: Turn, event: Mention) -> None:
    _attach_token(turn, event.path)


def attach_mentioned(turn: Turn, text: str) -> None:
    """Attach each `@path`, `@"a path"` or `@path#L3-5` of a text."""
    for token in dict.fromkeys(quoted or plain for quoted, plain in _MENTION.findall(text)):
        _attach_token(turn, token)


def shown(turn: Turn, path: str) -> str:
    return as_read(turn.fs.text(path) or "")


def as_read(text: str) -> str:
    """A file's text as the Read tool gives it, less the line numbers."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def rough_tokens(path: str, text: str) -> int:
    """The count that the client falls back on when the API gives none, as in recordings."""
    dense = paths.extension(path) in (".json", ".jsonl", ".jsonc")
    return int(length(text) / (2 if dense else 4) + 0.5)


def _can_search(turn: Turn, event: Grep | Glob) -> bool:
    found = turn.fs.is_folder(event.path) or (isinstance(event, Grep) and turn.fs.stat(event.path))
    return turn.lets_pass(None if found else Decision(event.path, Reason.CALL_FAILED, "there is no such folder"))


@remembered
def _outcome(world: World, command: str, folder: str) -> shell.Outcome:
    return shell.run(
        command,
        world.fs,
        folder=folder,
        home=world.setup.launch.home,
        variables={name: value for name in _SHELL_VARIABLES if (value := world.setup.variable(name))},
        checks_output=world.client.shell_checks_output,
        failure_slack=world.client.shell_failure_slack,
    )


def refusal(turn: Turn, path: str) -> Decision | None:
    """Why the Read tool does not try a path, if it does not."""
    if paths.extension(path) in turn.client.binary_extensions:
        return Decision(path, Reason.CALL_FAILED, "the client does not read binary files")
    return _denial(turn, path)


def _denial(turn: Turn, path: str) -> Decision | None:
    return turn.world.denials.of_path(path, "Read", folder=turn.shell_folder)


def _read_file(turn: Turn, path: str) -> bool:
    entry, known = turn.fs.stat(path), turn.table.get(path)
    if entry is None or entry.kind != "file":
        turn.decide(Decision(path, Reason.CALL_FAILED, "it is not a file" if entry else "there is no such file"))
        return False
    if paths.extension(path) in _MEDIA:
        turn.add_text("read", path, None, "read")
        return True
    reusable = (Met.READ,) if turn.client.rereads_lazy_files else (Met.READ, Met.LAZY, Met.STARTUP, Met.CHANGED)
    if known and known.how in reusable and known.is_current(entry):
        if known.how is Met.CHANGED:  # change-then-read-gives-no-text
            turn.remember(path, Met.READ)
        return True
    if entry.size > turn.client.read_bytes:
        turn.decide(Decision(path, Reason.CALL_FAILED, f"it is over {turn.client.read_bytes // 1024} KiB"))
        return False
    text = shown(turn, path)
    page = _first_page(turn, path, text)
    if page != text:
        turn.decide(Decision(path, Reason.CALL_FAILED, "it is too long for one read, so only its start is given"))
    _enter(turn, "read", path, page, partial=page != text)
    turn.calls[path] = replace(turn.table[path], time=turn.tick())
    return True


def _first_page(turn: Turn, path: str, text: str) -> str:
    tokens = rough_tokens(path, text)
    if tokens <= turn.client.read_tokens:
        return text
    lines = text.split("\n")
    return "\n".join(lines[: max(1, int(len(lines) * _PAGE_SHARE * turn.client.read_tokens / tokens))])


def _attach_token(turn: Turn, token: str) -> None:
    """A `#` ends the path, even in a file's name (mention-stops-at-hash). A `cd` moves it (mention-follows-cd)."""
    if "\0" not in token and (found := _LINES.fullmatch(token)):
        lines = slice(max(int(found[2]) - 1, 0), int(found[3] or found[2])) if found[2] else None
        _attach(turn, paths.locate(found[1], turn.shell_folder, turn.setup.launch.home), lines)


def _attach(turn: Turn, path: str, lines: slice | None = None) -> None:
    entry, known, client = turn.fs.stat(path), turn.table.get(path), turn.client
    if off := turn.setup.attachments_off:
        turn.decide(Decision(path, Reason.NO_TRIGGER, f"{off.name} turns mentions off", off.chain))
        return
    if not turn.lets_pass(_denial(turn, path)):
        return
    if not turn.lets_pass(refusal(turn, path)):
        agents_md.on_read(turn, path)  # agents-nested-binary-mention
        return
    loaded = []
    if entry and entry.kind == "folder":
        turn.decide(Decision(path, Reason.NO_TRIGGER, "a mentioned folder is only listed"))
        turn.add_text("tool_result", path, "\n".join(turn.fs.names(path)), "mention")
        return
    if entry and known and (known.is_current(entry) or _is_same_range(turn, known, entry, lines)):
        turn.decide(Decision(path, Reason.NO_TRIGGER, "the model has its present text already"))
    elif entry and entry.size > client.read_bytes and paths.extension(path) not in _MEDIA:
        turn.decide(Decision(path, Reason.NO_TRIGGER, f"it is over {client.read_bytes // 1024} KiB"))
    else:
        _attach_text(turn, path, lines)
        turn.touched += (path,)
        loaded = lazy.load(turn, path)
    # Unlike after a read, AGENTS.md files come first (agents-nested-mention-order).
    agents_md.on_read(turn, path)
    turn.add(*loaded)


def _is_same_range(turn: Turn, known: Known, entry: Entry, lines: slice | None) -> bool:
    return (
        not turn.client.repeats_mentioned_range
        and lines is not None
        and (known.lines, known.time) == (lines, entry.time)
    )


def _attach_text(turn: Turn, path: str, lines: slice | None) -> None:
    if not turn.fs.is_file(path):
        turn.decide(Decision(path, Reason.CALL_FAILED, "there is no such file"))
        return
    if paths.extension(path) in _MEDIA:
        turn.add_text("attachment", path, None, "mention")
        return
    rows = shown(turn, path).split("\n")
    text = "\n".join(rows[lines or slice(None)])
    if rough_tokens(path, text) > turn.client.read_tokens:
        turn.decide(Decision(path, Reason.CALL_FAILED, "it is too long to attach"))
    else:
        _enter(turn, "attachment", path, text, partial=False)
        # As in the shell, a range is the whole file only if it goes past the last line (mention-range-twice).
        if lines and (lines.start or lines.stop <= len(rows)):
            turn.table[path] = replace(turn.table[path], sight=Sight.PART, lines=lines)


def _enter(turn: Turn, kind: Kind, path: str, text: str, *, partial: bool) -> None:
    turn.add_text(kind, path, text, "read" if kind == "read" else "mention")
    turn.remember(path, Met.READ, partial=partial)
