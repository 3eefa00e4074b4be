"""Finds the assets of a file: collections that the add-on manages, and scenes made by hand from the guide."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TypeVar

import bpy
from bpy.types import Collection, Context, Material, Object, PoseBone, Scene

from ...model.errors import TiedUpError
from ...model.game.clip_names import CONTEXTS
from ...model.game.locations import as_id, slug
from ...model.game.standards import FURNITURE_ARMATURE, PLAYER_ARMATURE, SEAT_PREFIX, is_player
from ...model.kinds import KINDS, Kind, Traits
from ...model.names import plain, unused, without_suffix
from . import attachment
from .access import armature_of, present, scene_of, view_layer
from .project import namespace_of
from .saved import FORMAT_VERSION, PREVIEW, asset_settings, object_settings
from .saved_types import AssetSettings, FurnitureSettings, ItemSettings
from .stand_ins import own_material

Named = TypeVar("Named", Object, PoseBone)


@dataclass(eq=False)
class SceneAsset:
    """Where an asset lies in the scene. It holds Blender's objects, so find it again after an edit or an undo."""

    scene: Scene
    kind: Kind
    id: str
    collection: Collection | None = None
    """None for an asset made by hand."""
    found: Sequence[Object | None] = field(default_factory=list)
    """The armatures of an asset made by hand, its own first. That is None for furniture with only seats."""

    @property
    def traits(self) -> Traits:
        return KINDS[self.kind]

    @property
    def settings(self) -> AssetSettings:
        """Only an asset with a collection has them; `adopt` gives it one."""
        return asset_settings(self.require_collection())

    def require_collection(self) -> Collection:
        if not self.collection:
            raise TiedUpError(f"{self.id} was made by hand and has no settings yet. Press Adopt.")
        return self.collection

    @property
    def stated(self) -> ItemSettings | FurnitureSettings:
        """The properties that hold the definition's fields."""
        assert self.traits.definition
        return getattr(self.settings, self.traits.definition.settings)

    @property
    def title(self) -> str:
        if not self.traits.definition:
            return self.id
        if self.collection:
            return self.stated.display_name.strip() or without_suffix(self.collection.name)
        name = _file_stem() if self.id == as_id(_file_stem()) else self.id
        return name.replace("_", " ").title() if name == self.id else name

    @property
    def variant_names(self) -> list[str]:
        rows = self.settings.variants if self.collection and self.traits.has_mesh else ()
        return [row.name.strip() or f"{self.title} {number}" for number, row in enumerate(rows, 2)]

    @property
    def variant_ids(self) -> list[str]:
        names = enumerate(self.variant_names)
        return [self.settings.variants[index].asset_id.strip() or slug(name) for index, name in names]

    @property
    def ids(self) -> list[str]:
        """Its own, and then its variants'."""
        return [self.id, *self.variant_ids]

    @property
    def namespace(self) -> str:
        return (self.settings.namespace.strip() if self.collection else "") or namespace_of(self.scene)

    @property
    def anchor(self) -> Collection | Object:
        """The datablock that identifies it: its collection, or else its first armature."""
        return self.collection or self.rigs[0]

    @property
    def is_newer(self) -> bool:
        return bool(self.collection) and self.settings.format_version > FORMAT_VERSION

    @cached_property
    def collections(self) -> list[Collection]:
        """Its collection and those inside it, except other assets, which Append puts in the active collection."""
        found = [self.collection] if self.collection else []
        for collection in found:
            found += [child for child in collection.children if not is_asset(child)]
        return found

    @cached_property
    def members(self) -> set[Object]:
        return {obj for collection in self.collections for obj in collection.objects}

    @cached_property
    def _armatures(self) -> tuple[Object | None, list[Object]]:
        if not self.collection:
            return self.found[0], list(filter(None, self.found[1:]))
        armatures = _armatures(self.members)
        if self.traits.has_seats:
            return _furniture_rig_and_seats(armatures, self.members)
        own = max(armatures, key=lambda found: (_is_named_player(found), _is_player(found)), default=None)
        return own, [rig for rig in armatures if self.traits.has_roles and rig != own and _is_player(rig)]

    @property
    def rig(self) -> Object | None:
        return self._armatures[0]

    @property
    def seats(self) -> list[Object]:
        return self._armatures[1]

    @property
    def rigs(self) -> list[Object]:
        return [self.rig, *self.seats] if self.rig else self.seats

    def require_rig(self) -> Object:
        if not self.rig:
            raise TiedUpError(f"{self.title} has no armature.")
        return self.rig

    @cached_property
    def objects(self) -> list[Object]:
        """All that belongs to it, exported or not."""
        members = {*self.members, *self.rigs, *self._bound_outside}
        return sorted(members, key=lambda obj: (without_suffix(obj.name), obj.name))

    @cached_property
    def _bound_outside(self) -> list[Object]:
        """Outside the collection, whatever is bound to the rig counts as well."""
        members, rigs = self.members, set(self.rigs)
        return [obj for obj in self.scene.objects if obj not in members and attachment.rig_of(obj) in rigs]

    @cached_property
    def meshes(self) -> list[Object]:
        """The objects whose geometry goes out."""
        meshes = self._exported(self.objects)
        if not meshes and not self.collection and self.traits.has_mesh:
            # Nothing is bound yet, so the loose meshes are what the artist means.
            meshes = self._exported(unmanaged(self.scene, lambda obj: attachment.rig_of(obj) is None))
        return meshes

    @property
    def is_blank(self) -> bool:
        """Whether it is an item or a piece of furniture that holds only its rigs and their figures."""
        is_ours = self.collection and self.rig and self.traits.has_mesh
        return bool(is_ours) and all(obj in self.rigs or attachment.is_reference(obj) for obj in self.objects)

    def _exported(self, objects: Iterable[Object]) -> list[Object]:
        objects = list(objects)
        tools = {tool for obj in objects for tool in attachment.tools_of(obj)}
        return [
            obj
            for obj in objects
            if attachment.is_geometry(obj)
            and not (obj.instance_collection and is_asset(obj.instance_collection))
            and object_settings(obj).role != "HELPER"
            and not attachment.is_reference(obj)
            and (obj not in tools or object_settings(obj).role == "EXPORT")
            and attachment.rig_of(obj) not in self.seats
        ]

    def forget_contents(self) -> None:
        """After an edit that replaces one of its meshes or collections."""
        vars(self).pop("_bound_outside", None)
        self.forget_members()

    def forget_members(self) -> None:
        """After a new object was put into its collection. This spares a search of the whole scene."""
        for cached in ("collections", "members", "objects", "meshes"):
            vars(self).pop(cached, None)

    def rig_named(self, name: str) -> Object:
        return named(self.rigs, name)

    def object_named(self, name: str) -> Object:
        """A linked object may have the name of a local one, so the asset's own are searched first."""
        return named(chain(self.objects, self.scene.objects), name)

    @property
    def materials(self) -> list[Material]:
        slots = (slot for obj in self.meshes for slot in obj.material_slots)
        return list(dict.fromkeys(filter(None, (own_material(slot.material) for slot in slots))))

    def material_named(self, full_name: str) -> Material:
        """By `name_full`, which includes the library. Geometry Nodes may use one that is in no slot."""
        for material in bpy.data.materials:
            if material.name_full == full_name:
                return material
        raise _gone(full_name)


