"""What a `.blend` saves. Names and enum numbers are the file format: add to them, and never change one."""

from collections.abc import Callable, Iterable
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context, PropertyGroup

from ..model.game import ingredients, recipes
from ..model.game.clip_names import CONTEXTS, ITEM_CLIPS
from ..model.game.content import PRIORITIES, SHIPPED_ACTIONS
from ..model.game.fields import COMPONENT_LABELS, COMPONENTS, FURNITURE_FIELDS, ITEM_FIELDS, SEAT_FIELDS, Field, Type
from ..model.game.generations import GENERATIONS
from ..model.game.layout import library_location
from ..model.game.locations import DEFAULT_NAMESPACE
from ..model.game.motion_table import BOUND_MOTIONS
from ..model.game.standards import LIMBS, SEAT_PREFIX
from ..model.game.vanilla_sounds import VANILLA_SOUNDS
from ..model.kinds import Kind
from ..model.limits import TEXTURE_SIDE
from ..model.names import without_suffix
from ..model.options import enum_items
from ..surfaces.table import Surface
from .data import fields, lengths, options
from .data.access import scene_of
from .data.assets import active_asset, all_assets
from .data.cliplist import listed_clips
from .data.compat import BLEND_RELATIVE
from .data.group_types import Group
from .edit import bodies, naming
from .edit.clips import clip_list
from .edit.furniture import seats
from .edit.materials import shown_variant, tint
from .part_properties import TIEDUP_PG_part, TIEDUP_PG_record, TIEDUP_PG_slot
from .read.variants import colour_settings, surface_setting


def _among(names: Iterable[str]) -> fields.Suggestions:
    choices = list(names)
    return lambda _owner, _context, _text: choices


def _own_clips(_owner: object, context: Context, _text: str) -> Iterable[str]:
    asset = active_asset(context)
    return [clip.name for clip in listed_clips(asset.rig)] if asset and asset.rig else []


def _sounds(_owner: object, context: Context, _text: str) -> Iterable[str]:
    return [*options.facts(scene_of(context)).sounds, *(f"minecraft:{name}" for name in VANILLA_SOUNDS)]


def _clip_sources(_owner: object, context: Context, _text: str) -> list[str]:
    libraries = (asset for asset in all_assets() if asset.kind is Kind.LIBRARY)
    own = (str(library_location(library.namespace, library.id)) for library in libraries)
    return [*own, *options.facts(scene_of(context)).templates]


def _suggestions(field: Field) -> fields.Suggestions | None:
    if field.type is Type.SOUND:
        return _sounds
    if field.path == "animation_source":
        return _clip_sources
    return _own_clips if field.type is Type.CLIP else None


def _definition(table: tuple[Field, ...]) -> dict[str, object]:
    """The properties of an asset's definition. Its name also names its collection."""
    declared = fields.declare(table, _suggestions)
    declared["display_name"] = StringProperty(
        **declared["display_name"].keywords,
        update=lambda self, _: naming.name_collection(self.id_data, self.display_name),
    )
    return declared | lengths.declare(table)


class TIEDUP_PG_item(PropertyGroup):
    __annotations__ = _definition(ITEM_FIELDS)


class TIEDUP_PG_furniture(PropertyGroup):
    __annotations__ = _definition(FURNITURE_FIELDS)


class TIEDUP_PG_seat(PropertyGroup):
    __annotations__ = fields.declare(SEAT_FIELDS, _suggestions)


class TIEDUP_PG_clip_limbs(PropertyGroup):
    name: StringProperty(name="Clip", description="The clip's name, in lower case", default="idle")
    limbs: EnumProperty(
        name="Limbs",
        description="The limbs that this clip may move",
        items=fields.flag_items({limb: f"Let the clip move {limb}" for limb in LIMBS}),
        options={"ENUM_FLAG"},
    )


