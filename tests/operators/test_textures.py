"""Pixel Unwrap and Make Tintable on work that is under way."""

import bmesh
import bpy
import numpy as np
import pytest

from support import parts, scenes
from support.parts import attach, new_item, select, texels_shown

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup


def belts(count=1, **arguments):
    new_item()
    made = [parts.box(f"Belt {index}", (0, 0, 13 + 3 * index), (9, 5, 2), **arguments) for index in range(count)]
    attach(*made)
    return made


def test_unwrapping_at_another_density_carries_every_texel_over():
    (belt,) = belts()
    ops.pixel_unwrap()
    parts.paint(belt)
    before = scenes.export().glb()
    ops.pixel_unwrap(density=48)
    after = scenes.export().glb()
    assert len(after.image()) > len(before.image())
    for shares in np.random.default_rng(1).dirichlet((1, 1, 1), 40):
        assert (texels_shown(after, shares) == texels_shown(before, shares)).all()


@pytest.mark.parametrize("kind", ["image", "colour", "nodes"])
def test_unwrapping_keeps_what_any_material_shows(kind):
    material = scenes.make_material(colour=(0.5, 0.1, 0, 1) if kind == "colour" else None)
    if kind == "nodes":
        nodes, link = material.node_tree.nodes, material.node_tree.links.new
        invert = nodes.new("ShaderNodeInvert")
        link(nodes["image"].outputs["Color"], invert.inputs["Color"])
        link(invert.outputs[0], nodes["shader"].inputs["Base Color"])
    belts(material=material)
    before = texels_shown(scenes.export().glb())
    ops.pixel_unwrap()
    assert (texels_shown(scenes.export().glb()) == before).all()


def test_a_new_texture_tells_the_sides_apart_and_from_the_background():
    belts()
    ops.pixel_unwrap()
    glb = scenes.export().glb()
    sides = {tuple(texel) for texel in texels_shown(glb)}
    assert len(sides) == 6
    assert sum((glb.image() == side).all(2).sum() for side in sides) == 2 * (45 + 18 + 10)


@pytest.mark.parametrize("change", ["turned", "reflected", "cut", "open"])
def test_a_box_is_one_net_of_whole_texels(change):
    (belt,) = belts()
    mesh = bmesh.new()
    mesh.from_mesh(belt.data)
    if change == "cut":
        bmesh.ops.subdivide_edges(mesh, edges=mesh.edges, cuts=1, use_grid_fill=True)
    elif change == "open":
        bmesh.ops.delete(mesh, geom=[face for face in mesh.faces if abs(face.normal.z) > 0.5], context="FACES")
    belt.rotation_euler, belt.scale.x = (
        (0.3, 0.2, 0.5) if change == "turned" else (0, 0, 0),
        (-9 if change == "reflected" else 9) / 16,
    )
    mesh.to_mesh(belt.data)
    ops.pixel_unwrap()
    texels = np.array([item.vector for item in belt.data.uv_layers.active.uv]) * parts.image_of(belt).size[0]
    assert np.ptp(texels, axis=0) == pytest.approx((28, 2 if change == "open" else 12), abs=1e-3)
    corners = {(loop.vertex_index, *texels[loop.index].round(2)) for loop in belt.data.loops}
    assert len(corners) == {"cut": 39, "open": 10}.get(change, 14), "faces share their edges"


def test_the_selection_becomes_one_channel_and_more_can_join_it():
    first, second, third, plain = belts(4)
    select(first, second)
    ops.make_tintable()
    first.active_material.tiedup.tint = (1, 0, 0)
    select(third)
    ops.make_tintable(channel=1)
    assert third.active_material.tiedup.tint[:] == (1, 0, 0)
    assert (first.active_material, plain.active_material.name) == (second.active_material, "material")
    third.active_material.tiedup.tint = (0, 1, 0)
    pack = scenes.export()
    assert pack.definition()["tint_channels"] == {"tintable_1": "#00FF00"}
    assert not scenes.findings("tint.channel")


def test_make_tintable_stays_in_edit_mode_and_is_one_undo_step_there():
    def state():
        obj = bpy.data.objects["Belt 0"]
        obj.update_from_editmode()
        return obj.mode, obj.data.materials.keys(), [face.material_index for face in obj.data.polygons]

    (belt,) = belts()
    bpy.ops.ed.undo_push()
    scenes.enter(belt, "EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    next(iter(bmesh.from_edit_mesh(belt.data).faces)).select_set(True)
    bpy.ops.ed.undo_push()
    before, after = state(), ("EDIT", ["material", "tintable_1"], [1, 0, 0, 0, 0, 0])
    ops.make_tintable("EXEC_DEFAULT", True)
    assert state() == after
    bpy.ops.ed.undo()
    assert state() == before
    bpy.ops.ed.redo()
    ops.make_tintable()
    assert state() == after


@pytest.mark.parametrize("is_tintable", [False, True])
@pytest.mark.parametrize("is_part", [False, True])
def test_fill_takes_a_colour_of_ones_own(is_part, is_tintable):
    if is_part:
        new_item()
        ops.add_shell(on="TORSO")
    else:
        belts()
    if is_tintable:
        ops.make_tintable()
    ops.fill_surface(surface="WOOD", colour=(0.2, 0.4, 0.6))
    pack = scenes.export()
    tint = pack.definition().get("tint_channels", {}).get("tintable_1", "#FFFFFF")
    seen = (
        np.unique(pack.glb().image()[..., :3].reshape(-1, 3), axis=0).astype(int) * list(bytes.fromhex(tint[1:])) / 255
    )
    assert len(seen) >= 3 and np.abs(seen - (51, 102, 153)).max(1).min() < 2
