"""Times the whole Export button beside Blender's own exporter, interleaved in one process.

    uv run benchmarks/export.py [--rounds N] [--seed N] [--only ratios|faces|scaling|tools]

Our side checks the asset and writes the GLB, the JSON and the icon over its last export. Blender's side writes the GLB
alone, with the settings of the mod's guide. Before each round a vertex of every mesh is moved.
The section `faces` runs only if it is named.
"""

import argparse
import contextlib
import itertools
import os
import random
import resource
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

import tiedup_blender
from tiedup_blender.formats import png
from tiedup_blender.model.boxes import BOX_CORNERS, BOX_QUADS
from tiedup_blender.model.game.clip_names import ITEM_CLIPS, SEAT_CLIPS
from tiedup_blender.model.transforms import Array
from tiedup_blender.scene.data.access import mesh_of, pose_bones, present, view_layer
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.data.attachment import is_reference
from tiedup_blender.scene.data.compat import give_nodes
from tiedup_blender.scene.data.node_types import tree_of
from tiedup_blender.scene.data.saved import object_settings
from tiedup_blender.scene.jobs import live
from tiedup_blender.scene.read.materials.nodes import base_colour_input
from tiedup_blender.scene.write.meshes import add_deformer
from tiedup_blender.templates.starters.wardrobe import OUTFITS
from tiedup_blender.validation.catalogue import RULES

ops: Any = bpy.ops
CLIPS = [*list(ITEM_CLIPS)[1:9], "FullWalk", "FullStruggle", "FullSneak", "Idle"]
FRAMES = 40
CHANCE = random.Random()
"""Every scene and edit is drawn from this, which `--seed` sets."""


def generator() -> np.random.Generator:
    return np.random.default_rng(CHANCE.getrandbits(32))


def skinned(rig: Object, name: str, points: Array, quads: Array, uvs: Array, texture_side: int) -> Object:
    """A textured mesh on the rig, from points in pixels and one UV for each."""
    data = bpy.data.meshes.new(name)
    data.from_pydata((points / 16).tolist(), [], quads.tolist())
    data.uv_layers.new().uv.foreach_set("vector", uvs[quads].ravel().tolist())
    data.materials.append(textured(name, texture_side))
    obj = bpy.data.objects.new(name, data)
    rig.users_collection[0].objects.link(obj)
    obj.parent = rig
    add_deformer(obj, rig)
    return obj


def links(rig: Object, triangles: int, texture_side: int) -> list[Object]:
    """A chain of loose boxes wound round each arm. Each is turned at random and bites into the next."""
    count, chance = triangles // 25, generator()
    along = np.linspace(0, 1, count)
    size, made = 8 / count**0.5, []
    angle = along * count * size * 0.8 / 3.2
    for name, x in (("left", -6), ("right", 6)):
        centres = np.stack([x + 3.2 * np.cos(angle), 3.2 * np.sin(angle), 13 + 10 * along], -1)
        turns = np.linalg.qr(chance.normal(size=(count, 3, 3)))[0]
        turns *= np.linalg.det(turns)[:, None, None]
        points = (centres[:, None] + size * BOX_CORNERS @ turns).reshape(-1, 3)
        quads = (BOX_QUADS + 8 * np.arange(count)[:, None, None]).reshape(-1, 4)
        obj = skinned(rig, name, points, quads, chance.random((len(points), 2)), texture_side)
        for half, is_on in (("Upper", along > 0.5), ("Lower", along <= 0.5)):
            obj.vertex_groups.new(name=f"{name}{half}Arm").add(np.flatnonzero(is_on.repeat(8)).tolist(), 1, "ADD")
        made.append(obj)
    return made


def tubes(rig: Object, triangles: int, texture_side: int) -> list[Object]:
    """A smooth sleeve round each arm, blended at the elbow, each with a texture of its own."""
    side = round((triangles / 4) ** 0.5)
    rows = round(triangles / 4 / side)
    angle, height = np.meshgrid(np.linspace(0, 2 * np.pi, side, endpoint=False), np.linspace(0, 1, rows + 1))
    grid = np.arange(angle.size).reshape(angle.shape)
    after = np.roll(grid, -1, 1)
    quads = np.stack([grid[:-1], after[:-1], after[1:], grid[1:]], -1).reshape(-1, 4)
    made = []
    for name, x in (("left", -6), ("right", 6)):
        points = np.stack([x + 3.2 * np.cos(angle), 3.2 * np.sin(angle), 13 + 10 * height], -1).reshape(-1, 3)
        uvs = np.stack([angle / (2 * np.pi), height], -1).reshape(-1, 2)
        obj = skinned(rig, name, points, quads, uvs, texture_side)
        mesh_of(obj).shade_smooth()
        upper, lower = (obj.vertex_groups.new(name=f"{name}{half}Arm") for half in ("Upper", "Lower"))
        for row, share in zip(grid.tolist(), np.clip(height[:, 0] * 4 - 1.5, 0, 1).tolist(), strict=True):
            upper.add(row, share, "ADD")
            lower.add(row, 1 - share, "ADD")
        made.append(obj)
    return made