class TIEDUP_PG_alias(PropertyGroup):
    name: StringProperty(
        name="Name",
        description="What the mod asks for",
        search=_among(map(str.lower, ITEM_CLIPS)),
    )
    clip: StringProperty(name="Clip", description="The clip to play for it", search=_own_clips)


class TIEDUP_PG_binding(PropertyGroup):
    name: StringProperty(
        name="Motion",
        description="One of the five known motions, or any other",
        search=_among(BOUND_MOTIONS),
    )
    clip: StringProperty(
        name="Clip",
        description="One of the item's clips, or any clip's id. Empty: by the fallback chain",
        search=_own_clips,
    )
    mode: EnumProperty(
        name="Mode",
        description="How much of the body the clip takes over",
        items=[
            ("AUTO", "By Name", "Full-body for a Full clip, otherwise an overlay"),
            ("OVERLAY", "Overlay", "Only the listed joints; the rest of the body goes on moving"),
            ("FULL_BODY", "Full Body", "Every joint, as a gait needs"),
        ],
    )
    joints: StringProperty(
        name="Joints", description="An overlay's joints, separated by commas. Empty: the driven limbs"
    )


class TIEDUP_PG_translation(PropertyGroup):
    name: StringProperty(name="Language", description="Minecraft's code for it, such as fr_fr", default="fr_fr")
    text: StringProperty(name="Name", description="The asset's name in that language")


class TIEDUP_PG_muted(PropertyGroup):
    name: StringProperty(name="Rule", description="A rule whose warnings and notes this asset does not get")


class TIEDUP_PG_recipe(PropertyGroup):
    __annotations__ = {
        "enabled": BoolProperty(name="Recipe", description="Ship a crafting recipe for this item"),
        "count": IntProperty(
            name="Count", description="How many one crafting gives", default=1, min=1, max=recipes.LARGEST_STACK
        ),
        "file_name": StringProperty(
            name="Recipe Id",
            description="The name of its file, by which recipe books and advancements know it. Empty: the item's id",
        ),
        "group": StringProperty(name="Group", description="Recipes of one group share a button in the recipe book"),
        "category": EnumProperty(
            name="Category",
            description="Its tab in the recipe book",
            items=[
                (fields.UNSET, "None", "Left out"),
                *((name, name.title(), f"The recipe book's {name} tab") for name in recipes.CATEGORIES),
            ],
        ),
        "conditions": StringProperty(
            name="Conditions",
            description='When Forge loads it, as JSON such as [{"type": "forge:mod_loaded", "modid": "create"}]',
        ),
        "nbt": StringProperty(name="NBT", description='Data for the crafted item, as JSON such as {"Damage": 3}'),
        "other_fields": StringProperty(
            name="Other Fields", description='JSON that is merged over the recipe, such as "show_notification": false'
        ),
        "spelling": StringProperty(
            name="Spelling", description="The symbols and spacing that the recipe was imported with", options={"HIDDEN"}
        ),
    } | {
        f"cell_{index}": StringProperty(
            name="Ingredient",
            description="Type to search. An item such as string or create:cogwheel, a #tag, or several separated by |",
            search=lambda _self, _context, text: ingredients.suggestions(text),
            search_options={"SUGGESTION", "SORT"},
        )
        for index in range(recipes.SIDE**2)
    }


def _icon_mode() -> object:
    return EnumProperty(
        name="Icon",
        description="Where the inventory sprite comes from",
        items=[
            ("DRAWN", "Drawn", "Drawn from the model at every export"),
            ("IMAGE", "Image", "A picture of your own"),
            ("MODEL", "Existing", "An item model of the game, the mod or another pack"),
        ],
    )


def _icon_image() -> object:
    return PointerProperty(type=bpy.types.Image, name="Icon Image", description="The sprite, usually 16 × 16")


