"""What the hooks that are due give. No hook is run: its output is computed, given, measured or unknown."""

from collections.abc import Iterator

from ctxsim.engine.catalog.hook_files import Hook
from ctxsim.engine.config import measured
from ctxsim.engine.config.assumptions import Assumptions
from ctxsim.engine.config.setup import Setup
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.details import Because, Cause, Limit, Name
from ctxsim.engine.hooks import hook_output
from ctxsim.engine.hooks.fired import OBJECTION, WRAPPING, Fired
from ctxsim.engine.hooks.hook_output import HookAnswer, HookRun
from ctxsim.engine.items import Item
from ctxsim.engine.state.state import State
from ctxsim.text.javascript import length

ASYNC = "An async hook's text is shown where the hook starts; Claude Code adds it later, at no fixed time."
_NOT_FOLLOWED = {
    "UserPromptSubmit": "A hook blocks the prompt, so Claude Code would send nothing. ctxsim goes on as if it did not.",
    "PostToolBatch": "A hook ends the turn after a tool call. ctxsim goes on as if it did not.",
    "Stop": "A Stop hook's text is shown once a turn. Claude Code adds it again for as long as the hook gives it.",
}
"""The notes for a hook whose block has effects that are not simulated."""
_BLOCKED_COMPACTION = "A PreCompact hook blocks the compaction."
_OVER_CAP_WRAPPING = 125


def run_all(state: State, event: str, subject: str | None, due: list[Hook], *, managed_only: bool) -> Fired:
    items: list[Item] = []
    refuser, approves = None, False
    for hook, answer in _answered(state, event, due):
        if managed_only and (not hook.is_managed or hook.root):  # plugin-of-policy-keeps-hooks
            continue
        if event == "Stop" and (answer is None or (answer.context, answer.objection) == ("", "")):
            continue  # Most are for the user alone, so one of unknown output is taken to add nothing.
        if answer and answer.verdict == "ask" and state.setup.launch.mode == "terminal":
            answer = answer._replace(objection="", verdict="allow")  # the user is taken to approve
        size = _measured_size(state, hook, subject) if answer is None or answer.context is None else None
        items += _items(state, hook, answer) if size is None else _measured_items(state, hook, size)
        if answer and answer.verdict in ("deny", "ask"):
            refuser = refuser or hook
            if event in _NOT_FOLLOWED:
                state.note(_NOT_FOLLOWED[event])
        approves |= answer is not None and answer.verdict == "allow"
        if hook.once:
            state.process.remove_skill_hook(hook)
    return Fired(tuple(items), refuser, approves)


def refuses_compaction(state: State, trigger: str, due: list[Hook]) -> bool:
    answers = [(hook, predict_answer(state, hook)) for hook in due]
    refusals = [(hook, answer) for hook, answer in answers if answer and answer.verdict == "deny"]
    for hook, answer in refusals:
        state.note(_BLOCKED_COMPACTION)
        if trigger == "manual":
            state.add(*_items(state, hook, answer))
    return bool(refusals)


def _answered(state: State, event: str, due: list[Hook]) -> list[tuple[Hook, HookAnswer | None]]:
    """Return the hooks that count, with their answers. A managed one can end others (managed-hook-ends-the-others)."""
    runs = [(hook, predict_run(state, hook)) for hook in due]
    answers = [(hook, run and hook_output.interpret(event, run, state.client)) for hook, run in runs]
    if event not in state.client.managed_hooks_go_first:
        return answers
    managed = [(hook, answer) for hook, answer in answers if hook.is_managed]
    refusals = [(hook, answer) for hook, answer in managed if answer and answer.verdict == "deny"]
    if refusals:  # managed-hook-refusal-stands-alone
        return [(hook, answer._replace(context="")) for hook, answer in refusals]
    return managed if any(hook.is_managed and run and run.status == 2 for hook, run in runs) else answers


def predict_answer(state: State, hook: Hook) -> HookAnswer | None:
    """Return what the hook gives the model, or None if that is unknown."""
    run = predict_run(state, hook)
    return hook_output.interpret(hook.event, run, state.client) if run else None


