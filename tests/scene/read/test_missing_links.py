"""A library, or something in one, that is no longer there."""

from pathlib import Path

import bpy
import pytest

from support import scenes
from support.folders import contents
from support.sources import ids
from tiedup_blender.scene.data.assets import assets_of

ops = bpy.ops.tiedup
RULE = "scene.missing-library"


@pytest.fixture(scope="module")
def library_bytes(registered, tmp_path_factory):
    """Two libraries: one that has an item and a node group, and one that has nothing."""
    folder = tmp_path_factory.mktemp("libraries")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    empty = scenes.save(folder / "empty.blend").read_bytes()
    ops.new_item(name="Shared", starter="collar")
    tree = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    tree.use_fake_user = True
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    tree.links.new(tree.nodes.new("NodeGroupInput").outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    for block in (scenes.make_material("Paint"), scenes.make_boxes("Box", [(0, 0, 24)])):
        block.use_fake_user = True
    return scenes.save(folder / "full.blend").read_bytes(), empty


def linked(kind, name):
    with bpy.data.libraries.load(str(Path("library.blend").absolute()), link=True) as (_, wanted):
        setattr(wanted, kind, [name])
    return getattr(wanted, kind)[0]


def image_node(mesh):
    return next(node for node in mesh.active_material.node_tree.nodes if node.type == "TEX_IMAGE")


def link_helper(user):
    box = linked("objects", "Box")
    user.collection.children.link(bpy.data.collections.new("Inner"))
    user.collection.children[0].objects.link(box)


def link_override(user):
    """From 5.3, Blender overrides only a collection that is in the scene."""
    shared, children = linked("collections", "Shared"), user.scene.collection.children
    children.link(shared)
    assert shared.override_hierarchy_create(user.scene, bpy.context.view_layer)
    children.unlink(shared)


USES = {
    "collection": lambda user: user.scene.collection.children.link(linked("collections", "Shared")),
    "override": link_override,
    "object": link_helper,
    "material": lambda user: user.meshes[0].data.materials.__setitem__(0, linked("materials", "Paint")),
    "image": lambda user: setattr(image_node(user.meshes[0]), "image", linked("images", "stripes")),
    "action": lambda user: setattr(user.rig.tiedup.clips["Idle"], "action", linked("actions", "PlayerArmature|Idle")),
    "node group": lambda user: scenes.add_modifier(user.meshes[0], "NODES", node_group=linked("node_groups", "Nodes")),
    "mesh": lambda user: setattr(user.meshes[0], "data", linked("meshes", "Collar")),
}


def open_without(library_bytes, is_file_gone):
    scenes.save("user.blend")
    Path("library.blend").unlink() if is_file_gone else Path("library.blend").write_bytes(library_bytes[1])
    bpy.ops.wm.open_mainfile(filepath=str(Path("user.blend").absolute()))


@pytest.fixture
def user(library_bytes, scene):
    Path("library.blend").write_bytes(library_bytes[0])
    ops.new_item(name="User", starter="collar")
    scenes.save("user.blend")
    return assets_of(scene)[0]


@pytest.mark.fires("scene.missing-library")
@pytest.mark.parametrize(("use", "is_file_gone"), [(use, number % 2 == 0) for number, use in enumerate(USES)])
def test_missing_data_is_one_error_that_loses_nothing_and_stops_no_other_asset(library_bytes, user, use, is_file_gone):
    if use == "object":  # which is not bound, and so would be an error of its own
        before = scenes.export().files
        USES[use](user)
    else:
        USES[use](user)
        before = scenes.export(everything=True).files
    ops.new_item(name="Other", starter="collar")
    open_without(library_bytes, is_file_gone)
    with pytest.raises(RuntimeError, match=r"library\.blend, which " + ("cannot" if is_file_gone else "no longer")):
        scenes.export(everything=True)
    after = contents(Path("pack"))
    assert all(after[path] == data for path, data in before.items() if "/lang/" not in path)
    assert ids(after) == sorted([*ids(before), "other"])
    titles = [asset.title for asset in assets_of(bpy.context.scene)]
    ops.activate_asset(index=titles.index("Shared" if use == "override" else "User"))
    assert [found.rule for found in scenes.findings() if found.severity == "error"] == [RULE]


def test_what_no_asset_uses_is_no_matter(library_bytes, user):
    scenes.make_boxes("Floor", [(40, 0, 0)], material=linked("materials", "Paint"))
    user.settings.skin = linked("images", "stripes")
    user.rig.pose.bones["head"].custom_shape = linked("objects", "Box")
    open_without(library_bytes, True)
    assert scenes.findings(RULE) == []
    assert ids(scenes.export().files) == ["user"]
