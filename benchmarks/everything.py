"""Times every operator and every command at a usual size and at ten times that, and lists the slowest first.

    uv run benchmarks/everything.py [--seed N] [--profile] [ROW ...]

A ROW may be a pattern, such as `add_*` or `"tiedup *"`. Times are processor times, with those of child processes,
so other programs disturb them least. Work that grows in step with its size has a ratio of 10 or less.
"""

import argparse
import contextlib
import cProfile
import fnmatch
import json
import os
import pstats
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import bpy
from mathutils import Vector

import tiedup_blender
from tiedup_blender.formats.bedrock.space import FACES
from tiedup_blender.pack.launch import own_command
from tiedup_blender.scene.data.access import present, view_layer
from tiedup_blender.scene.data.preferences import ADDON
from tiedup_blender.scene.edit.materials.strokes import Stroke

sys.path += [str(Path(__file__).parent), str(Path(__file__).parent.parent / "tests")]

from export import ops, silenced  # type: ignore[import-not-found]

from support import captures, jars, parts, scenes  # type: ignore[import-not-found]
from support.promises import SUBJECTS, TOOLS  # type: ignore[import-not-found]

Work = Callable[[], object]
Row = Callable[[int, int], Work]
"""Prepares in an empty folder, for a size and a seed, and gives the work to time."""

SIZES = (1, 10)
ITEMS = ("collar", "wrist_cuffs", "blindfold")
# At the usual size.
OTHER_ASSETS, BLOCKS, BOXES, CUBES = 2, 3, 40, 300


def empty_file() -> None:
    ops.wm.read_homefile(use_empty=True)


def new_items(count: int, rng: random.Random) -> None:
    for number in range(count):
        ops.tiedup.new_item(name=f"Other {number}", starter=rng.choice(ITEMS))


def add_blocks(count: int, rng: random.Random) -> None:
    """Small ones behind the trunk, clear of where the rows work."""
    for _ in range(count):
        ops.tiedup.add_block(centre=(rng.uniform(-3, 3), -3, rng.uniform(14, 22)), size=(1, 1, 1))


@cache
def subject_file(subject: str, size: int, seed: int) -> str:
    """The file that the tests press a button in, with more parts, a mesh of many boxes, and other assets."""
    rng, path = random.Random(seed), Path.cwd().parent / f"{subject}_{size}.blend"
    empty_file()
    SUBJECTS[subject]()
    active, home = present(view_layer().objects.active), view_layer().active_layer_collection
    centres = [(rng.uniform(-3, 3), rng.uniform(-9, -5), rng.uniform(14, 22)) for _ in range(BOXES * size)]
    if subject == "hand-made":
        scenes.make_bound("Boxes", active.find_armature(), [(centre, "torso") for centre in centres], size=(1, 1, 1))
    else:
        add_blocks(BLOCKS * size, rng)
        parts.attach(scenes.make_boxes("Boxes", centres, (1, 1, 1)))
        new_items(OTHER_ASSETS * size, rng)
    view_layer().active_layer_collection = home
    parts.select(active)
    ops.wm.save_as_mainfile(filepath=str(path))
    return str(path)


def open_subject(subject: str, size: int, seed: int) -> None:
    ops.wm.open_mainfile(filepath=shutil.copy(subject_file(subject, size, seed), str(Path("subject.blend").absolute())))


def pressed(name: str, size: int, seed: int, prepare: Work | None = None, **arguments: object) -> Work:
    """An operator as its row in the tests' table presses it."""
    tool = TOOLS[name]
    open_subject("item" if tool.on == "nothing" else tool.on, size, seed)
    if before := prepare or (tool.on != "nothing" and tool.prepare):
        before()
    return partial(getattr(ops.tiedup, name), **tool.arguments | arguments)


def make_game() -> None:
    Path("game/saves/world").mkdir(parents=True)
    jars.jar(Path("game/mods"), {"assets/tiedup/animmodels/animations/tied.json": jars.clip()})


def with_game(name: str, size: int, seed: int, folder: str = "") -> Work:
    make_game()
    work = pressed(name, size, seed, None, **({"folder": str(Path(folder).absolute())} if folder else {}))
    ops.tiedup.choose_game(folder=str(Path("game").absolute()))
    return work


def paint_stroke(size: int, seed: int) -> Work:
    """The operator needs a pointer in a window, so this is the stroke that it makes."""
    pressed("paint", size, seed)()
    rng, obj = random.Random(seed), present(bpy.context.object)
    middle = obj.matrix_world @ sum(map(Vector, obj.bound_box), Vector()) / 8
    ways = [Vector([rng.gauss() for _ in range(3)]).normalized() for _ in range(50 * size)]

    def paint() -> None:
        stroke = Stroke(obj, None)
        stroke.paint([(middle + way, -way) for way in ways])
        stroke.finish()

    return paint


