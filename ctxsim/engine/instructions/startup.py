"""Discovery at the start, which runs again after /compact, /clear and a resume."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxsim.engine.config.setup import Setup
from ctxsim.engine.decisions import Decision, Reason, Switch
from ctxsim.engine.instructions import agents_md, memory, places
from ctxsim.engine.instructions.loader import Found, Loader, note_rule_order
from ctxsim.engine.instructions.places import Slot
from ctxsim.engine.items import MANAGED_SETTINGS, Item
from ctxsim.engine.state.parts import Startup
from ctxsim.engine.state.state import State
from ctxsim.text.javascript import trim

ADDED_FOLDERS_VARIABLE = "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"


def discover(state: State, reason: Reason) -> Startup:
    setup = state.setup
    if off := _switched_off(setup):
        state.decide(*(off.skips(slot.path) for slot in _every_slot(setup) if state.fs.stat(slot.path)))
        state.note(f"{off.name} turns instruction files off.")
        return Startup()
    memory.write_missing_index(state)
    search = _StartupSearch(Loader(state.world, state.event.decisions, setup.imports_approved), state)
    managed_file, managed_rules = places.managed_slots(setup)
    before_inline = search.take(managed_file, places.closed(setup, managed_file))
    found = search.take(managed_rules, places.closed(setup, managed_rules))
    for slot in places.user_slots(setup):
        found += search.take(slot, places.closed(setup, slot))
    walked = [file for slot in places.walk(setup) for file in search.take(slot, places.closed_on_walk(setup, slot))]
    found += walked
    for slot in _added_slots(setup):
        found += search.take(slot, _closed_in_added_folder(setup, slot))
    found, nested_agents = agents_md.at_start(state, before_inline, found, walked)
    items = (
        *search.admit(before_inline, reason),
        *_inline_policy(state, reason),
        *search.admit(found, reason),
        *memory.load(state, search.loader, reason),
    )
    return Startup(items, nested_agents, memory.loss_at_cut(state) if items and items[-1].cut else None)


class _StartupSearch(NamedTuple):
    loader: Loader
    state: State

    def take(self, slot: Slot, closed: Decision | None) -> list[Found]:
        if closed:
            self.state.decide(closed)
            return []
        if not slot.is_rules:
            return self.loader.file(slot.path, slot.scope)
        found = self.loader.rules(slot.path, slot.scope)
        self.state.decide(*(file.waiting(self.state.world, Reason.WAITING) for file in found if file.source.conditions))
        plain = [file for file in found if not file.source.conditions]
        note_rule_order(self.state, plain)
        return plain

    def admit(self, found: list[Found], reason: Reason) -> Iterator[Item]:
        for file in found:
            decision = Decision(file.path, file.reason(reason), None, file.imported_by, rules_folder=file.rules_folder)
            self.state.decide(decision)
            yield file.item(self.state.world, decision, lazy=False)


def _switched_off(setup: Setup) -> Switch | None:
    spared = setup.client.bare_loads_with_added_folder and setup.added_folders
    return setup.instructions_off or (None if spared else setup.bare)


def _every_slot(setup: Setup) -> tuple[Slot, ...]:
    return (*places.managed_slots(setup), *places.user_slots(setup), *places.walk(setup), *_added_slots(setup))


def _added_slots(setup: Setup) -> Iterator[Slot]:
    return (slot for folder in setup.added_folders for slot in places.folder_slots(folder))


def _closed_in_added_folder(setup: Setup, slot: Slot) -> Decision | None:
    if not setup.switch(ADDED_FOLDERS_VARIABLE):
        return Switch(f"the lack of {ADDED_FOLDERS_VARIABLE}=1").skips(slot.path)
    # Project files of an added folder load even without the project source (sources-none).
    return places.closed(setup, slot) if slot.scope == "local" else None


def _inline_policy(state: State, reason: Reason) -> Iterator[Item]:
    world = state.world
    setting = world.setup.settings.highest("claudeMd", sources=["managed"])
    if setting and isinstance(setting.value, str) and (text := trim(setting.value)):
        decision = Decision(MANAGED_SETTINGS, reason, None, (setting.place,))
        wrapping = world.client.wrapping.startup_file["managed"]
        yield state.admit(decision, "instructions", text, wrapping=wrapping, scope="managed")
