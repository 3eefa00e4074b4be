"""Variants, the project's other files, skins and armour, on the figure."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from PIL import Image

from support import layout
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.edit import bodies
from tiedup_blender.scene.jobs import game_preview, other_files

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
MAGENTA, GREEN = (255, 0, 255, 255), (0, 255, 0, 255)


def shown():
    return [obj for obj in bpy.context.view_layer.objects if obj.type == "MESH" and obj.visible_get()]


def mean_colour(image):
    return tuple(np.rint(np.reshape(image.pixels, (-1, 4)).mean(0) * 255).astype(int))


def colours(objects):
    nodes = (node for obj in objects for material in obj.data.materials for node in material.node_tree.nodes)
    images = (node.image for node in nodes if node.type == "TEX_IMAGE")
    return set(map(mean_colour, images))


def press(label):
    (button,) = (button for button in layout.draw_panel("preview").buttons if button.label == label)
    ops.preview(**button.arguments)
    return game_preview.state_of(bpy.context.scene).worn


def skin(name, colour, size=(64, 64)):
    Image.new("RGBA", size, colour).save(name)
    return str(Path(name).resolve())


def save(name):
    bpy.ops.wm.save_as_mainfile(filepath=str(Path(name).resolve()))


def test_a_variant_is_worn_in_place_of_its_item():
    def is_gold():
        return any(red > 2 * blue and green > 1.5 * blue for red, green, blue, _ in colours(shown()))

    ops.new_item(starter="blank", name="Cuffs")
    ops.add_band(on="WRISTS", surface="IRON")
    ops.add_variant(name="Gold Cuffs", surface="GOLD")
    ops.preview(worn="cuffs")
    assert not is_gold()
    assert (press("Gold Cuffs"), is_gold()) == (["gold_cuffs"], True)
    assert press("Gold Cuffs") == []
    ops.leave_preview()
    ops.show_variant(index=0)
    ops.preview()
    assert is_gold()


def test_items_of_the_projects_other_files_are_worn_and_leave_nothing_behind():
    Path("tiedup.toml").write_text('namespace = "ours"\n')
    Path("broken.blend").write_text("not a file of Blender's")
    ops.new_item(starter="collar")
    ops.add_variant(name="Gold Collar", surface="GOLD")
    ops.preview()
    in_its_own_file = colours(shown())
    ops.leave_preview()
    save("neck.blend")
    ops.remove_asset()
    ops.new_item()
    save("cuffs.blend")
    before = set(bpy.data.user_map())
    ops.preview(worn="collar")
    assert colours(shown()) == in_its_own_file
    other_files.forget()
    ops.preview(worn="wrist_cuffs")
    assert press("neck.blend") == ["wrist_cuffs", "collar"]
    assert press("Gold Collar") == ["wrist_cuffs", "gold_collar"]
    with pytest.raises(RuntimeError, match=r"cannot read broken\.blend"):
        press("broken.blend")
    with pytest.raises(RuntimeError, match="no item hat, and nor has the project"):
        ops.preview(worn="hat")
    ops.leave_preview()
    assert set(bpy.data.user_map()) == before


def test_the_artists_skin_is_worn_with_its_outer_layer_and_is_never_saved(preferences):
    def figure():
        return [obj for obj in shown() if obj.tiedup.role == "REFERENCE"]

    ops.new_item(starter="collar")
    plain = colours(figure())
    preferences.skin = skin("mine.png", MAGENTA)
    for _ in range(2):
        bodies.wear_skins()
    bpy.context.view_layer.update()
    assert colours(figure()) == {MAGENTA}
    assert sorted(round(obj.dimensions.y * 16, 2) for obj in figure()) == [8, 9]
    ops.preview()
    assert colours(figure()) == {MAGENTA}
    save("collar.blend")
    assert MAGENTA not in {mean_colour(image) for image in bpy.data.images if image.users and image.size[0]}
    ops.leave_preview()
    ops.contact_sheet(filepath=str(Path("sheet.png").resolve()))
    red, green, blue = np.array(Image.open("sheet.png").convert("RGB")).astype(int).T
    assert ((red > green + 80) & (blue > green + 80)).mean() > 0.02

    Path("tiedup.toml").write_text(f'skin = "{Path(skin("ours.png", GREEN)).name}"\n')
    bodies.wear_skins()
    assert colours(figure()) == {GREEN}
    active_asset(bpy.context).settings.skin = bpy.data.images.load(preferences.skin)
    assert colours(figure()) == {MAGENTA}
    Path("tiedup.toml").unlink()
    preferences.skin = skin("small.png", GREEN, (16, 16))
    active_asset(bpy.context).settings.skin = None
    assert (colours(figure()), len(figure())) == (plain, 1)
    assert "16 × 16" in " ".join(layout.draw_panel("figure").texts)


@pytest.mark.parametrize(("piece", "width", "lowest", "highest"), [("HELMET", 10, 25.5, 33), ("BOOTS", 9.6, -0.9, 6)])
def test_armour_has_the_games_size(piece, width, lowest, highest):
    ops.new_item(starter="collar")
    ops.preview(worn="", armour={piece})
    (mesh,) = (obj.data for obj in shown())
    faces = (face for face in mesh.polygons if mesh.materials[face.material_index].name == "Armour")
    x, _, z = np.array([mesh.vertices[index].co for face in faces for index in face.vertices]).T * 16
    assert np.allclose([np.ptp(x), z.min(), z.max()], [width, lowest, highest], atol=0.01)