def many(add: Callable[[int, random.Random], None], count: int, size: int, seed: int) -> Work:
    empty_file()
    ops.tiedup.new_item(starter="blank")
    return partial(add, count * size, random.Random(seed))


def unbound_meshes(size: int, seed: int) -> Work:
    """Copies of a collar with no UVs and no Armature modifier. About half have no weights either."""
    empty_file()
    ops.tiedup.new_item(starter="collar")
    rng, collar = random.Random(seed), bpy.data.objects["Collar"]
    for _ in range(10 * size):
        copy = collar.copy()
        copy.data = data = bpy.data.meshes[present(collar.data).name].copy()
        data.uv_layers.remove(data.uv_layers[0])
        copy.modifiers.clear()
        if rng.random() < 0.5:
            copy.vertex_groups.clear()
        collar.users_collection[0].objects.link(copy)
    return partial(ops.tiedup.fix_all)


def cubes_file(size: int, seed: int) -> str:
    """Bedrock geometry of 50 bones. Every cube is turned, and every other one has UVs for each face."""
    rng = random.Random(seed)

    def numbers(length: int, low: float, high: float) -> list[float]:
        return [round(rng.uniform(low, high), 2) for _ in range(length)]

    def cube(index: int) -> dict[str, object]:
        faces = {face: {"uv": numbers(2, 0, 56), "uv_size": numbers(2, 1, 8)} for face in FACES}
        shape = {"origin": numbers(3, 0, 24), "size": numbers(3, 1, 6), "rotation": numbers(3, -90, 90)}
        return {**shape, "uv": faces if index % 2 else numbers(2, 0, 32)}

    bones = [{"name": f"bone{i}", "cubes": list(map(cube, range(CUBES * size // 50)))} for i in range(50)]
    model = {"description": {"identifier": "geometry.cubes", "texture_width": 64, "texture_height": 64}, "bones": bones}
    (path := Path("cubes.geo.json")).write_text(json.dumps({"format_version": "1.16.0", "minecraft:geometry": [model]}))
    return str(path.absolute())


def import_cubes(size: int, seed: int) -> Work:
    empty_file()
    return partial(ops.tiedup.import_file, filepath=cubes_file(size, seed), kind="FURNITURE")


def export_cubes(size: int, seed: int) -> Work:
    import_cubes(size, seed)()
    return partial(ops.tiedup.export_bedrock, filepath=str(Path("out.geo.json").absolute()))


def import_pack(size: int, seed: int) -> Work:
    pack = project_folder(size, seed) / "pack"
    empty_file()
    return partial(ops.tiedup.import_file, filepath=str(pack))


def run(*words: str, folder: Path = Path()) -> None:
    done = subprocess.run(own_command(*words), cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr or done.stdout)


@cache
def project_folder(size: int, seed: int) -> Path:
    """A project with so many files of one starter each, and its pack."""
    (folder := Path.cwd().parent / f"project_{size}").mkdir()
    rng = random.Random(seed)
    for number in range(size):
        empty_file()
        ops.tiedup.new_item(name=f"Item {number}", starter=rng.choice(ITEMS))
        add_blocks(1, rng)  # so that no two are variants of one shape
        ops.wm.save_as_mainfile(filepath=str(folder / f"item_{number}.blend"))
    (folder / "tiedup.toml").write_text('namespace = "timed"\nversion = "1.0.0"\nextra_files = "extra"\n')
    (folder / "extra").mkdir()
    run("export", "-o", "pack", folder=folder)
    return folder


def command(line: str, size: int, seed: int) -> Work:
    """In a copy of the project, with a game, a model and a motion beside it."""
    shutil.copytree(project_folder(size, seed), ".", dirs_exist_ok=True)
    if line.startswith("init"):
        Path("tiedup.toml").unlink()
    make_game()
    cubes_file(size, seed)
    Path("walk.bvh").write_text(captures.text(frames=captures.FRAMES * size))
    return partial(run, *line.split())


def release_button(size: int, seed: int) -> Work:
    command("release", size, seed)
    ops.wm.open_mainfile(filepath=str(Path("item_0.blend").absolute()))
    return partial(ops.tiedup.release)


def pack_button(name: str, size: int, seed: int, **arguments: str) -> Work:
    empty_file()
    new_items(size, random.Random(seed))
    ops.wm.save_as_mainfile(filepath=str(Path("items.blend").absolute()))
    return partial(getattr(ops.tiedup, name), **arguments)


COMMANDS = {
    "check": "check",
    "check, a pack": "check pack",
    "demo": "demo -o demo",
    "export": "export -o fresh",
    "gallery": "gallery pack -o site",
    "import": "import cubes.geo.json -o cubes.blend",
    "import, a motion": "import walk.bvh --onto item_0.blend -o walking.blend",
    "init": "init --namespace timed",
    "install": "install --game game --target classic",
    "lang": "lang fr_fr",
    "new": "new collar -o collar.blend",
    "preview": "preview pack -o sheet.png",
    "release": "release",
}
ROWS: dict[str, Row] = {
    **{name: partial(pressed, name) for name, tool in TOOLS.items() if tool.on != "nothing"},
    "add_block, pressed many times": partial(many, add_blocks, 10),
    "choose_game": partial(with_game, "choose_game", folder="game"),
    "choose_world": partial(with_game, "choose_world", folder="game/saves/world"),
    "contact_sheet": partial(pack_button, "contact_sheet", filepath="sheet.png"),
    "create_project": partial(pressed, "create_project"),
    "export_bedrock, many cubes": export_cubes,
    "fix_all, many meshes": unbound_meshes,
    "gallery": partial(pack_button, "gallery", directory="site"),
    "import_file, a pack": import_pack,
    "import_file, many cubes": import_cubes,
    "install": partial(with_game, "install"),
    "leave_preview": partial(pressed, "leave_preview", prepare=lambda: ops.tiedup.preview()),
    "match_mod": partial(with_game, "match_mod"),
    "new_item, pressed many times": partial(many, new_items, 5),
    "paint_texels": paint_stroke,
    "release": release_button,
    **{f"tiedup {name}": partial(command, line) for name, line in COMMANDS.items()},
}
"""By the operator or the command, and after a comma what sets the row apart."""
OF_ONE_SIZE = ("tiedup demo", "tiedup init", "tiedup new")


def processor_seconds() -> float:
    """Windows does not count child processes, so there it is the time on the clock."""
    times = os.times()
    return time.perf_counter() if os.name == "nt" else time.process_time() + times.children_user + times.children_system


def milliseconds(row: Row, size: int, seed: int, profile: cProfile.Profile | None = None) -> float:
    """With Blender's own evaluation of the change."""
    addons = present(bpy.context.preferences).addons
    addons.new().module = ADDON  # for preferences of the row's own
    with tempfile.TemporaryDirectory(dir=Path.cwd()) as folder, contextlib.chdir(folder), silenced():
        try:
            work = row(size, seed)
            view_layer().update()
            started = processor_seconds()
            with profile or contextlib.nullcontext():
                work()
                view_layer().update()
            return 1000 * (processor_seconds() - started)
        finally:
            addons.remove(addons[ADDON])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="*", default=["*"], metavar="ROW")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--profile", action="store_true", help="show where each row's time goes, at the larger size")
    options = parser.parse_args()
    if not (names := [name for name in ROWS if any(fnmatch.fnmatchcase(name, wanted) for wanted in options.rows)]):
        parser.error(f"no row has such a name. There are: {'; '.join(ROWS)}")
    tiedup_blender.register()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command would compile the add-on again
    found, failed = {}, []
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name in names:
            profile = cProfile.Profile(time.thread_time) if options.profile else None
            try:
                usual = milliseconds(ROWS[name], SIZES[0], options.seed)
                large = usual if name in OF_ONE_SIZE else milliseconds(ROWS[name], SIZES[1], options.seed, profile)
            except RuntimeError as error:
                failed.append(f"{name} failed: {str(error).strip()}")
                continue
            found[name] = (large, usual)
            print(f"{name}: {usual:.0f} and {large:.0f} ms", file=sys.stderr)
            if profile and profile.getstats():
                pstats.Stats(profile).strip_dirs().sort_stats("cumulative").print_stats(40)
    print("| Row | Usual, ms | Ten times, ms | Ratio |\n|---|--:|--:|--:|")
    for name, (large, usual) in sorted(found.items(), key=lambda row: row[1], reverse=True):
        more = " | " if name in OF_ONE_SIZE else f"{large:,.0f} | {large / max(usual, 0.1):.1f}"
        print(f"| `{name}` | {usual:,.0f} | {more} |")
    print(*failed, sep="\n", flush=True)
    return bool(failed)


if __name__ == "__main__":
    os._exit(main())  # Blender 4.5 crashes on the way out while the add-on is registered