def textured(name: str, side: int) -> bpy.types.Material:
    """A PNG file on disk, as a painting program leaves it."""
    pixels = generator().integers(90, 130, (side, side, 4), np.uint8)
    pixels[..., 3] = 255
    path = Path(f"{name}{side}.png").absolute()
    path.write_bytes(png.encode(pixels))
    material = bpy.data.materials.new(name)
    give_nodes(material)
    tree = tree_of(material)
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image = bpy.data.images.load(str(path))
    tree.links.new(node.outputs["Color"], present(base_colour_input(material)))
    return material


def animate(rig: Object, names: list[str], still: tuple[str, ...] = ("head",)) -> None:
    """Bezier keys every fifth frame: on the arms, or on every bone for a Full clip or a seat."""
    while object_settings(rig).clips:
        bpy.data.actions.remove(present(object_settings(rig).clips[0].action))
        object_settings(rig).clips.remove(0)
    chance = generator()
    for name in names:
        action = rig.animation_data_create().action = bpy.data.actions.new(name)
        is_full = name.startswith("Full") or rig.name.startswith("Player_")
        for bone in pose_bones(rig):
            if "Arm" in bone.name or (is_full and bone.name not in still):
                keys = chance.uniform(-0.3, 0.3, (FRAMES // 5, 3)).tolist()
                for frame, key in zip(range(0, FRAMES + 1, 5), itertools.cycle(keys)):
                    bone.rotation_quaternion = (1, *key)
                    bone.keyframe_insert("rotation_quaternion", frame=frame)
        entry = object_settings(rig).clips.add()
        entry.action, entry.name = action, name
        # With several armatures, Blender's exporter finds an action only in an NLA track.
        if rig.name.startswith("Player_"):
            present(rig.animation_data).nla_tracks.new().strips.new(name, 0, action)


def item(
    triangles: int = 2_000,
    texture_side: int = 64,
    ik: bool = False,
    shape: Callable[[Object, int, int], list[Object]] = tubes,
) -> list[Object]:
    ops.tiedup.new_item(starter="blank")
    rig = present(bpy.context.object)
    if ik:
        for side in ("left", "right"):
            target = bpy.data.objects.new(f"{side} target", None)
            rig.users_collection[0].objects.link(target)
            target.location = (0.1 if side == "right" else -0.1, 0.3, 1)
            constraint = pose_bones(rig)[f"{side}LowerArm"].constraints.new("IK")
            assert isinstance(constraint, bpy.types.KinematicConstraint)
            constraint.target, constraint.chain_count = target, 2
    animate(rig, CLIPS)
    return [rig, *shape(rig, triangles, texture_side)]


def furniture(still: tuple[str, ...] = ("head",)) -> list[Object]:
    ops.tiedup.new_furniture(starter="chair")
    for _ in range(7):
        ops.tiedup.add_seat()
    asset = present(active_asset(bpy.context))
    for seat in asset.seats:
        animate(seat, list(SEAT_CLIPS), still)
    return [*asset.rigs, *asset.meshes]


def starter() -> list[Object]:
    """The starter item with the most parts, and three variants."""
    ops.tiedup.new_item(starter=max(OUTFITS, key=lambda name: len(OUTFITS[name].parts)))
    for surface in ("SAME", "GOLD", "CLOTH"):
        ops.tiedup.add_variant(surface=surface)
    asset = present(active_asset(bpy.context))
    return [*asset.rigs, *asset.meshes]


def attached(points: Array, faces: Array) -> list[Object]:
    """A mesh from points in pixels, on the active asset."""
    data = bpy.data.meshes.new("Modelled")
    data.from_pydata((np.reshape(points, (-1, 3)) / 16).tolist(), [], np.reshape(faces, (-1, 4)).tolist())
    obj = bpy.data.objects.new("Modelled", data)
    bpy.context.collection.objects.link(obj)  # type: ignore[union-attr]
    ops.object.select_all(action="DESELECT")
    obj.select_set(True)
    ops.tiedup.attach()
    return [obj]


def loose_boxes(count: int) -> list[Object]:
    """A wall of bricks of 3 px behind a chair. Each bites into the next, and every other stands proud."""
    ops.tiedup.new_furniture(starter="chair")
    side = round(count**0.5)
    column, row = np.divmod(np.arange(count), side)
    depths = -12 + column % 2 * 0.3 + row % 2 * 0.6
    centres = np.stack([2.5 * (column - side / 2) + row % 2 * 0.2, depths, 2 + 2.5 * row + column % 2 * 0.2], 1)
    return attached(centres[:, None] + 3 * BOX_CORNERS, BOX_QUADS + 8 * np.arange(count)[:, None, None])


def dense_frame() -> list[Object]:
    """A rippled pad just behind the player of the Cross."""
    ops.tiedup.new_furniture(starter="cross")
    x, z = np.meshgrid(np.linspace(-18, 18, 101), np.linspace(4, 38, 101))
    grid = np.arange(x.size).reshape(x.shape)
    quads = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], -1)
    return attached(np.stack([x, -2.6 + 0.3 * np.sin(x) * np.sin(z), z], -1), quads)