def _tint(description: str, update: Callable[..., None]) -> object:
    """COLOR_GAMMA holds sRGB, so the hex in the picker is the hex in the definition."""
    return FloatVectorProperty(
        name="Default Colour",
        description=description,
        subtype="COLOR_GAMMA",
        default=(1, 1, 1),
        min=0,
        max=1,
        options=set(),
        update=update,
    )


class TIEDUP_PG_tint(PropertyGroup):
    name: StringProperty(name="Channel", description="The name of its materials, such as tintable_1")
    colour: _tint(
        "This variant's colour until a player dyes it", update=lambda _self, _context: shown_variant.refresh()
    )


def _note_id(row: Any, _context: object) -> None:
    naming.note_variant_id(row)


def _in_place_of(surface: str) -> dict[str, object]:
    """A variant's settings for one of its asset's surfaces."""
    switch, colour = colour_settings(surface)
    shown: dict[str, Any] = {"update": lambda _self, _context: shown_variant.refresh(), "options": set()}
    return {
        surface_setting(surface): EnumProperty(
            name="Surface",
            description="What this variant has in its place",
            items=[("SAME", "Same", "As the asset has it"), *enum_items(Surface)],
            **shown,
        ),
        switch: BoolProperty(name="Own Colour", description="Paint this surface in a colour of your choice", **shown),
        colour: FloatVectorProperty(
            name="Colour",
            description="The main tone of this surface",
            subtype="COLOR_GAMMA",
            default=(0.5, 0.5, 0.5),
            min=0,
            max=1,
            **shown,
        ),
    }


class TIEDUP_PG_variant(PropertyGroup):
    __annotations__ = {
        "name": StringProperty(name="Name", description="What players see it called", update=_note_id),
        "asset_id": StringProperty(
            name="Id",
            description="The name of its files, by which worlds know it. Empty: made from the name",
            update=_note_id,
        ),
        "is_shown": BoolProperty(name="Shown", description="Whether the viewport shows it", options={"HIDDEN"}),
        "former_ids": StringProperty(name="Former Ids", description="Each id that it has had", options={"HIDDEN"}),
        "tints": CollectionProperty(type=TIEDUP_PG_tint),
        "use_difficulty": BoolProperty(name="Set Difficulty", description="Give it another than the asset's"),
        "difficulty": IntProperty(
            name="Difficulty", description="Of escaping the item, or each locked seat", default=5, min=0, max=10_000
        ),
        "icon_mode": _icon_mode(),
        "icon_image": _icon_image(),
        "icon": StringProperty(name="Icon", description="The item model that it shows in the inventory"),
        "recipe": PointerProperty(type=TIEDUP_PG_recipe),
        "translations": CollectionProperty(type=TIEDUP_PG_translation),
        "other_fields": StringProperty(
            name="Other Fields", description='JSON that is merged over its definition, such as {"lockable": false}'
        ),
    } | {name: own for surface in (*Surface.__members__, "") for name, own in _in_place_of(surface).items()}


