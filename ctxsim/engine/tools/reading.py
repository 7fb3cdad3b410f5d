"""The ways in which a file's own text enters: the Read tool, a mention, a shell command."""

import re
from dataclasses import replace

from ctxsim import paths
from ctxsim.engine import shell
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.events import Bash, Glob, Grep, Mention, Read
from ctxsim.engine.instructions import agents_md, lazy
from ctxsim.engine.items import Kind
from ctxsim.engine.state.seen_files import FileRecord, Portion, SeenAs
from ctxsim.engine.state.state import State
from ctxsim.engine.world import World, cached_per_world
from ctxsim.fs.interface import Entry
from ctxsim.text.javascript import WHITE_SPACE, length

_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf")
_MENTION = re.compile(rf'(?:\A|[{WHITE_SPACE}])@(?:"([^"]+)"|([^{WHITE_SPACE}]*[A-Za-z0-9_]))')
_LINES = re.compile(r"([^#]+)(?:#L([0-9]{1,9})(?:-([0-9]{1,9}))?)?.*", re.DOTALL)
_PAGE_SHARE = 0.85
_SHELL_VARIABLES = ("BASH_MAX_OUTPUT_LENGTH", "LANG", "LC_ALL", "LC_CTYPE")


def accepts(state: State, event: Read) -> bool:
    return state.allow_unless(refusal(state, event.path))


def read(state: State, event: Read) -> bool:
    path = event.path
    state.touched += (path,)
    succeeded = _read_file(state, path)
    lazy.trigger(state, path)
    if succeeded:
        agents_md.on_read(state, path)
    return succeeded


def accepts_search(state: State, event: Grep | Glob) -> bool:
    return not state.client.extras.refuses_bad_search_path or _can_search(state, event)


def search(state: State, event: Grep | Glob) -> bool:
    if not _can_search(state, event):
        return False
    state.decide(Decision(event.path, Reason.NO_TRIGGER, "a search loads no instructions"))
    state.add_text("tool_result", event.path, None, event.name)
    return True


def permits_command(state: State, event: Bash) -> bool:
    viewed = _outcome(state.world, event.command, state.shell_folder).viewed
    return all(state.allow_unless(_denial(state, path)) for path in viewed)


def run_command(state: State, event: Bash) -> bool:
    setup, client, outcome = state.setup, state.client, _outcome(state.world, event.command, state.shell_folder)
    stays = client.shell_keeps_folder and not setup.switch("CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR")
    state.shell_folder = outcome.folder if stays and setup.is_working(outcome.folder) else setup.cwd
    state.add_text("tool_result", None, outcome.shown, event.name)
    for path in outcome.undecided:
        state.decide(Decision(path, Reason.NO_TRIGGER, "it counts as viewed if the command succeeds, which is unknown"))
    for path in outcome.viewed:
        if path not in state.seen_files or (state.seen_files[path].how is SeenAs.NAMED and path in outcome.whole):
            portion = (
                Portion.WHOLE if path in outcome.whole else Portion.NONE if path in outcome.searched else Portion.PART
            )
            state.remember(path, SeenAs.EXCERPTED if path in outcome.ranged else SeenAs.WRITTEN, portion=portion)
    for path in filter(state.seen_files.__contains__, outcome.aimed_at):
        if state.client.shell_view_triggers:
            lazy.trigger(state, path)
        else:
            state.decide(Decision(path, Reason.NO_TRIGGER, f"in {state.client.version} a shell command loads nothing"))
    return not outcome.failed


def mention(state: State, event: Mention) -> None:
    _attach_token(state, event.path)


def attach_mentioned(state: State, text: str) -> None:
    """Attach each `@path`, `@"a path"` or `@path#L3-5` of a text."""
    for token in dict.fromkeys(quoted or plain for quoted, plain in _MENTION.findall(text)):
        _attach_token(state, token)


def shown(state: State, path: str) -> str:
    return as_read(state.fs.text(path) or "")