def seats_in_the_frame() -> list[Object]:
    """The 8 seats, each of which thrashes through a long wall. Keys on `torso` would keep the seat rules quiet."""
    seats = [obj for obj in furniture(still=("head", "torso")) if obj.name.startswith("Player_")]
    for number, seat in enumerate(seats):
        seat.location = (number % 4 - 1.5, number // 4 * -0.75, 0.5)
    return attached(BOX_CORNERS * (72, 2, 40) + (0, -6, 20), BOX_QUADS)


SCENES: dict[str, Callable[[], list[Object]]] = {
    "2,000 triangles, 12 clips of 40 frames": item,
    "The same in 160 pieces": partial(item, shape=links),
    "20,000 triangles, the same clips": partial(item, 20_000),
    "The same in 1,600 pieces": partial(item, 20_000, shape=links),
    "8 seats of 4 clips": furniture,
    "The first scene with IK": partial(item, ik=True),
    "The first scene with two 1,024 px PNGs": partial(item, texture_side=1024),
    "A starter of many parts, with 3 variants": starter,
}


@contextlib.contextmanager
def silenced() -> Iterator[None]:
    """Blender prints from C, so the descriptor itself is redirected."""
    sys.stdout.flush()
    kept = os.dup(1)
    with Path(os.devnull).open("w") as sink:
        os.dup2(sink.fileno(), 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)


def start(build: Callable[[], list[Object]]) -> list[Object]:
    """A fresh file with only the asset in it, selected. The reference bodies would slow Blender's exporter."""
    with silenced():
        shutil.rmtree("pack", ignore_errors=True)
        ops.wm.read_homefile(use_empty=True)
        objects = build()
        bpy.data.batch_remove([obj for obj in bpy.data.objects if is_reference(obj)])
        view_layer().update()
        for obj in objects:
            obj.select_set(True)
    return objects


def edit() -> None:
    """Move one vertex of every mesh."""
    for obj in bpy.data.objects:
        if isinstance(obj.data, bpy.types.Mesh):
            obj.data.vertices[CHANCE.randrange(len(obj.data.vertices))].co.z += CHANCE.uniform(1e-4, 1e-3)
            obj.data.update()
    view_layer().update()


def ours() -> None:
    ops.tiedup.export(directory=str(Path("pack").absolute()))


def blenders() -> None:
    ops.export_scene.gltf(filepath=str(Path("stock.glb").absolute()), export_apply=True, use_selection=True)


def timed(rounds: int, *contenders: Callable[[], object]) -> Array:
    """(rounds + 1, contenders, 2): milliseconds on the wall, and of the processor in all threads."""
    times = np.zeros((rounds + 1, len(contenders), 2))
    with silenced():
        for in_round in times:
            for own, contender in zip(in_round, contenders, strict=True):
                edit()
                started = time.perf_counter(), time.process_time()
                contender()
                own[:] = np.subtract((time.perf_counter(), time.process_time()), started) * 1000
    return times


def medians(rounds: int, *contenders: Callable[[], object]) -> list[float]:
    """Milliseconds of the processor, after one round to warm up."""
    return list(np.median(timed(rounds, *contenders)[1:, :, 1], 0))


def peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def ratios(rounds: int) -> None:
    start(item)
    (mine, _), (stock, _) = timed(0, ours, blenders)[0]
    print(f"The first press of a session, which loads the code: {mine:.0f} ms, and Blender's {stock:.0f} ms\n")
    print("| Scene | Export, ms | Blender's, ms | Ratio | By processor time | First press, ms | Ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, build in SCENES.items():
        start(build)
        times = timed(rounds, ours, blenders)
        (mine, stock), first = np.median(times[1:], 0), times[0, 0, 0]
        wall, processor = stock / mine
        print(f"| {name} | {mine[0]:.0f} | {stock[0]:.0f} | {wall:.1f}× | {processor:.1f}× ", end="")
        print(f"| {first:.0f} | {stock[0] / first:.1f}× |", flush=True)


def faces(rounds: int) -> None:
    """The share of an export that goes to the rules that compare faces."""
    checks = {rule: RULES[rule].check for rule in ("fit.overlap", "seat.through", "seat.afloat", "seat.slips")}

    def without() -> None:
        for rule in checks:
            RULES[rule].check = None
        ours()
        for rule, check in checks.items():
            RULES[rule].check = check

    scenes: dict[str, Callable[[], list[Object]]] = {
        **dict(list(SCENES.items())[:5]),
        "8 seats that go through the frame": seats_in_the_frame,
        "A frame of 20,000 triangles round a held player": dense_frame,
        "160 loose boxes": partial(loose_boxes, 160),
        "1,600 loose boxes": partial(loose_boxes, 1600),
    }
    print("| Scene | Export, ms | Without these rules, ms | Their share |\n|---|--:|--:|--:|")
    for name, build in scenes.items():
        start(build)
        whole, rest = medians(rounds, ours, without)
        print(f"| {name} | {whole:.0f} | {rest:.0f} | {1 - rest / whole:.0%} |")


def scaling(rounds: int) -> None:
    times = {}
    for triangles in (20_000, 200_000):
        start(partial(item, triangles))
        (times[triangles],) = medians(min(rounds, 3), ours)
        print(f"{triangles:,} triangles: {times[triangles]:.0f} ms, process peak {peak_megabytes()} MB")
    print(f"Ten times the mesh takes {times[200_000] / times[20_000]:.1f} times as long")
    by_count: dict[int, list[float]] = {1: [], 50: []}
    for count in by_count:
        start(lambda count=count: [item() for _ in range(count)][-1])  # type: ignore[misc]
        with silenced():
            ops.wm.save_as_mainfile(filepath=str(Path(f"{count}.blend").absolute()))
    for _, (count, own) in itertools.product(range(rounds), by_count.items()):
        with silenced():
            ops.wm.open_mainfile(filepath=str(Path(f"{count}.blend").absolute()))
        own += medians(3, ours)
    alone, crowded = map(statistics.median, by_count.values())
    print(f"One asset: {alone:.0f} ms alone, {crowded:.0f} ms among 50, a ratio of {crowded / alone:.2f}")


def tools(rounds: int) -> None:
    start(item)
    print(f"Live findings at 2,000 triangles and 12 clips: {medians(rounds, live.refresh)[0]:.1f} ms")
    sleeve = start(partial(item, 80_000))[1]
    ops.object.select_all(action="DESELECT")
    sleeve.select_set(True)
    rigid, flexible = medians(3, partial(ops.tiedup.attach, mode="RIGID"), partial(ops.tiedup.attach, mode="FLEXIBLE"))
    print(f"Attach at {len(mesh_of(sleeve).vertices):,} vertices: {rigid:.0f} ms rigid, {flexible:.0f} ms flexible")


def main() -> None:
    sections = {"ratios": ratios, "faces": faces, "scaling": scaling, "tools": tools}
    parser = argparse.ArgumentParser(description="Time the export beside Blender's own.")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=sections)
    arguments = parser.parse_args()
    tiedup_blender.register()
    CHANCE.seed(arguments.seed)
    print(f"Blender {bpy.app.version_string}, numpy {np.__version__}, medians of {arguments.rounds}")
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}\n")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, section in sections.items():
            if arguments.only == name or not (arguments.only or section is faces):
                section(arguments.rounds)
                print(flush=True)
    os._exit(0)  # Blender 4.2 can crash on the way out after its own export


if __name__ == "__main__":
    main()
