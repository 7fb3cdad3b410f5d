"""Discovery at the start, which runs again after /compact, /clear and a resume."""

from collections.abc import Iterator
from dataclasses import dataclass

from ctxsim.engine import agents_md, memory, places
from ctxsim.engine.decisions import Decision, Reason
from ctxsim.engine.items import MANAGED_SETTINGS, Item
from ctxsim.engine.loader import Found, Loader
from ctxsim.engine.places import Slot
from ctxsim.engine.setup import Setup, Switch
from ctxsim.engine.turn import Startup, Turn
from ctxsim.text.javascript import trim

ADDED_FOLDERS_VARIABLE = "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"


def discover(turn: Turn, reason: Reason) -> Startup:
    setup = turn.setup
    if off := _switched_off(setup):
        turn.decide(*(off.passes_over(slot.path) for slot in _every_slot(setup) if turn.fs.stat(slot.path)))
        turn.note(f"{off.name} turns instruction files off.")
        return Startup()
    memory.write_missing_index(turn)
    search = _Search(Loader(turn.world, turn.decisions, setup.imports_approved), turn)
    managed_file, managed_rules = places.managed_slots(setup)
    before_inline = search.take(managed_file, places.closed(setup, managed_file))
    found = search.take(managed_rules, places.closed(setup, managed_rules))
    for slot in places.user_slots(setup):
        found += search.take(slot, places.closed(setup, slot))
    walked = [file for slot in places.walk(setup) for file in search.take(slot, places.closed_on_walk(setup, slot))]
    found += walked
    for slot in _added_slots(setup):
        found += search.take(slot, _closed_in_added_folder(setup, slot))
    found, nested_agents = agents_md.at_start(turn, before_inline, found, walked)
    items = (
        *search.admit(before_inline, reason),
        *_inline_policy(turn, reason),
        *search.admit(found, reason),
        *memory.load(turn, search.loader, reason),
    )
    return Startup(items, nested_agents)


@dataclass
class _Search:
    loader: Loader
    turn: Turn

    def take(self, slot: Slot, closed: Decision | None) -> list[Found]:
        if closed:
            self.turn.decide(closed)
            return []
        if not slot.is_rules:
            return self.loader.file(slot.path, slot.scope)
        found = self.loader.rules(slot.path, slot.scope)
        self.turn.decide(*(file.waiting(self.turn.world, Reason.WAITING) for file in found if file.source.conditions))
        plain = [file for file in found if not file.source.conditions]
        self.turn.note_rule_order(plain)
        return plain

    def admit(self, found: list[Found], reason: Reason) -> Iterator[Item]:
        for file in found:
            self.turn.decide(Decision(file.path, file.reason(reason), "", file.imported_by))
            yield file.item(self.turn.world, file.reason(reason), lazy=False)


def _switched_off(setup: Setup) -> Switch | None:
    spared = setup.client.bare_loads_with_added_folder and setup.added_folders
    return setup.instructions_off or (None if spared else setup.bare)


def _every_slot(setup: Setup) -> tuple[Slot, ...]:
    return (*places.managed_slots(setup), *places.user_slots(setup), *places.walk(setup), *_added_slots(setup))


def _added_slots(setup: Setup) -> Iterator[Slot]:
    return (slot for folder in setup.added_folders for slot in places.folder_slots(folder))


def _closed_in_added_folder(setup: Setup, slot: Slot) -> Decision | None:
    if not setup.switch(ADDED_FOLDERS_VARIABLE):
        return Switch(f"the lack of {ADDED_FOLDERS_VARIABLE}=1").passes_over(slot.path)
    # Project files of an added folder load even without the project source (sources-none).
    return places.closed(setup, slot) if slot.scope == "local" else None


def _inline_policy(turn: Turn, reason: Reason) -> Iterator[Item]:
    world = turn.world
    setting = world.setup.settings.highest("claudeMd", sources=["managed"])
    if setting and isinstance(setting.value, str) and (text := trim(setting.value)):
        turn.decide(Decision(MANAGED_SETTINGS, reason, "", (setting.place,)))
        wrapping = world.client.wrapping.startup_file["managed"]
        yield Item(
            "instructions", MANAGED_SETTINGS, text, world.count(text), reason, wrapping=wrapping, scope="managed"
        )