def named(things: Iterable[Named], name: str) -> Named:
    """Find by name, or raise TiedUpError. A finding's names can be out of date when its button is pressed."""
    for thing in things:
        if thing.name == name:
            return thing
    raise _gone(name)


def _gone(name: str) -> TiedUpError:
    return TiedUpError(f"{name} is no longer there. Validate again.")


def assets_of(scene: Scene) -> list[SceneAsset]:
    managed = [managed_asset(scene, collection) for collection in _asset_collections(scene)]
    return managed + list(_hand_made(scene, {asset.id for asset in managed}))


def all_assets() -> list[SceneAsset]:
    """Those of every scene, the current one first. An asset in two scenes counts once."""
    found: dict[Collection | Object, SceneAsset] = {}
    for scene in sorted(bpy.data.scenes, key=lambda found: found != scene_of(bpy.context)):
        for asset in assets_of(scene):
            found.setdefault(asset.anchor, asset)
    return list(found.values())


def assets_with(material: Material) -> list[SceneAsset]:
    """Those whose meshes use a material. Only the likely ones are asked, since each must search its whole scene."""
    users = {obj for obj in bpy.data.objects for slot in obj.material_slots if own_material(slot.material) == material}
    related = users | set(filter(None, map(attachment.rig_of, users)))
    likely = (asset for asset in all_assets() if not (asset.collection and related.isdisjoint(asset.members)))
    return [asset for asset in likely if material in asset.materials]


def active_asset(context: Context) -> SceneAsset | None:
    """The active object's asset, or the active collection's, or the first."""
    obj, collection = view_layer().objects.active, present(view_layer().active_layer_collection).collection
    # Every panel asks on every redraw, so the usual answer does not wait for all the assets to be found.
    if is_asset(collection) and obj and collection.objects.get(obj.name) == obj:
        return managed_asset(scene_of(context), collection)
    assets = assets_of(scene_of(context))
    if len(assets) > 1:
        for wanted in filter(None, (obj, obj and attachment.rig_of(obj))):
            for asset in assets:
                if wanted in asset.members or wanted in asset.found:
                    return asset
        for asset in assets:
            if collection in asset.collections:
                return asset
    return assets[0] if assets else None


