"""Every panel draws in every state, and every control explains itself."""

import bpy
import pytest

from support import jars, layout, scenes
from support.layout import draw_all
from support.mistakes import MISTAKES
from tiedup_blender import operators
from tiedup_blender.model.game.fields import COMPONENTS, FURNITURE_FIELDS, ITEM_FIELDS, SEAT_FIELDS, Type
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.data.fields import editable, switch_of
from tiedup_blender.scene.data.lengths import pixels_of

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
OPERATORS = [cls for cls in operators.classes() if issubclass(cls, bpy.types.Operator)]
DEFINITION = ["Gameplay", "Icon, Names and Recipe"]


def names(fields):
    return {
        pixels_of(field) or field.attribute + "_toggles" * (field.type is Type.REGIONS) for field in editable(fields)
    }


def busy_item():
    ops.new_item(starter="collar")
    ops.new_item()
    asset = active_asset(bpy.context)
    settings = asset.settings
    settings.components, settings.icon_mode = set(COMPONENTS), "MODEL"
    settings.use_animation_bones = settings.recipe.enabled = True
    for switch in filter(None, map(switch_of, editable(ITEM_FIELDS))):
        setattr(asset.stated, switch, True)
    settings.recipe.cell_0 = "string"
    for rows in ("animation_bones", "aliases", "bindings", "translations"):
        ops.add_row(rows=rows)
    ops.mute(rule="clip.length")
    ops.add_variant(surface="GOLD")
    asset.meshes[0].location.z += 1 / 16
    scenes.enter(asset.meshes[0], "OBJECT")


def test_every_field_of_an_item_is_in_the_panel():
    busy_item()
    assert names(ITEM_FIELDS) <= draw_all().properties


def test_every_field_of_furniture_and_its_seats_is_in_the_panel():
    ops.new_furniture()
    active_asset(bpy.context).settings.icon_mode = "MODEL"
    ops.add_seat()
    bpy.context.object.tiedup.seat.use_lockable = True
    assert names(FURNITURE_FIELDS) | names(SEAT_FIELDS) <= draw_all().properties


@pytest.mark.usefixtures("preferences")
def test_every_operator_has_a_button():
    jars.instance()
    drawn = draw_all()
    MISTAKES["never_painted"].make(MISTAKES["never_painted"].start())
    for step in (ops.validate, ops.fix_all, busy_item, ops.preview, ops.new_context, ops.new_furniture, ops.add_seat):
        step()
        draw_all(drawn)
    for step in (lambda: ops.add_block(kind="BOARD", centre=(0, 9, 6)), ops.cut_holes):
        step()
        draw_all(drawn)
    bpy.ops.mesh.primitive_cube_add()
    draw_all(drawn)
    ops.new_item()
    bpy.ops.mesh.primitive_cube_add()
    ops.keep_pose(name="Mine")
    draw_all(drawn)
    ops.forget_pose(name="Mine")
    assert {cls.bl_idname for cls in OPERATORS} - drawn.operators == {
        "tiedup.drag_handle",
        "tiedup.paint_texels",
        "tiedup.select_part",
    }  # which the viewport and the list of parts run


def test_the_panel_says_what_plays_when():
    ops.new_item()
    scenes.export()
    texts = draw_all().texts
    assert texts[texts.index("Kneeling, struggling") + 1] == "Struggle"
    assert "Idle Overlay Every motion" in " ".join(filter(None, texts))


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        (ops.new_item, ["Parts", "Clips", "Variants", "Try On", "What Plays When", *DEFINITION]),
        (ops.new_furniture, ["Parts", "Seats", "Clips", "Variants", "Try On", *DEFINITION]),
        (lambda: (ops.new_item(), ops.preview()), ["Try On", "What Plays When", *DEFINITION]),
        (ops.new_context, ["Clips", "Try On"]),
        (scenes.make_cuffs, ["Parts", "Try On"]),
    ],
)
def test_the_panels_follow_the_work(start, expected):
    start()
    labels = [cls.bl_label for cls in layout.shown_panels() if not hasattr(cls, "bl_parent_id")]
    assert labels == ["TiedUp", "Findings", *expected, "Pack"]


def test_no_two_controls_of_an_asset_are_called_lockable():
    for start in (busy_item, ops.new_furniture, ops.add_seat):
        start()
        assert not {"Lockable", "Default"} & draw_all().labels


def test_a_field_that_is_left_out_says_what_holds_instead():
    optional = [field for field in editable((*ITEM_FIELDS, *FURNITURE_FIELDS, *SEAT_FIELDS)) if switch_of(field)]
    assert [field.path for field in optional if not field.unset] == []
    ops.new_item()
    active_asset(bpy.context).settings.components = {"lockable"}
    assert "Default: 250" in layout.draw_panel("components").labels


@pytest.mark.parametrize("cls", OPERATORS, ids=lambda cls: cls.bl_idname)
def test_every_operator_and_argument_has_a_tooltip(cls):
    rna = getattr(ops, cls.bl_idname.removeprefix("tiedup.")).get_rna_type()
    assert rna.description
    assert all(prop.description for prop in rna.properties)


def test_a_disabled_button_gives_its_reason():
    with pytest.raises(RuntimeError, match="Start with Blank Item"):
        ops.export()
    ops.new_item()
    with pytest.raises(RuntimeError, match="Select a mesh"):
        ops.attach()
    with pytest.raises(RuntimeError, match="not for an item"):
        ops.add_seat()