def as_read(text: str) -> str:
    """A file's text as the Read tool gives it, less the line numbers."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def rough_tokens(path: str, text: str) -> int:
    """The count that the client falls back on when the API gives none, as in recordings."""
    dense = paths.extension(path) in (".json", ".jsonl", ".jsonc")
    return int(length(text) / (2 if dense else 4) + 0.5)


def _can_search(state: State, event: Grep | Glob) -> bool:
    found = state.fs.is_folder(event.path) or (isinstance(event, Grep) and state.fs.stat(event.path))
    return state.allow_unless(None if found else Decision(event.path, Reason.CALL_FAILED, "there is no such folder"))


@cached_per_world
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


def refusal(state: State, path: str) -> Decision | None:
    """Why the Read tool does not try a path, if it does not."""
    if paths.extension(path) in state.client.binary_extensions:
        return Decision(path, Reason.CALL_FAILED, "the client does not read binary files")
    return _denial(state, path)


def _denial(state: State, path: str) -> Decision | None:
    return state.world.denials.of_path(path, "Read", folder=state.shell_folder)


def _read_file(state: State, path: str) -> bool:
    entry, known = state.fs.stat(path), state.seen_files.get(path)
    if entry is None or entry.kind != "file":
        state.decide(Decision(path, Reason.CALL_FAILED, "it is not a file" if entry else "there is no such file"))
        return False
    if paths.extension(path) in _MEDIA:
        state.add_text("read", path, None, "read")
        return True
    reusable = (
        (SeenAs.READ,)
        if state.client.rereads_lazy_files
        else (SeenAs.READ, SeenAs.LAZY, SeenAs.STARTUP, SeenAs.CHANGED)
    )
    if known and known.how in reusable and known.is_current(entry):
        if known.how is SeenAs.CHANGED:  # change-then-read-gives-no-text
            state.remember(path, SeenAs.READ)
        return True
    if entry.size > state.client.read_bytes:
        state.decide(Decision(path, Reason.CALL_FAILED, f"it is over {state.client.read_bytes // 1024} KiB"))
        return False
    text = shown(state, path)
    page = _first_page(state, path, text)
    if page != text:
        state.decide(Decision(path, Reason.CALL_FAILED, "it is too long for one read, so only its start is given"))
    _enter(state, "read", path, page, partial=page != text)
    state.calls[path] = replace(state.seen_files[path], time=state.tick())
    return True


def _first_page(state: State, path: str, text: str) -> str:
    tokens = rough_tokens(path, text)
    if tokens <= state.client.read_tokens:
        return text
    lines = text.split("\n")
    return "\n".join(lines[: max(1, int(len(lines) * _PAGE_SHARE * state.client.read_tokens / tokens))])


def _attach_token(state: State, token: str) -> None:
    """A `#` ends the path, even in a file's name (mention-stops-at-hash). A `cd` moves it (mention-follows-cd)."""
    if "\0" not in token and (found := _LINES.fullmatch(token)):
        lines = slice(max(int(found[2]) - 1, 0), int(found[3] or found[2])) if found[2] else None
        _attach(state, paths.locate(found[1], state.shell_folder, state.setup.launch.home), lines)


def _attach(state: State, path: str, lines: slice | None = None) -> None:
    entry, known, client = state.fs.stat(path), state.seen_files.get(path), state.client
    if off := state.setup.attachments_off:
        state.decide(Decision(path, Reason.NO_TRIGGER, f"{off.name} turns mentions off", off.chain))
        return
    if not state.allow_unless(_denial(state, path)):
        return
    if not state.allow_unless(refusal(state, path)):
        agents_md.on_read(state, path)  # agents-nested-binary-mention
        return
    loaded = []
    if entry and entry.kind == "folder":
        state.decide(Decision(path, Reason.NO_TRIGGER, "a mentioned folder is only listed"))
        state.add_text("tool_result", path, "\n".join(state.fs.names(path)), "mention")
        return
    if entry and known and (known.is_current(entry) or _is_same_range(state, known, entry, lines)):
        state.decide(Decision(path, Reason.NO_TRIGGER, "the model has its present text already"))
    elif entry and entry.size > client.read_bytes and paths.extension(path) not in _MEDIA:
        state.decide(Decision(path, Reason.NO_TRIGGER, f"it is over {client.read_bytes // 1024} KiB"))
    else:
        _attach_text(state, path, lines)
        state.touched += (path,)
        loaded = lazy.load(state, path)
    # Unlike after a read, AGENTS.md files come first (agents-nested-mention-order).
    agents_md.on_read(state, path)
    state.add(*loaded)


def _is_same_range(state: State, known: FileRecord, entry: Entry, lines: slice | None) -> bool:
    return (
        not state.client.repeats_mentioned_range
        and lines is not None
        and (known.lines, known.time) == (lines, entry.time)
    )


def _attach_text(state: State, path: str, lines: slice | None) -> None:
    if not state.fs.is_file(path):
        state.decide(Decision(path, Reason.CALL_FAILED, "there is no such file"))
        return
    if paths.extension(path) in _MEDIA:
        state.add_text("attachment", path, None, "mention")
        return
    rows = shown(state, path).split("\n")
    text = "\n".join(rows[lines or slice(None)])
    if rough_tokens(path, text) > state.client.read_tokens:
        state.decide(Decision(path, Reason.CALL_FAILED, "it is too long to attach"))
    else:
        _enter(state, "attachment", path, text, partial=False)
        # As in the shell, a range is the whole file only if it goes past the last line (mention-range-twice).
        if lines and (lines.start or lines.stop <= len(rows)):
            state.seen_files[path] = replace(state.seen_files[path], portion=Portion.PART, lines=lines)


def _enter(state: State, kind: Kind, path: str, text: str, *, partial: bool) -> None:
    state.add_text(kind, path, text, "read" if kind == "read" else "mention")
    state.remember(path, SeenAs.READ, partial=partial)
