"""The types of the saved properties, for mypy. Do not edit: scripts/generate_types.py writes this file."""

from collections.abc import Sequence
from typing import Literal

import bpy

from .group_types import Group, Rows

# fmt: off
# ruff: noqa: E501


class SlotSettings(Group):
    material: bpy.types.Material | None


class PartSettings(Group):
    kind: Literal["NONE", "BAND", "SHELL", "LINK", "HARDWARE", "STRAP", "BLOCK", "TAIL", "WINGS", "HOLD"]
    band: Literal["EYES", "MOUTH", "NECK", "CHEST", "WAIST", "UPPER_ARMS", "WRISTS", "THIGHS", "KNEES", "ANKLES", "FINGERS"]
    surface: Literal["LEATHER", "IRON", "GOLD", "ROPE", "CLOTH", "WOOD", "KNIT", "QUILT", "CANVAS", "FUR", "FEATHER", "PADDED"]
    use_colour: bool
    colour: Sequence[float]
    together: bool
    shift: float
    width: float
    coils: int
    thickness: float
    shell: Literal["HEAD", "TORSO", "ARMS", "HANDS", "LEGS", "FEET", "BODY"]
    holes: set[str]
    gathered: bool
    extend: float
    link: Literal["CHAIN", "ROPE", "STRAP", "BAR"]
    side: Literal["AUTO", "FRONT", "BACK", "OUTSIDE", "INSIDE", "TOP", "BOTTOM"]
    link_size: float
    slack: float
    length: float
    hardware: Literal["BUCKLE", "RING", "PADLOCK", "STUDS", "BALL", "BIT", "PAD", "CUP", "KNOT", "TUFT"]
    along: float
    mirror: bool
    scale: float
    strap: Literal["SHOULDERS", "CROSS_FRONT", "CROSS_BACK", "CROWN", "CHIN", "CURVE", "BROW"]
    block: Literal["BOX", "BEAM", "BOARD", "CUSHION", "BARS", "RIM", "BOLSTER"]
    centre: Sequence[float]
    size: Sequence[float]
    rotation: Sequence[float]
    spacing: float
    follows: Literal["NEAREST", "head", "torso", "rightUpperArm", "rightLowerArm", "leftUpperArm", "leftLowerArm", "rightUpperLeg", "rightLowerLeg", "leftUpperLeg", "leftLowerLeg"]
    cut: bool
    half: Literal["WHOLE", "FIXED", "OPENING"]
    tail: Literal["BUSHY", "THIN"]
    droop: float
    curl: float
    wings: Literal["FEATHERED", "RIBBED"]
    fold: float
    hold: Literal["CLASP", "CHAIN", "ROPE"]
    on: Literal["WRISTS", "ANKLES", "NECK", "WAIST"]
    limbs: Literal["BOTH", "RIGHT", "LEFT"]
    wall: float
    rise: float
    host: bpy.types.Object | None
    other_host: bpy.types.Object | None
    problem: str


class RecordSettings(Group):
    made_as: Literal["NONE", "PART", "SLIM", "ATTACHED"]
    source: bpy.types.Object | None
    result: bpy.types.Object | None
    had_result: bool
    inputs: str
    own: str
    slots: Rows[SlotSettings]
    order: int
    outcome: str
    flexible: bool
    pose: str
    moved_figure: bool


class ItemSettings(Group):
    display_name: str
    translation_key: str
    model: str
    icon: str
    texture: str
    animation_source: str
    regions: set[str]
    regions_toggles: Sequence[bool]
    blocked_regions: set[str]
    blocked_regions_toggles: Sequence[bool]
    use_blocked_regions: bool
    pose_priority: int
    escape_difficulty: int
    lockable: bool
    creator: str
    movement_style: Literal["NONE", "waddle", "shuffle", "hop", "crawl"]
    speed_multiplier: float
    use_speed_multiplier: bool
    jump_disabled: bool
    use_jump_disabled: bool
    on_equip: str
    on_unequip: str
    equip_sound: str
    unequip_sound: str
    lock_resistance: int
    use_lock_resistance: bool
    resistance_base: int
    use_resistance_base: bool
    resistance_id: Literal["NONE", "rope", "chain", "armbinder", "wrap", "straitjacket", "latex_sack", "ribbon", "vine", "web", "slime", "tape", "gag", "blindfold", "collar"]
    gagging_material: str
    comprehension: float
    use_comprehension: bool
    gagging_range: float
    use_gagging_range: bool