def predict_run(state: State, hook: Hook) -> HookRun | None:
    """Return what the hook prints and its status, or None if that is unknown."""
    setup = state.setup
    assumed = setup.launch.assumed
    matches = (*assumed.hook_outputs, *assumed.hook_stderr, *assumed.hook_status)
    if match := max((match for match in matches if match in hook.command), key=len, default=None):
        return _sample(assumed, match, hook)
    if hook.is_shell and state.world.denials.has_bash:  # without it, PowerShell runs the hook
        from ctxsim.engine.shell.running import run  # it is slow to import

        syntax, variables = setup.launch.syntax, variables_of(setup, hook)
        root = variables.get("CLAUDE_PLUGIN_ROOT")
        command = hook.command.replace("${CLAUDE_PLUGIN_ROOT}", root) if root else hook.command
        outcome = run(
            command, state.fs, folder=state.shell_folder, syntax=syntax, variables=variables, keeps_errors=True
        )
        if outcome.output is not None and outcome.status is not None:
            return HookRun(hook.command, outcome.output, outcome.status, outcome.errors)
    if hook.event in matches:
        return _sample(assumed, hook.event, hook)
    return None


def variables_of(setup: Setup, hook: Hook) -> dict[str, str]:
    """Return the variables that Claude Code sets for a hook's command."""
    folders = {"CLAUDE_PROJECT_DIR": setup.cwd, "CLAUDE_PLUGIN_ROOT": hook.root}
    return {name: setup.launch.syntax.spelled(folder) for name, folder in folders.items() if folder}


def _sample(assumed: Assumptions, match: str, hook: Hook) -> HookRun:
    output, errors = assumed.hook_outputs.get(match, ""), assumed.hook_stderr.get(match, "")
    return HookRun(hook.command, output, assumed.hook_status.get(match, 0), errors)


def _items(state: State, hook: Hook, answer: HookAnswer | None) -> Iterator[Item]:
    path, world = hook.place.path, state.world
    if answer is None or answer.context is None:
        state.note(measured.UNKNOWN)
        yield _item(state, hook, None, hook.event)
        return
    if answer.objection != "":
        yield _item(state, hook, answer.objection, OBJECTION)
    if answer.context:
        kept = hook_output.delivered(hook.event, answer.context, state.client)
        yield _item(state, hook, kept, hook.event, cut=kept != answer.context)
        if kept != answer.context:
            lost = world.count(answer.context) - world.count(kept)
            state.decide(Decision(path, Reason.OVER_CAP, Limit(length(answer.context)), (hook.place,), tokens=lost))
        if hook.is_async:
            state.note(ASYNC)
    elif answer.objection == "":
        state.decide(Decision(path, Reason.HOOK_SILENT, answer.silent_because, (hook.place,)))


def _measured_size(state: State, hook: Hook, subject: str | None) -> int | None:
    sizes = state.setup.launch.assumed.measured.hooks
    return sizes.get(measured.hook_key(measured.occasion(hook.event, subject), hook.command)) if sizes else None


def _measured_items(state: State, hook: Hook, size: int) -> Iterator[Item]:
    if size:
        yield _item(state, hook, None, hook.event, size=size)
    else:
        state.decide(Decision(hook.place.path, Reason.HOOK_SILENT, Because(Cause.MEASURED_SILENT), (hook.place,)))


def _item(state: State, hook: Hook, text: str | None, reason: str, *, cut: bool = False, size: int = 0) -> Item:
    """`size` is a measured one, for a hook whose text is unknown."""
    tokens = size or state.world.count(text or "")
    decision = Decision(hook.place.path, Reason.HOOK_OUTPUT, Name(hook.event), (hook.place,), tokens=tokens)
    state.decide(decision)
    is_known = text is not None or size > 0
    wrapping = WRAPPING + (_OVER_CAP_WRAPPING if cut else 0) if is_known else 0
    return state.world.item(
        "hook",
        hook.place.path,
        text,
        reason,
        tokens=tokens,
        size_known=is_known,
        measured=size > 0,
        wrapping=wrapping,
        scope=hook.scope,
        cut=cut,
        name=hook.command,
        decision=decision,
    )
