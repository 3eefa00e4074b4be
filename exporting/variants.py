"""An asset's variants, as assets of their own."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..model.asset import Asset
from ..model.game.fields import Json, merged
from ..model.material import Material
from ..model.mesh import Mesh
from ..model.rule_ids import RuleId
from ..model.variants import Variant
from ..surfaces.painter import resurfaced
from ..surfaces.table import Finish, Surface
from .targets.base import Target

MODEL_FIELDS = ("model", "slim_model")
_OWN_FIELDS = ("id", "translation_key", "icon", *MODEL_FIELDS)


def family(asset: Asset, target: Target, paints: bool = True) -> list[Asset]:
    """The asset and then its variants, each defined. Those with the same textures share the first one's GLB.

    Rules do not look at a surface, so for them it need not be painted."""
    members = [target.define(replace(asset, variants=()))]
    owners = {frozenset[tuple[Material, Finish]](): members[0]}
    for variant in asset.variants:
        looks = frozenset(new_surfaces(asset.materials, variant).items())
        member = as_asset(asset, variant, paints and looks not in owners)
        if owner := owners.get(looks):
            shared = {key: owner.definition[key] for key in MODEL_FIELDS if key in owner.definition}
            member = replace(member, definition=shared | member.definition, mesh=owner.mesh, slim_mesh=owner.slim_mesh)
        members.append(target.define(member))
        owners.setdefault(looks, members[-1])
    return members


def as_asset(asset: Asset, variant: Variant, paints: bool = True) -> Asset:
    """A variant as an asset that has files of its own."""
    surfaces = new_surfaces(asset.materials, variant)
    meshes = _repainted(asset, surfaces) if paints else asset.meshes
    return replace(
        asset,
        id=variant.id,
        definition=_definition(asset, variant, surfaces),
        mesh=meshes[0],
        slim_mesh=meshes[1] if asset.slim_mesh else None,
        icon=variant.icon,
        borrows_icon=bool(variant.borrowed_icon),
        recipe=variant.recipe,
        recipe_name=variant.recipe_name,
        more_recipes=(),
        translations=variant.translations,
        project_fields=variant.project_fields,
        remarks=tuple(remark for remark in asset.remarks if remark.rule is not RuleId.PACK_ID_REMOVED),
        variants=(),
    )


def new_surfaces(materials: Iterable[Material], variant: Variant) -> dict[Material, Finish]:
    """The new finish of each material whose surface or colour the variant changes."""
    finishes = {}
    for material in materials:
        old = material.surface
        new, colour = variant.surfaces.get(old, old), variant.colours.get(old, "")
        if new and (new != old or colour):
            finishes[material] = Finish(Surface[new], colour, material.name if material.tintable else "")
    return finishes


def new_tints(surfaces: Mapping[Material, Finish], variant: Variant) -> dict[str, str]:
    """By channel: the variant's own tint, or else the colour of a new surface."""
    return {new.channel: new.tint for new in surfaces.values() if new.channel} | dict(variant.tints)


def _repainted(asset: Asset, surfaces: Mapping[Material, Finish]) -> list[Mesh]:
    """The meshes with their new finishes. A shared material is painted once, on the first mesh that has it."""
    painted: dict[Material, Material] = {}
    for mesh in asset.meshes:
        waiting = (material for material in mesh.materials if material in surfaces and material not in painted)
        painted |= {material: resurfaced(mesh, material, surfaces[material]) for material in waiting}
    return [replace(mesh, materials=tuple(painted.get(own, own) for own in mesh.materials)) for mesh in asset.meshes]


def _definition(asset: Asset, variant: Variant, surfaces: Mapping[Material, Finish]) -> Json:
    definition = {key: value for key, value in asset.definition.items() if key not in _OWN_FIELDS}
    definition["display_name"] = variant.name
    if variant.borrowed_icon:
        definition["icon"] = variant.borrowed_icon
    if tints := asset.value("tint_channels", dict):
        own = new_tints(surfaces, variant)
        definition["tint_channels"] = {name: own.get(name, tint) for name, tint in tints.items()}
    if variant.difficulty is not None and asset.traits.has_seats:
        definition["seats"] = [seat | {"locked_difficulty": variant.difficulty} for seat in asset.seat_definitions]
    elif variant.difficulty is not None:
        definition["escape_difficulty"] = variant.difficulty
    return merged(definition, variant.other_fields)
