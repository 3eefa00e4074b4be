"""What each command does. Imports are inside the functions, since they are most of an unchanged rebuild's time."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ..exporting.options import Options
from ..model.errors import TiedUpError
from ..model.game import layout
from ..model.game.locations import DEFAULT_NAMESPACE, require_namespace, slug
from ..model.names import counted, listed
from ..pack.io import disk
from ..pack.io.folders import blends_in
from ..pack.io.scratch import temporary_folder
from ..pack.project.project_file import FILE, Project, create_project, project_file, read_project
from ..pack.update.output import working_folder
from ..validation.framework import fails
from .blends import Batch, is_blend, open_file, sources_of
from .cache import mod_facts
from .fresh_packs import build_afresh, stated_targets
from .pool import Job, Pool
from .report import Report

DEMO_NAMESPACE = "demo"


def demo(arguments: Namespace, report: Report) -> None:
    """A `.blend` that already exists may have been edited, so it is exported but not made again."""
    from ..checking.sheet import write_sheet
    from ..templates.starters import STARTERS

    folder: Path = arguments.output
    disk.require_folder(folder)
    if (outer := project_file(folder)) and outer.parent.resolve() != folder.resolve():
        create_project(folder, {"namespace": DEMO_NAMESPACE, "output": "pack"})  # or that one would ship the starters
    blends = {name: folder / f"{name}.blend" for name in STARTERS if not name.startswith("blank")}
    jobs = [_new_job(name, blend) for name, blend in blends.items() if not blend.exists()]
    with Pool() as pool:
        for result in pool.map(jobs, report.progress):
            if isinstance(result, TiedUpError):
                raise result
        Batch(list(blends.values()), Options(DEMO_NAMESPACE), pool, report).export(folder / "pack")
    report.summary += write_sheet(folder / "pack", folder / "preview.png", progress=report.progress)
    report.summary.append(f"The .blend files are in {folder}, and {folder / 'preview.png'} shows the pack.")


def new(arguments: Namespace, report: Report) -> None:
    _make_blend(_new_job(arguments.starter, arguments.output), arguments.output, report)


def import_(arguments: Namespace, report: Report) -> None:
    of_model = {name: str(getattr(arguments, name) or "") for name in ("kind", "texture", "geometry", "animation")}
    of_motion = {
        name: getattr(arguments, name)
        for name in ("clip", "limbs", "source", "asset", "bone", "start", "end", "find_loop")
    }
    paths = {"path": str(arguments.file), "output": str(arguments.output)}
    if stray := [name for name, value in (of_model if arguments.onto else of_motion).items() if value]:
        needs = "is for a model, and does not go with" if arguments.onto else "is for a motion, and needs"
        raise TiedUpError(f"--{stray[0].replace('kind', 'as').replace('_', '-')} {needs} --onto.")
    if arguments.onto:
        job = Job("import_onto", str(arguments.file), of_motion | paths | {"onto": str(arguments.onto)})
    else:
        job = Job("import_into_new_file", str(arguments.file), of_model | paths)
    _make_blend(job, arguments.output, report)


def init(arguments: Namespace, report: Report) -> None:
    namespace = require_namespace(arguments.namespace or slug(Path.cwd().name))
    report.summary.append(f"Wrote {create_project(Path.cwd(), {'namespace': namespace})}. Open it to see the settings.")


def export(arguments: Namespace, report: Report) -> None:
    namespace = "" if arguments.namespace is None else require_namespace(arguments.namespace)
    paths, project, options = _subject(arguments)
    output = arguments.output or _usual_output(project)
    with Pool(arguments.jobs) as pool:
        batch = Batch(paths, replace(options, namespace=namespace, fix=arguments.fix), pool, report, project)
        if arguments.watch:
            batch.watch(output)
        else:
            batch.export(output)
    if not (batch.sources and any(source.built for source in batch.sources)) and not paths and not report.findings:
        raise TiedUpError(f"The project in {project.folder} has no .blend file and no extra file.")


def release(arguments: Namespace, report: Report) -> None:
    from .release import FOLDER, release

    project = _own_project("A release")
    with Pool(arguments.jobs) as pool:
        folder = arguments.output or project.folder / FOLDER
        release(project, _options(arguments, project), pool, report, folder, arguments.replace)


def install(arguments: Namespace, report: Report) -> None:
    from ..exporting import games
    from ..exporting.install import install
    from ..exporting.mod import find_jar
    from ..exporting.targets import target_for

    game = arguments.game or games.only_game("Name one with --game.")
    games.require_game(game)
    if arguments.world:
        games.require_world(arguments.world)
    paths, project, options = _subject(arguments, str(find_jar(game) or ""))
    target = target_for(options.target or project.target, options.mod)
    with temporary_folder() as scratch, Pool(arguments.jobs) as pool:
        pack = _usual_output(project) if project and not arguments.target else Path(scratch, "pack")
        batch = Batch(paths, replace(options, target=target.generation.name), pool, report, project)
        batch.export(pack)
        if report.refusals or fails(report.findings, report.strict):
            report.summary[:] = [f"Nothing was installed: {report.tally()}."]
            return
        namespaces = (built.namespace for source in batch.sources for built in source.built if built.namespace)
        name = project.namespace or next(namespaces, DEFAULT_NAMESPACE)
        report.summary[:], written = install(working_folder(pack), name, target, game, arguments.world)
    report.findings += written.findings


def check(arguments: Namespace, report: Report) -> None:
    from ..checking.check import check_path
    from ..exporting.targets import target_for

    if not arguments.paths and not open_file():  # all that a release of the project would find, with its extra files
        _, project, options = _subject(arguments)
        with Pool(arguments.jobs) as pool:
            targets = listed(build_afresh(project, options, pool, report))
        report.summary.append(f"Checked the project in {project.folder} for {targets}: {report.tally()}.")
        return
    paths, project, options = _subject(arguments)
    facts = target_for(mod=options.mod).facts
    scenes = [path for path in paths if _holds_scenes(path)]
    for path in (path for path in paths if path not in scenes):
        try:
            # A finding names a file within its pack, which is not enough to tell several packs apart.
            report.findings += [
                replace(finding, file=str(path / finding.file))
                if len(paths) > 1 and finding.file != str(path)
                else finding
                for finding in project.unmuted(check_path(path, facts))
            ]
        except TiedUpError as error:
            report.refuse(error, str(path))
    with Pool(arguments.jobs) as pool:
        for target in stated_targets(project, options) or [""]:
            own = Report()
            Batch(scenes, replace(options, target=target), pool, own, project).check()
            report.add_new(own)
    if report.findings or not report.refusals:
        report.summary.append(f"Checked {counted(len(paths), 'path')}: {report.tally()}.")


def preview(arguments: Namespace, report: Report) -> None:
    from ..checking.sheet import write_sheet

    _require_suffix(arguments.output, ".png")
    with _finished_pack(arguments, report) as (pack, project, options):
        if pack:
            report.summary += write_sheet(pack, arguments.output, mod_facts(options), project, report.progress)
            report.summary.append(f"Wrote {arguments.output}.")


def gallery(arguments: Namespace, report: Report) -> None:
    from ..checking.gallery import PAGE, write_gallery

    with _finished_pack(arguments, report) as (pack, project, options):
        if pack:
            report.summary += write_gallery(pack, arguments.output, mod_facts(options), project, report.progress)
            report.summary.append(f"Wrote {arguments.output / PAGE}.")


def lang(arguments: Namespace, report: Report) -> None:
    from .lang import add_missing_names

    project = _own_project("A translation")
    with Pool() as pool:
        add_missing_names(arguments.code, project, _options(arguments, project), pool, report)


def _own_project(purpose: str) -> Project:
    if project := read_project(project_file(*(path.parent for path in open_file()), Path())):
        return project
    raise TiedUpError(f"{purpose} needs a {FILE}, here or in a folder above. Run tiedup init.")


@contextmanager
def _finished_pack(arguments: Namespace, report: Report) -> Iterator[tuple[Path | None, Project, Options]]:
    """The pack that was named, or a temporary one built from `.blend` files. None if those give nothing."""
    path = arguments.path or next(iter(open_file()), None)
    project = read_project(project_file(*filter(None, [path]), Path()))
    options = _options(arguments, project)
    if path and not _holds_scenes(path):
        yield path, project, options
        return
    with temporary_folder() as scratch, Pool() as pool:
        is_project = not path or (project and path.resolve() == project.folder.resolve())
        Batch([path] if path and not is_project else sources_of(project), options, pool, report, project).export(
            scratch / "pack"
        )
        report.summary.clear()
        yield scratch / "pack" if report.files else None, project, options


def _subject(arguments: Namespace, usual_mod: str = "") -> tuple[Sequence[Path], Project, Options]:
    """The files to work on: those named, or the open one, or else the project's."""
    paths = arguments.paths or open_file()
    project = read_project(project_file(*paths[:1], Path()))
    return paths or sources_of(project), project, _options(arguments, project, usual_mod)


