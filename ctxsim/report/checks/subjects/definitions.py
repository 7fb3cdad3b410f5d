"""The words for skills, commands, agents and plugins that do not reach the model, or only in part."""

from ctxsim import paths
from ctxsim.analysis.checks.subjects.definitions import (
    DroppedDescription,
    IndexAsCommand,
    MalformedDefinition,
    MisplacedSkill,
)
from ctxsim.analysis.names import PathNames
from ctxsim.report.checks.phrases import Advice, Sentences, tokens
from ctxsim.report.wording import counted


def _dropped_description(fact: DroppedDescription, names: PathNames) -> Advice:
    return Advice(
        f"The listing of skills is full at {fact.listing_characters:,} characters, so the model sees only the name "
        f"of {counted(fact.skills, 'skill')}, without the description ({tokens(fact.tokens)}).",
        f"Cut {counted(fact.excess_characters, 'character')} from the listing, and all of them fit: shorten "
        "descriptions, or set `disable-model-invocation: true` on skills that only people call. A smaller cut saves "
        "little, since dropped descriptions take the room.",
    )


def _index_as_command(fact: IndexAsCommand, names: PathNames) -> Advice:
    return Advice(
        f"Every `.md` file in a commands folder is a command, so the model is offered this index as `/{fact.name}` "
        f"({tokens(fact.tokens)}).",
        "If it is meant for people, move it out of the folder or give it another extension.",
    )


def _misplaced(fact: MisplacedSkill, names: PathNames) -> Advice:
    file_name = paths.name(fact.right)
    title = f"Rename it to {file_name}" if fact.is_in_right_folder else f"Move it to {names(fact.right)}"
    return Advice(
        f"A skill must be `skills/NAME/{file_name}`, with that spelling and at that depth, "
        "so Claude Code does not find this one.",
        f"{title}.",
        (title,),
    )


def _malformed(fact: MalformedDefinition, names: PathNames) -> Advice:
    what = {"": "this file", "hooks": "a hook here"}.get(fact.key, f"`{fact.key}`")
    remedy = "Add that, unless this is not meant to be an agent." if fact.is_prose else "Correct it."
    if fact.missing_keys:
        remedy = f"Add {' and '.join(f'`{key}:`' for key in fact.missing_keys)}."
    return Advice(f"Claude Code skips {what}, because {fact.decision.detail}.", remedy)


SENTENCES: Sentences = {
    DroppedDescription: _dropped_description,
    IndexAsCommand: _index_as_command,
    MisplacedSkill: _misplaced,
    MalformedDefinition: _malformed,
}
