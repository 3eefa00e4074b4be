"""What a project itself puts into a pack, and the findings that come from its record of releases."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..formats.metadata import without_metadata
from ..model.errors import TiedUpError
from ..model.game.generations import GENERATIONS
from ..model.game.layout import PACK_ICON
from ..model.game.locations import Location
from ..model.kinds import KINDS
from ..model.names import listed
from ..model.problems import Problem, Remark
from ..model.rule_ids import RuleId
from ..pack.io.files import read_file
from ..pack.project.field_tables import SECTIONS
from ..pack.project.project_file import Project
from ..pack.project.releases import source_of, vanished
from ..pack.update.ledger import Ledger
from ..pack.update.output import working_folder
from ..pack.update.source import EXTRAS_KEY, Built, Source
from ..validation.catalogue import finding
from ..validation.framework import Finding

LICENCE = "LICENSE-pack.txt"
"""Not `LICENSE.txt`, which the artist may have among the Extra Files."""


def project_source(project: Project, output: Path) -> Source:
    """Its title, its icon, its licence and its extra files. Raises TiedUpError if a path that it names is not there."""
    project.require_inputs()
    source = Source(str(project.file), keeps=[], description=project.title)
    if project.icon:
        from ..formats.glb.materials import png_texture  # slow to import, like `extras`

        source.inputs.append(str(icon := project.path(project.icon)))
        try:
            png_texture(data := read_file(icon))
        except TiedUpError as error:
            raise TiedUpError(f"{project.file}: the icon {project.icon} cannot be used. {error}") from error
        source.built.append(
            Built(f"{EXTRAS_KEY} {PACK_ICON}", {PACK_ICON: without_metadata(data)}, title="The icon", origin=EXTRAS_KEY)
        )
    if project.licence:
        lines = (project.title, project.creator and f"By {project.creator}", f"Licence: {project.licence}")
        notice = "".join(f"{line}\n" for line in lines if line).encode()
        source.built.append(Built(f"{EXTRAS_KEY} {LICENCE}", {LICENCE: notice}, title="The licence", origin=EXTRAS_KEY))
    if project.extra_files:
        from .extras import build_extras

        source.inputs.append(str(folder := project.path(project.extra_files)))
        built, source.findings = build_extras(folder, working_folder(output))
        source.built += [built] if built else []
        source.keeps = [] if built else [EXTRAS_KEY]
    return source


def idle_tables(project: Project, sources: Sequence[Source]) -> Iterator[Finding]:
    """The tables whose pattern matches no id of the whole project. An asset that did not build may be of any kind."""
    if not project.tables or any(source.keeps is None for source in sources):
        return
    ids = [
        (kind, Location(built.namespace, built.id))
        for built in (built for source in sources for built in source.built if built.id)
        for kind in SECTIONS.values()
        for generation in GENERATIONS.values()
        if KINDS[kind].file_kind(generation).path(Location(built.namespace, built.id)) in built.files
    ]
    failed = (key.partition(" ")[2] for source in sources for key in source.keeps or () if ":" in key)
    ids += [(kind, Location.parse(name)) for name in failed for kind in SECTIONS.values()]
    for table in (table for table in project.tables if not any(table.matches(*known) for known in ids)):
        names = sorted({name.path for kind, name in ids if kind is SECTIONS[table.section]})
        problem = Problem(
            f"{project.place_of(table.section, table.pattern)}: "
            f'[{table.section}."{table.pattern}"] matches no id, so it sets nothing.',
            f"The ids are {listed(names)}." if names else f"The pack has no {table.section}.",
        )
        yield finding(Remark(RuleId.PACK_SETTINGS, problem), file=str(project.file))


def removed_ids(
    project: Project, sources: Sequence[Source], output: Path | None, is_whole: bool = False
) -> Iterator[Finding]:
    """The released ids that these files once gave, or a file that is gone.

    Of other files nothing is known, unless `is_whole` says that the project has no others."""
    present = {key for source in sources for key in (*(built.key for built in source.built), *(source.keeps or ()))}
    present.update(Ledger.read(working_folder(output)).owners if output and project else ())
    read = {source_of(project, source.path) for source in sources if project and source.keeps is not None}
    said = {found.message for source in sources for found in source.findings if found.rule == RuleId.PACK_ID_REMOVED}
    given = {source_of(project, source.path) for source in sources if project}
    for asset, problem in vanished(project, present):
        has_left = not project.path(asset.source).exists() or (is_whole and asset.source not in given)
        if problem.message not in said and (asset.source in read or has_left):
            yield finding(Remark(RuleId.PACK_ID_REMOVED, problem), file=asset.source)