class FurnitureSettings(Group):
    display_name: str
    translation_key: str
    model: str
    icon: str
    hitbox_width: float
    hitbox_height: float
    snap_to_wall: bool
    floor_only: bool
    lockable: bool
    break_resistance: int
    drop_on_break: bool
    mount_sound: str
    lock_sound: str
    unlock_sound: str
    struggle_loop_sound: str
    escape_sound: str
    denied_sound: str
    category: str
    hitbox_width_pixels: float
    hitbox_height_pixels: float


class SeatSettings(Group):
    blocked_regions: set[str]
    blocked_regions_toggles: Sequence[bool]
    lockable: bool
    use_lockable: bool
    locked_difficulty: int
    item_difficulty_bonus: bool


class ClipLimbsSettings(Group):
    name: str
    limbs: set[str]


class AliasSettings(Group):
    name: str
    clip: str


class BindingSettings(Group):
    name: str
    clip: str
    mode: Literal["AUTO", "OVERLAY", "FULL_BODY"]
    joints: str


class TranslationSettings(Group):
    name: str
    text: str


class MutedSettings(Group):
    name: str


class RecipeSettings(Group):
    enabled: bool
    count: int
    file_name: str
    group: str
    category: Literal["NONE", "building", "redstone", "equipment", "misc"]
    conditions: str
    nbt: str
    other_fields: str
    spelling: str
    cell_0: str
    cell_1: str
    cell_2: str
    cell_3: str
    cell_4: str
    cell_5: str
    cell_6: str
    cell_7: str
    cell_8: str


class TintSettings(Group):
    name: str
    colour: Sequence[float]


class VariantSettings(Group):
    name: str
    asset_id: str
    is_shown: bool
    former_ids: str
    tints: Rows[TintSettings]
    use_difficulty: bool
    difficulty: int
    icon_mode: Literal["DRAWN", "IMAGE", "MODEL"]
    icon_image: bpy.types.Image | None
    icon: str
    recipe: RecipeSettings
    translations: Rows[TranslationSettings]
    other_fields: str
    for_leather: Literal["SAME", "LEATHER", "IRON", "GOLD", "ROPE", "CLOTH", "WOOD", "KNIT", "QUILT", "CANVAS", "FUR", "FEATHER", "PADDED"]
    use_colour_for_leather: bool
    colour_for_leather: Sequence[float]
    for_iron: Literal["SAME", "LEATHER", "IRON", "GOLD", "ROPE", "CLOTH", "WOOD", "KNIT", "QUILT", "CANVAS", "FUR", "FEATHER", "PADDED"]
    use_colour_for_iron: bool
    colour_for_iron: Sequence[float]
    for_gold: Literal["SAME", "LEATHER", "IRON", "GOLD", "ROPE", "CLOTH", "WOOD", "KNIT", "QUILT", "CANVAS", "FUR", "FEATHER", "PADDED"]
    use_colour_for_gold: bool
    colour_for_gold: Sequence[float]
    for_rope: Literal["SAME", "LEATHER", "IRON", "GOLD", "ROPE", "CLOTH", "WOOD", "KNIT", "QUILT", "CANVAS", "FUR", "FEATHER", "PADDED"]
    use_colour_for_rope: bool
    colour_for_rope: Sequence[float]
    for_cloth: Literal["SAME", "LEATHER", "IRON", "GOLD", "ROPE", "CLOTH", "WOOD", "KNIT", "QUILT", "CANVAS", "FUR", "FEATHER", "PADDED"]
    use_colour_for_cloth: bool
    colour_for_cloth: Sequence[float]
    for_wood: Literal["SAME", "LEATHER", "IRON", "GOLD", "ROPE", "CLOTH", "WOOD", "KNIT", "QUILT", "CANVAS", "FUR", "FEATHER", "PADDED"]
    use_colour_for_wood: bool
    colour_for_wood: Sequence[float]
    for_knit: Literal["SAME", "LEATHER", "IRON", "GOLD", "ROPE", "CLOTH", "WOOD", "KNIT", "QUILT", "CANVAS", "FUR", "FEATHER", "PADDED"]
    use_colour_for_knit: bool
    colour_for_knit: Sequence[float]
    for_quilt: Literal["SAME", "LEATHER", "IRON", "GOLD", "ROPE", "CLOTH", "WOOD", "KNIT", "QUILT", "CANVAS", "FUR", "FEATHER", "PADDED"]
    use_colour_for_quilt: bool
    colour_for_quilt: Sequence[float]
    for_canvas: Literal["SAME", "LEATHER", "IRON", "GOLD", "ROPE", "CLOTH", "WOOD", "KNIT", "QUILT", "CANVAS", "FUR", "FEATHER", "PADDED"]
    use_colour_for_canvas: bool
    colour_for_canvas: Sequence[float]
    for_fur: Literal["SAME", "LEATHER", "IRON", "GOLD", "ROPE", "CLOTH", "WOOD", "KNIT", "QUILT", "CANVAS", "FUR", "FEATHER", "PADDED"]
    use_colour_for_fur: bool
    colour_for_fur: Sequence[float]
    for_feather: Literal["SAME", "LEATHER", "IRON", "GOLD", "ROPE", "CLOTH", "WOOD", "KNIT", "QUILT", "CANVAS", "FUR", "FEATHER", "PADDED"]
    use_colour_for_feather: bool
    colour_for_feather: Sequence[float]
    for_padded: Literal["SAME", "LEATHER", "IRON", "GOLD", "ROPE", "CLOTH", "WOOD", "KNIT", "QUILT", "CANVAS", "FUR", "FEATHER", "PADDED"]
    use_colour_for_padded: bool
    colour_for_padded: Sequence[float]
    for_others: Literal["SAME", "LEATHER", "IRON", "GOLD", "ROPE", "CLOTH", "WOOD", "KNIT", "QUILT", "CANVAS", "FUR", "FEATHER", "PADDED"]
    use_colour_for_others: bool
    colour_for_others: Sequence[float]


