"""Print a script that completes ctxsim's commands, options and events.

examples:
  eval "$(ctxsim completion bash)"      in ~/.bashrc
  eval "$(ctxsim completion zsh)"       in ~/.zshrc, after compinit
  ctxsim completion fish | source       in config.fish
"""

import argparse
import shlex
from collections.abc import Iterator, Mapping

from ctxsim.api.event_types import events
from ctxsim.api.launch.options import FLAGS, OPTIONS, preset_names
from ctxsim.cli.parsing import COMMANDS, parser_of

_TAKE_EVENTS = ("run", "why", "verify")
_EVENTS = [f"{name}:" if declared.placeholder else name for name, declared in events.WORDS.items()]
_VALUES = {flag: OPTIONS[name].suggestions for name, flag in FLAGS.items()} | {FLAGS["inject"]: preset_names()}

# bash splits a word at a colon, so the path of `read:PATH` falls to its own completion of files.
_BASH = """_ctxsim() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} command= flags= words= one
  for one in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $one in {commands}) command=$one; break ;; esac
  done
  case $command in
{by_command}
  esac
  case $word in -*) words=$flags ;; esac
  case ${{COMP_WORDS[COMP_CWORD-1]}} in
{by_flag}
    :) words= ;;
  esac
  COMPREPLY=($(compgen -W "$words" -- "$word"))
  case ${{COMPREPLY[*]}} in *:) compopt -o nospace 2>/dev/null ;; esac
  return 0
}}
complete -o default -F _ctxsim ctxsim"""


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))


def run(options: argparse.Namespace) -> int:
    flags = {name: parser_of(name).flags for name in COMMANDS}
    if options.shell == "zsh":
        print("autoload -U +X bashcompinit && bashcompinit")
    print("\n".join(_fish(flags)) if options.shell == "fish" else _bash(flags))
    return 0


def _values(action: argparse.Action) -> str:
    return " ".join(action.choices or _VALUES.get(action.option_strings[-1], ()))


def _bash(flags: Mapping[str, list[argparse.Action]]) -> str:
    def branch(name: str, words: str) -> str:
        spelled = " ".join(flag for action in flags[name or "show"] for flag in action.option_strings)
        return f"    '{name}') flags='{spelled}' words='{words}' ;;"

    branches = [branch(name, " ".join(_EVENTS) if name in _TAKE_EVENTS else "") for name in flags]
    values: dict[str, list[str]] = {}
    for action in (action for actions in flags.values() for action in actions if action.nargs != 0):
        values.setdefault(action.option_strings[-1], []).extend(_values(action).split())
    return _BASH.format(
        commands="|".join(flags),
        by_command="\n".join([branch("", " ".join(flags)), *branches]),
        by_flag="\n".join(f"    {flag}) words='{' '.join(dict.fromkeys(words))}' ;;" for flag, words in values.items()),
    )


def _fish(flags: Mapping[str, list[argparse.Action]]) -> Iterator[str]:
    def complete(condition: str, *words: str) -> str:
        return shlex.join(["complete", "-c", "ctxsim", "-n", condition, *words])

    before_a_command = f"not __fish_seen_subcommand_from {' '.join(flags)}"
    yield complete(f"__fish_seen_subcommand_from {' '.join(_TAKE_EVENTS)}", "-a", " ".join(_EVENTS))
    for name, actions in flags.items():
        yield complete(before_a_command, "-a", name, "-d", COMMANDS[name])
        condition = f"__fish_seen_subcommand_from {name}" + (f"; or {before_a_command}" if name == "show" else "")
        for action in actions:
            flag = action.option_strings[-1]
            takes = ["-xa", _values(action)] if _values(action) else ["-r"] if action.nargs != 0 else []
            yield complete(
                condition, "-l" if flag.startswith("--") else "-s", flag.lstrip("-"), *takes, "-d", action.help or ""
            )
