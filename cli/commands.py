"""What each command does. Imports are inside the functions, since they are most of an unchanged rebuild's time."""

import tempfile
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from ..exporting.options import Options
from ..model.errors import TiedUpError
from ..model.game import layout
from ..model.game.locations import require_namespace
from ..model.names import counted
from ..pack import disk
from ..pack.folders import blends_in
from .blends import Batch, given_or_open, is_blend
from .cache import mod_facts
from .pool import Job, Pool
from .report import Report

DEMO_NAMESPACE = "demo"


def demo(arguments: Namespace, report: Report) -> None:
    """A `.blend` that already exists may have been edited, so it is exported but not made again."""
    from ..importing.sheet import write_sheet
    from ..templates.starters import STARTERS

    folder: Path = arguments.output
    disk.require_folder(folder)
    blends = {name: folder / f"{name}.blend" for name in STARTERS if not name.startswith("blank")}
    jobs = [_new_job(name, blend) for name, blend in blends.items() if not blend.exists()]
    with Pool() as pool:
        for result in pool.map(jobs, report.progress):
            if isinstance(result, TiedUpError):
                raise result
        Batch(list(blends.values()), Options(DEMO_NAMESPACE), pool, report).export(folder / "pack")
    write_sheet(folder / "pack", folder / "preview.png")
    report.summary.append(f"The .blend files are in {folder}, and {folder / 'preview.png'} shows the pack.")


def new(arguments: Namespace, report: Report) -> None:
    _make_blend(_new_job(arguments.starter, arguments.output), arguments.output, report)


def import_(arguments: Namespace, report: Report) -> None:
    of_model = {name: str(getattr(arguments, name) or "") for name in ("kind", "texture", "geometry", "animation")}
    of_motion = {name: getattr(arguments, name) for name in ("clip", "limbs", "source", "asset", "bone")}
    paths = {"path": str(arguments.file), "output": str(arguments.output)}
    if stray := [name for name, value in (of_model if arguments.onto else of_motion).items() if value]:
        needs = "is for a model, and does not go with" if arguments.onto else "is for a motion, and needs"
        raise TiedUpError(f"--{stray[0].replace('kind', 'as')} {needs} --onto.")
    if arguments.onto:
        job = Job("import_onto", str(arguments.file), of_motion | paths | {"onto": str(arguments.onto)})
    else:
        job = Job("import_into_new_file", str(arguments.file), of_model | paths)
    _make_blend(job, arguments.output, report)


def export(arguments: Namespace, report: Report) -> None:
    namespace = "" if arguments.namespace is None else require_namespace(arguments.namespace)
    options = replace(_options(arguments), namespace=namespace, fix=arguments.fix)
    with Pool(arguments.jobs) as pool:
        batch = Batch(given_or_open(arguments.paths), options, pool, report)
        if arguments.watch:
            batch.watch(arguments.output)
        else:
            batch.export(arguments.output)


def check(arguments: Namespace, report: Report) -> None:
    from ..exporting.targets import target_for
    from ..importing.check import check_path

    options, paths = _options(arguments), given_or_open(arguments.paths)
    facts = target_for(mod=options.mod).facts
    scenes = [path for path in paths if _holds_scenes(path)]
    for path in (path for path in paths if path not in scenes):
        try:
            # A finding names a file within its pack, which is not enough to tell several packs apart.
            report.findings += [
                replace(finding, file=str(path / finding.file))
                if len(paths) > 1 and finding.file != str(path)
                else finding
                for finding in check_path(path, facts)
            ]
        except TiedUpError as error:
            report.refuse(error, str(path))
    with Pool(arguments.jobs) as pool:
        Batch(scenes, options, pool, report).check()
    if report.findings or not report.refusals:
        report.summary.append(f"Checked {counted(len(paths), 'path')}: {report.tally()}.")


def preview(arguments: Namespace, report: Report) -> None:
    from ..importing.sheet import write_sheet

    _require_suffix(arguments.output, ".png")
    options = _options(arguments)
    with tempfile.TemporaryDirectory() as scratch, Pool() as pool:
        pack = Path(scratch) if _holds_scenes(arguments.path) else arguments.path
        if pack != arguments.path:
            Batch([arguments.path], options, pool, report).export(pack)
            report.summary.clear()
        if report.files or pack == arguments.path:
            write_sheet(pack, arguments.output, mod_facts(options))
            report.summary.append(f"Wrote {arguments.output}.")


def _options(arguments: Namespace) -> Options:
    options = Options(target=arguments.target, mod=str(arguments.mod or ""))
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