class AssetSettings(Group):
    format_version: int
    kind: Literal["NONE", "ITEM", "FURNITURE", "CONTEXT", "LIBRARY", "ACTION"]
    asset_id: str
    first_name: str
    namespace: str
    item: ItemSettings
    furniture: FurnitureSettings
    components: set[str]
    components_toggles: Sequence[bool]
    use_animation_bones: bool
    animation_bones: Rows[ClipLimbsSettings]
    aliases: Rows[AliasSettings]
    bindings: Rows[BindingSettings]
    other_fields: str
    icon_mode: Literal["DRAWN", "IMAGE", "MODEL"]
    icon_image: bpy.types.Image | None
    recipe: RecipeSettings
    more_recipes: Rows[RecipeSettings]
    texture_image: bpy.types.Image | None
    priority: Literal["MIDDLE", "LOWEST", "LOW", "HIGH", "HIGHEST"]
    translations: Rows[TranslationSettings]
    variants: Rows[VariantSettings]
    variant_index: int
    muted: Rows[MutedSettings]
    arms: Literal["WIDE", "SLIM"]
    skin: bpy.types.Image | None


class ClipSettings(Group):
    name: str
    action: bpy.types.Action | None
    slot: int


class ObjectSettings(Group):
    role: Literal["AUTO", "EXPORT", "HELPER", "REFERENCE"]
    fit: Literal["BOTH", "WIDE", "SLIM"]
    clips: Rows[ClipSettings]
    clip_index: int
    seat: SeatSettings
    seat_order: int
    seat_id: str
    other_fields: str
    attached: RecordSettings
    part: PartSettings


class MaterialSettings(Group):
    tint: Sequence[float]
    original: bpy.types.Image | None
    surface: str
    bare: str
    dabs: str
    dabbed: str


class PackSettings(Group):
    namespace: str
    title: str
    creator: str
    target: Literal["AUTO", "classic", "biped"]
    output: str
    extra_files: str
    constructor: str
    bake_size: int
    live: bool
    export_on_save: bool


class PreferencesSettings(Group):
    game_folder: str
    world: str
    mod: str
    skin: str