class TIEDUP_PG_asset(PropertyGroup):
    format_version: IntProperty(name="Format Version", description="Of the saved data", options={"HIDDEN"})
    kind: EnumProperty(
        name="Kind",
        description="What this collection is to the mod",
        items=[(kind, kind.title(), "") for kind in ("NONE", *Kind.__members__)],
    )
    asset_id: StringProperty(
        name="Id",
        description="The name of its files, by which worlds know it. Empty: made from the name",
        search=lambda self, _context, _text: {"CONTEXT": CONTEXTS, "ACTION": SHIPPED_ACTIONS}.get(self.kind, ()),
        update=lambda self, _: naming.name_after_id(self.id_data),
    )
    first_name: StringProperty(
        name="First Name", description="The collection's name before it took the asset's", options={"HIDDEN"}
    )
    namespace: StringProperty(name="Namespace", description="For this asset alone. Empty: the pack's")
    item: PointerProperty(type=TIEDUP_PG_item)
    furniture: PointerProperty(type=TIEDUP_PG_furniture)
    components: EnumProperty(
        name="Components",
        description="Gameplay behaviours",
        items=[
            (name, COMPONENT_LABELS.get(name, label), tooltip, bit)
            for name, label, tooltip, bit in fields.flag_items(
                {name: f"Give the item the {name} component" for name in COMPONENTS}
            )
        ],
        options={"ENUM_FLAG"},
    )
    components_toggles: fields.toggles_for("components", COMPONENTS, "A gameplay behaviour of the item")
    use_animation_bones: BoolProperty(
        name="Override Animation Bones", description="State the limbs of each clip, in place of those that it drives"
    )
    animation_bones: CollectionProperty(type=TIEDUP_PG_clip_limbs)
    aliases: CollectionProperty(type=TIEDUP_PG_alias)
    bindings: CollectionProperty(type=TIEDUP_PG_binding)
    other_fields: StringProperty(
        name="Other Fields",
        description='JSON that is merged over the definition, such as {"components": {"shock": {"damage": 2}}}',
    )
    icon_mode: _icon_mode()
    icon_image: _icon_image()
    recipe: PointerProperty(type=TIEDUP_PG_recipe)
    more_recipes: CollectionProperty(type=TIEDUP_PG_recipe)
    texture_image: PointerProperty(
        type=bpy.types.Image,
        name="Texture Image",
        description="A picture to write into the pack, for the game to use in place of the model's own",
    )
    priority: EnumProperty(
        name="Priority",
        description="Which of Epic Fight's layers a synced action plays on",
        items=[(name, name.title(), "") for name in PRIORITIES],
    )
    translations: CollectionProperty(type=TIEDUP_PG_translation)
    variants: CollectionProperty(type=TIEDUP_PG_variant)
    variant_index: IntProperty(name="Variant", description="The one whose settings are shown", options=set())
    muted: CollectionProperty(type=TIEDUP_PG_muted)
    arms: EnumProperty(
        name="Body",
        description="The reference body to show, with the meshes made for it",
        items=[("WIDE", "Steve", "4-pixel arms"), ("SLIM", "Alex", "3-pixel arms")],
        update=lambda self, context: bodies.show_arms(scene_of(context), self.id_data),
    )
    skin: PointerProperty(
        type=bpy.types.Image,
        name="Skin",
        description="A 64 × 64 skin for this asset's figure alone. It is saved with the file",
        update=lambda self, context: bodies.show_skin(scene_of(context), self.id_data),
    )


class TIEDUP_PG_clip(PropertyGroup):
    name: StringProperty(
        name="Name",
        description="The name that the clip goes out with",
        update=lambda self, _: clip_list.name_action(self),
    )
    action: PointerProperty(type=bpy.types.Action, name="Action", description="The action that holds its keys")
    slot: IntProperty(name="Slot", description="The handle of the action's slot", options={"HIDDEN"})


class TIEDUP_PG_object(PropertyGroup):
    role: EnumProperty(
        name="Export",
        description="Whether this object goes into the pack",
        items=[
            ("AUTO", "Automatic", "Exported, unless it is a reference body or only shapes another object"),
            ("EXPORT", "Always", "Exported whatever its name or use"),
            ("HELPER", "Never", "Left out of the export"),
            ("REFERENCE", "Reference Body", "The figure to model on, which is never exported"),
        ],
    )
    fit: EnumProperty(
        name="Fits",
        description="The arms that this mesh is made for. Marking any gives the item a slim variant",
        items=[("BOTH", "Both", "All players"), ("WIDE", "Wide", "4-pixel arms"), ("SLIM", "Slim", "3-pixel arms")],
    )
    clips: CollectionProperty(type=TIEDUP_PG_clip)
    clip_index: IntProperty(
        name="Clip",
        description="Click a clip to play it alone",
        options=set(),
        update=lambda self, context: clip_list.play_active(scene_of(context), self.id_data),
    )
    seat: PointerProperty(type=TIEDUP_PG_seat)
    seat_order: IntProperty(name="Order", description="The seat's place in the definition", options={"HIDDEN"})
    seat_id: StringProperty(
        name="Id",
        description="Letters, digits and underscores. The armature is named after it",
        get=lambda self: without_suffix(self.id_data.name).removeprefix(SEAT_PREFIX),
        set=lambda self, value: seats.rename_seat(self.id_data, value),
    )
    other_fields: StringProperty(name="Other Fields", description="JSON that is merged over the seat's definition")
    attached: PointerProperty(type=TIEDUP_PG_record)
    part: PointerProperty(type=TIEDUP_PG_part)