def active_rig(context: Context, asset: SceneAsset) -> Object | None:
    """The seat that the artist is working on, or else the asset's own rig."""
    obj = view_layer().objects.active
    return next((seat for seat in asset.seats if obj and seat in (obj, attachment.rig_of(obj))), asset.rig)


def managed_asset(scene: Scene, collection: Collection) -> SceneAsset:
    settings = asset_settings(collection)
    asset = SceneAsset(scene, Kind(settings.kind.lower()), settings.asset_id.strip(), collection)
    asset.id = asset.id or slug(asset.title or collection.name)
    return asset


def refreshed(asset: SceneAsset) -> SceneAsset:
    """The same asset after an edit."""
    if asset.collection:
        return managed_asset(asset.scene, asset.collection)
    return next((other for other in assets_of(asset.scene) if set(other.rigs) & set(asset.rigs)), asset)


def _file_stem() -> str:
    return Path(bpy.data.filepath).stem or "untitled"


def is_asset(collection: Collection) -> bool:
    """Blender gives an empty string for a kind that only a newer version of the add-on knows."""
    return asset_settings(collection).kind not in ("NONE", "")


def _asset_collections(scene: Scene) -> list[Collection]:
    return list(filter(is_asset, dict.fromkeys(scene.collection.children_recursive)))


def unmanaged(scene: Scene, wanted: Callable[[Object], bool]) -> list[Object]:
    managed = {obj for collection in _asset_collections(scene) for obj in collection.all_objects}
    return [obj for obj in scene.objects if obj not in managed and not obj.get(PREVIEW) and wanted(obj)]


def _armatures(objects: Iterable[Object]) -> list[Object]:
    armatures = [obj for obj in objects if obj.type == "ARMATURE" and object_settings(obj).role != "HELPER"]
    return sorted(armatures, key=lambda obj: (object_settings(obj).seat_order, obj.name))


def _is_player(rig: Object) -> bool:
    data = armature_of(rig)
    return is_player((data.edit_bones if data.is_editmode else data.bones).keys())


def _is_named_player(rig: Object) -> bool:
    return plain(rig.name) == plain(PLAYER_ARMATURE)


def _mesh_count(rig: Object, objects: Iterable[Object]) -> int:
    return sum(
        attachment.is_geometry(obj) and not attachment.is_reference(obj) and attachment.rig_of(obj) == rig
        for obj in objects
    )


def _furniture_rig_and_seats(armatures: list[Object], objects: Iterable[Object]) -> tuple[Object | None, list[Object]]:
    others = [rig for rig in armatures if not _is_player(rig)]
    furniture_rig = others[0] if len(others) == 1 and not others[0].name.startswith(SEAT_PREFIX) else None
    if not furniture_rig:

        def likelihood(rig: Object) -> tuple[bool, bool, int]:
            return rig.name.startswith(FURNITURE_ARMATURE), rig in others, _mesh_count(rig, objects)

        furniture_rig = max(armatures, key=likelihood, default=None)
        if (
            furniture_rig
            and furniture_rig.name.startswith(SEAT_PREFIX)
            and (furniture_rig not in others or not _mesh_count(furniture_rig, objects))
        ):
            furniture_rig = None
    return furniture_rig, [
        rig for rig in armatures if rig != furniture_rig and (rig not in others or rig.name.startswith(SEAT_PREFIX))
    ]


def _hand_made(scene: Scene, taken: set[str]) -> Iterator[SceneAsset]:
    armatures = _armatures(unmanaged(scene, lambda obj: obj.type == "ARMATURE"))
    if not armatures:
        return
    objects = list(scene.objects)
    found: list[tuple[Kind, Sequence[Object | None]]] = []
    if any(rig.name.startswith((SEAT_PREFIX, FURNITURE_ARMATURE)) for rig in armatures):
        # An item may lie beside the furniture; a PlayerArmature with no mesh of its own is a seat in the making.
        items = [rig for rig in armatures if _is_named_player(rig) and _mesh_count(rig, objects)]
        furniture_rig, seats = _furniture_rig_and_seats([rig for rig in armatures if rig not in items], objects)
        if not furniture_rig and len(seats) == 1 and not items and _mesh_count(seats[0], objects):
            items, seats = seats, []  # an item whose rig is misnamed
        if furniture_rig or seats:
            found.append((Kind.FURNITURE, [furniture_rig, *seats]))
    else:
        players = [rig for rig in armatures if _is_named_player(rig) or _is_player(rig)]
        players.sort(key=lambda rig: not _is_named_player(rig))
        items = [rig for rig in players if _mesh_count(rig, objects)]
        if not items and not taken and players:
            found.append((Kind.CONTEXT if as_id(_file_stem()) in CONTEXTS else Kind.ITEM, players[:1]))
    for kind, rigs in (*found, *((Kind.ITEM, [rig]) for rig in items)):
        asset = SceneAsset(scene, kind, unused(as_id(_file_stem()), taken), found=rigs)
        taken.add(asset.id)
        yield asset
