"""The fields of a definition that follow from the asset, for either target."""

from ..model.asset import Asset
from ..model.game import layout
from ..model.game.assumptions import translation_key
from ..model.game.fields import Json, merged
from ..model.game.locations import Location, is_location
from ..model.game.recipes import recipe_id
from ..model.material import NO_TINT


def completed(asset: Asset) -> Json:
    """The definition, with the derived fields that both generations share. The project's and the artist's win."""
    schema = asset.traits.definition
    if schema is None:
        return asset.definition if asset.traits.has_roles else {}
    derived: Json = {
        **schema.identity(asset.location),
        "translation_key": translation_key(asset.kind, asset.namespace, asset.id),
        "model": str(Location(asset.namespace, schema.model_path(asset.generation).format(asset.id))),
        "icon": str(Location(asset.namespace, layout.ICON.format(asset.id))),
    }
    if channels := sorted({material.name for material in asset.materials if material.tintable}):
        derived |= {"supports_color": True, "tint_channels": dict.fromkeys(channels, NO_TINT)}
    overruled = dict(asset.project_fields)
    if of_seats := overruled.get("seats"):
        overruled["seats"] = [merged(seat, of_seats) for seat in asset.seat_definitions]
    definition = merged(derived | asset.definition, overruled)
    if asset.override and not is_location(definition.get("texture")):
        definition["texture"] = str(Location(asset.namespace, layout.OVERRIDE.format(asset.id)))
    if isinstance(definition["model"], str):
        if ":" not in definition["model"]:  # the game would look under minecraft:
            definition["model"] = str(Location(asset.namespace, definition["model"]))
        if asset.slim_mesh and asset.traits.is_worn:
            definition.setdefault("slim_model", definition["model"].removesuffix(".glb") + "_slim.glb")
    return definition


def in_field_order(asset: Asset, definition: Json) -> Json:
    known = dict.fromkeys(field.path.partition(".")[0] for field in asset.traits.fields)
    return {key: definition[key] for key in known if key in definition} | definition


def recipe_file(asset: Asset, name: str) -> str:
    return layout.RECIPE.path(recipe_id(asset.location, name))


def sprite_model(icon: Location, parent: str = "minecraft:item/generated") -> Json:
    """The item model that shows the texture of the same name, flat."""
    return {"parent": parent, "textures": {"layer0": str(icon)}}
