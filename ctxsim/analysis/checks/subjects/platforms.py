"""What loads on only some of the team's platforms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from ctxsim import paths
from ctxsim.analysis.checks.checked_launch import CheckedFile, CheckedLaunch, SizedFile
from ctxsim.analysis.checks.file_index import as_looked_for
from ctxsim.analysis.checks.mistake import Mistake
from ctxsim.engine.decisions import Place
from ctxsim.engine.tables.platforms import Platform

PlatformFlaw = Literal["name", "import", "link"]


class OnlyOnPlatforms(NamedTuple):
    sized: SizedFile
    loads_on: tuple[str, ...]
    not_on: tuple[str, ...]
    flaw: PlatformFlaw
    right: str
    """Its path in the letter case that Claude Code looks for."""


def check(checked: CheckedLaunch, team: Sequence[Platform], *, with_links: bool) -> Iterator[Mistake]:
    """`with_links` also finds what is lost where git checks links out as text."""
    links = _links(checked) if with_links else {}
    launches = {platform.title: _on(checked, platform, links) for platform in team}
    reported: set[str] = set()
    for having in launches.values():
        for file in having.instructions.values():
            if file.real in reported or not paths.is_within(file.real, checked.root):
                continue
            # What a lost file imports is lost with it, and needs no finding of its own.
            importer = having.real(file.imported_by[-1].path) if file.imported_by else None
            lacking = [title for title, there in launches.items() if not there.loads(file.real)]
            if lacking and (importer is None or all(launches[title].loads(importer) for title in lacking)):
                reported.add(file.real)
                loading = tuple(title for title in launches if title not in lacking)
                flaw, place = _flaw(having, launches[lacking[0]], file)
                yield Mistake(
                    "differs-on-platform",
                    place.path,
                    place.line or 1,
                    OnlyOnPlatforms(having.sized(file.real), loading, tuple(lacking), flaw, as_looked_for(file.real)),
                    file.tokens,
                    subject=paths.relative(file.real, checked.root),
                    cause=place.path if flaw == "link" else None,
                )


def _on(checked: CheckedLaunch, platform: Platform, links: dict[str, bytes]) -> CheckedLaunch:
    """Return the launch in a fresh clone on `platform`."""
    launch = replace(checked.launch, platform=platform)
    fs = launch.files(checked.fs)
    if platform.checks_out_links_as_text and launch.host is not platform and links:
        fs = fs.overlaid(dict.fromkeys(links)).overlaid(links)
    elif platform is checked.launch.platform:
        return checked
    return replace(checked, launch=launch, fs=fs, progress=None)


def _links(checked: CheckedLaunch) -> dict[str, bytes]:
    """Return each link of the set-up, with the text that git puts in its place."""
    entries = ((path, checked.fs.lstat(path)) for path in checked.index.related)
    return {path: entry.target.encode(errors="replace") for path, entry in entries if entry and entry.kind == "link"}


def _flaw(having: CheckedLaunch, lacking: CheckedLaunch, file: CheckedFile) -> tuple[PlatformFlaw, Place]:
    """Return why `lacking` does not load a file, and the place to change."""
    if file.imported_by:
        return "import", Place(having.real(file.imported_by[-1].path), file.imported_by[-1].line)
    lost = (link for link in _links(having) if lacking.real(link) == link)
    link = next((link for link in lost if paths.is_within(file.real, having.real(link))), None)
    return ("link", Place(link)) if link else ("name", Place(file.real))
