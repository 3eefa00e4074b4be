"""The command line's arguments and exit status."""

import argparse
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from ..model.errors import TiedUpError
from ..model.game.generations import GENERATIONS
from ..model.kinds import MODELS
from ..model.names import near_miss
from ..pack.code_version import VERSION
from ..pack.io.typed_paths import expanded, matching
from ..pack.launch import blender_program
from . import commands
from .report import Report

INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise TiedUpError(f"{message}. See {self.prog} --help.")


class _Starters:
    """Their names, loaded only for the command that needs them."""

    def __iter__(self) -> Iterator[str]:
        from ..templates.starters import STARTERS

        return iter(STARTERS)


def _starter(name: str) -> str:
    if name not in _Starters() and (meant := near_miss(name, _Starters(), 0.75)):
        raise argparse.ArgumentTypeError(f"there is no {name!r}, and the nearest is {meant}")
    return name


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 up")
    return int(text)


def _path(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("a path cannot be empty")
    return Path(expanded(text))


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="tiedup", description="Make, check and export packs for the TiedUp! Minecraft mod.")
    top.set_defaults(json=False, report=None, strict=False)
    top.add_argument("--version", action="version", version=f"tiedup {VERSION}")
    subparsers = top.add_subparsers(required=True, metavar="COMMAND")

    def command(
        run: Callable[..., object], name: str, text: str, output: str = "", default: str | None = None
    ) -> argparse.ArgumentParser:
        sub = subparsers.add_parser(name, help=text, description=text, allow_abbrev=False)
        sub.set_defaults(run=run)
        if output:
            told = f"where to write (default: {default})" if default else "where to write"
            sub.add_argument(
                "-o", "--output", type=_path, metavar=output, default=default, required=not default, help=told
            )
        return sub

    command(commands.demo, "demo", "Write every starter as a .blend, a pack of them all, and a preview", "DIR", "out")

    new = command(commands.new, "new", "Write a .blend that holds one starter", "FILE.blend")
    new.add_argument("starter", type=_starter, choices=_Starters(), metavar="STARTER", help="%(choices)s")

    init = command(commands.init, "init", "Write a tiedup.toml here, for settings that all of a pack's files share")
    init.add_argument("--namespace", metavar="NS", default="", help="in place of this folder's name")

    export = command(commands.export, "export", "Check .blend files, or the project, and export them to a pack")
    export.add_argument(
        "-o", "--output", type=_path, metavar="DIR|FILE.zip", help="where to write (default: the project's, or out)"
    )
    export.add_argument("paths", type=_path, nargs="*", metavar="PATH", help=".blend files, or folders of them")
    export.add_argument("--namespace", metavar="NS", help="in place of each file's own")
    export.add_argument("--fix", action="store_true", help="apply Fix All in memory first; no .blend is saved")
    export.add_argument("--watch", action="store_true", help="export again at each save, until Ctrl+C")

    check = command(commands.check, "check", "Report what is wrong, and write nothing")
    check.add_argument(
        "paths", type=_path, nargs="*", metavar="PATH", help=".blend, pack folder or zip, .glb, definition"
    )

    release = command(commands.release, "release", "Build the project afresh for each target, and write its zips")
    release.add_argument("-o", "--output", type=_path, metavar="DIR", help="where to write (default: dist)")
    release.add_argument("--replace", action="store_true", help="make a released version again, with other content")

    install = command(commands.install, "install", "Export .blend files, or the project, to where the game reads them")
    install.add_argument("paths", type=_path, nargs="*", metavar="PATH", help=".blend files, or folders of them")
    install.add_argument(
        "--game", type=_path, metavar="DIR", help="the game's folder (default: the one that has the mod)"
    )
    install.add_argument("--world", type=_path, metavar="DIR", help="a world, for classic furniture and recipes")

    def add_target(sub: argparse.ArgumentParser) -> None:
        sub.add_argument("--target", choices=GENERATIONS, default="", help="in place of each .blend's own")
        sub.add_argument("--mod", type=_path, metavar="JAR", help="the mod's jar, to learn from")

    for sub in (export, check, release, install):
        add_target(sub)
        sub.add_argument("--strict", action="store_true", help="fail on a warning too")
        sub.add_argument("--jobs", type=_positive, metavar="N", help="how many Blenders to run (default: one a core)")
        sub.add_argument("--json", action="store_true", help="print the report as JSON, and nothing else")
        sub.add_argument("--report", type=_path, metavar="FILE", help="write the JSON report to a file")

    bring = command(
        commands.import_, "import", "Make a .blend of a pack or a model, or add a motion to one", "FILE.blend"
    )
    bring.add_argument("file", type=_path, metavar="FILE")
    model = bring.add_argument_group("a model: .glb, .gltf, .bbmodel, Bedrock geometry or a Java model")
    model.add_argument("--as", dest="kind", choices=[str(kind) for kind in MODELS], default="", help="what it becomes")
    model.add_argument("--texture", type=_path, metavar="IMAGE", help="its texture")
    model.add_argument("--geometry", metavar="ID", default="", help="which one, if the file holds several")
    model.add_argument("--animation", type=_path, metavar="FILE", help="its Bedrock or GeckoLib .animation.json")
    motion = bring.add_argument_group("a motion: .bvh, .fbx, .glb, .gltf, an emote or an Epic Fight clip")
    motion.add_argument("--onto", type=_path, metavar="ITEM.blend", help="the file that gains it; -o gets the result")
    motion.add_argument("--clip", metavar="NAME", default="", help="the clip to make (default: FullWalk)")
    motion.add_argument(
        "--limbs",
        choices=("auto", "all", "legs", "arms"),
        default="",
        help="what it moves (default: auto, all but the limbs that the item holds tied)",
    )
    motion.add_argument("--source", metavar="NAME", default="", help="which animation, if the file holds several")
    motion.add_argument("--start", type=float, metavar="SECONDS", default=0, help="leave out what comes before")
    motion.add_argument("--end", type=float, metavar="SECONDS", default=0, help="leave out what comes after")
    motion.add_argument("--find-loop", action="store_true", help="keep only the part that loops best")
    motion.add_argument("--asset", metavar="ID", default="", help="which asset, or seat such as chair/main")
    motion.add_argument(
        "--bone",
        action="append",
        default=[],
        metavar="JOINT=BONE",
        help="the bone that starts at a joint, such as left_knee",
    )

    preview = command(commands.preview, "preview", "Draw a contact sheet of a pack, a .glb or a .blend", "FILE.png")
    preview.add_argument("path", type=_path, nargs="?", metavar="PATH", help="without it, the project")
    add_target(preview)

    gallery = command(commands.gallery, "gallery", "Write a web page with pictures of a pack or of .blend files", "DIR")
    gallery.add_argument("path", type=_path, nargs="?", metavar="PATH", help="without it, the project")
    add_target(gallery)

    lang = command(commands.lang, "lang", "Add each name that a language lacks to its file among the Extra Files")
    lang.add_argument("code", metavar="CODE", help="one of Minecraft's languages, such as fr_fr")
    lang.set_defaults(target="", mod=None)
    return top


@contextmanager
def _tidy_if_terminated() -> Iterator[None]:
    """A CI job that is cancelled gets SIGTERM. It then undoes its work, as it does for Ctrl+C."""
    if threading.current_thread() is not threading.main_thread():  # no other may handle a signal
        yield
        return
    usual = signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual or signal.SIG_DFL)


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if blender_program():  # whose own answer to Ctrl+C is to stop a render
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()  # or the classic console prints the codes for colours
    # Until the arguments have parsed, only `--json` is known, and a script that gave it still gets its object.
    report = Report(as_json="--json" in arguments)
    try:
        options = parser().parse_args(arguments)
        if hasattr(options, "paths"):
            options.paths = [found for path in options.paths for found in matching(path)]
        report = Report(options.json, options.report, options.strict)
        with _tidy_if_terminated():
            options.run(options, report)
    except TiedUpError as error:
        report.refuse(error)
    except OSError as error:  # such as a name that is too long
        report.refuse(TiedUpError(f"Cannot use {error.filename or 'a file'}: {error.strerror or error}."))
    except SystemExit as stop:  # --help, or SIGTERM; Blender's --command wants a number
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED
    return report.finish()