def _usual_output(project: Project) -> Path:
    return project.path(project.output or "out") if project else Path("out")


def _options(arguments: Namespace, project: Project, usual_mod: str = "") -> Options:
    if project.mod and not arguments.mod:
        project.require_inputs()
    mod = arguments.mod or (project.mod and project.path(project.mod)) or usual_mod
    options = Options(target=arguments.target, mod=str(mod), project=str(project.file) if project else "")
    if options.mod:
        from ..exporting.mod import learn

        learn(options.mod)  # a jar that is no good is refused once, here
    return options


def _holds_scenes(path: Path) -> bool:
    if not path.is_dir():
        return is_blend(path)
    return not (path / layout.MCMETA).exists() and bool(blends_in(path))


def _require_suffix(output: Path, suffix: str) -> None:
    if output.suffix.lower() != suffix or output.is_dir():
        raise TiedUpError(f"The output must be a {suffix} file, not {output}.")


def _new_job(starter: str, blend: Path) -> Job:
    return Job("new_file", str(blend), {"starter": starter, "output": str(blend)})


def _make_blend(job: Job, output: Path, report: Report) -> None:
    _require_suffix(output, ".blend")
    disk.require_folder(output.parent)
    with Pool(1) as pool:
        report.summary += [*pool.call(job), f"Wrote {output}."]
