"""A scene past a limit is refused by the limit's name, before the work that would exhaust the machine."""

import os
import subprocess
import sys
import zlib
from pathlib import Path

import bpy
import numpy as np
import pytest
from PIL import Image

from support import scenes
from support.paths import ROOT
from support.viewport import STRUGGLE, add_node, constrain, set_all

resource = pytest.importorskip("resource", reason="a cap on memory needs Unix")
MEMORY = 2 * 1024**3


def subdivided(rig, mesh):
    scenes.add_modifier(mesh, "SUBSURF", levels=11)


def arrays_of_arrays(rig, mesh):
    for _ in range(3):
        scenes.add_modifier(mesh, "ARRAY", count=1000)


def instanced(rig, mesh):
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    grid = add_node(tree, "GeometryNodeMeshGrid", Vertices_X=200, Vertices_Y=200).outputs[0]
    result = tree.nodes.new("NodeGroupOutput").inputs[0]
    add_node(tree, "GeometryNodeInstanceOnPoints", result, Points=grid, Instance=grid)
    scenes.add_modifier(mesh, "NODES", node_group=tree)


def endless_clip(rig, mesh):
    set_all(bpy.data.actions[STRUGGLE], use_frame_range=True, frame_end=1_000_000)
    constrain(rig.pose.bones["head"], "LIMIT_ROTATION")


def many_bones(rig, mesh):
    scenes.add_bones(rig, {f"link {i}": ("body", 0, 0, 1) for i in range(300)})


def use_image(mesh, path):
    mesh.active_material.node_tree.nodes["image"].image = bpy.data.images.load(str(Path(path).absolute()))


def vast_png(rig, mesh):
    def chunk(content):
        return (len(content) - 4).to_bytes(4) + content + zlib.crc32(content).to_bytes(4)

    side = 30_000
    chunks = b"IHDR" + side.to_bytes(4) * 2 + b"\1\0\0\0\0", b"IDAT" + zlib.compress(bytes(side * 3751), 1), b"IEND"
    Path("vast.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks)))
    use_image(mesh, "vast.png")


def vast_generated_image(rig, mesh):
    set_all(mesh.active_material.node_tree.nodes["image"], image=bpy.data.images.new("vast", 1, 1))
    set_all(bpy.data.images["vast"], generated_width=30_000, generated_height=30_000)


def heavy_texture(rig, mesh):
    Image.fromarray(np.zeros((4200, 4200, 3), np.uint8)).save("heavy.png", compress_level=0)
    use_image(mesh, "heavy.png")


REFUSALS = {
    **dict.fromkeys((subdivided, arrays_of_arrays, instanced), "1,000,000 triangles"),
    **dict.fromkeys((vast_png, vast_generated_image), "8,192 px"),
    endless_clip: "100,000 sampled frames",
    many_bones: "256 bones",
    heavy_texture: "50 MB",
}


def refuse_each():
    """In the child. Blender evaluates a file as it opens it, so the scenes are built here."""
    import tiedup_blender

    tiedup_blender.register()
    for change, limit in REFUSALS.items():
        bpy.ops.wm.read_homefile(use_empty=True)
        rig, mesh = scenes.make_cuffs()
        mesh.hide_viewport = True  # or the viewport would be the first to try
        change(rig, mesh)
        with pytest.raises(RuntimeError, match=f"the limit is {limit}"):
            scenes.export()
        print("refused", change.__name__, flush=True)
    os._exit(0)


@pytest.mark.thorough
def test_each_limit_is_refused_within_a_cap_on_memory(tmp_path):
    run = subprocess.run(
        [sys.executable, "-c", f"import {Path(__file__).stem} as test; test.refuse_each()"],
        cwd=tmp_path,
        env=os.environ
        | {
            "PYTHONPATH": os.pathsep.join(
                [str(Path(__file__).parent), str(ROOT / "tests"), os.environ.get("PYTHONPATH", "")]
            )
        },
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY)),
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    refused = [line.split()[1] for line in run.stdout.splitlines() if line.startswith("refused ")]
    assert refused == [change.__name__ for change in REFUSALS], run.stderr[-2000:]
    assert not (tmp_path / "pack").exists()