def _show_tint(settings: Group, _context: Context) -> None:
    tint.set_colour(settings.id_data)
    shown_variant.refresh()


class TIEDUP_PG_material(PropertyGroup):
    tint: _tint(
        "The colour until a player dyes it. It is shown here and never baked into the texture",
        update=_show_tint,
    )
    original: PointerProperty(type=bpy.types.Image, name="Original", description="The texture before it was made grey")
    surface: StringProperty(name="Surface", description="The ready-made one that it shows", options={"HIDDEN"})
    bare: StringProperty(name="Bare", description="Its texture before the artist painted on it", options={"HIDDEN"})
    dabs: StringProperty(name="Dabs", description="A part's paint, as it was first painted", options={"HIDDEN"})
    dabbed: StringProperty(
        name="Dabbed", description="A checksum of the texture that shows the dabs", options={"HIDDEN"}
    )


class TIEDUP_PG_pack(PropertyGroup):
    namespace: StringProperty(
        name="Namespace",
        description="Your own prefix for ids: lower-case letters, digits and underscores",
        default=DEFAULT_NAMESPACE,
    )
    title: StringProperty(name="Name", description="What the game's list of packs says about it")
    creator: StringProperty(name="Creator", description="Shown in the tooltip of each item that names no other")
    target: EnumProperty(
        name="Target",
        description="The generation of the mod to export for",
        items=[
            ("AUTO", "Match the Mod", "That of the mod's jar, if the preferences lead to one; otherwise classic"),
            *((generation.name, generation.label, generation.description) for generation in GENERATIONS.values()),
        ],
    )
    output: StringProperty(
        name="Output",
        description="The pack's folder, or a name that ends in .zip. // is the folder of this file",
        default="//out",
        subtype="FILE_PATH",
        options=BLEND_RELATIVE,
    )
    extra_files: StringProperty(
        name="Extra Files",
        description="A folder that is merged into the pack: structures, skins, dialogue, pack.png",
        subtype="DIR_PATH",
        options=BLEND_RELATIVE,
    )
    constructor: StringProperty(
        name="Constructor",
        description="The invocation_command of one of the mod's own clips, to model ours on when there is no jar",
    )
    bake_size: IntProperty(
        name="Bake Size",
        description="The side of the texture that a material's nodes are baked to, when they are not a plain image",
        default=256,
        min=16,
        max=TEXTURE_SIDE.most,
        soft_max=1024,
        subtype="PIXEL",
        options=set(),
    )
    live: BoolProperty(
        name="Live",
        description="Refresh the findings after each edit. Only Validate and an export run the slow rules",
        default=True,
        options=set(),
    )
    export_on_save: BoolProperty(
        name="Export on Save", description="Export every asset each time that the file is saved", options=set()
    )


_ALL = (value for name, value in list(globals().items()) if name.startswith("TIEDUP_PG_"))
CLASSES = list(dict.fromkeys([TIEDUP_PG_slot, *_ALL]))
"""Each comes after those that it holds."""
OWNERS: dict[Any, type] = {
    bpy.types.Scene: TIEDUP_PG_pack,
    bpy.types.Collection: TIEDUP_PG_asset,
    bpy.types.Object: TIEDUP_PG_object,
    bpy.types.Material: TIEDUP_PG_material,
}
