"""Slim copies of the meshes that lie on the arms: making them, and keeping those that follow up to date."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ....model import transforms
from ....model.errors import TiedUpError
from ....model.mesh import Mesh, join
from ....model.transforms import Array
from ....rigging.slim import slim_name, slim_positions
from ...data.access import mesh_of, view_layer
from ...data.assets import SceneAsset, assets_of, named, refreshed
from ...data.records import as_saved, first_change, is_slim_copy, record_of
from ...data.saved import Fit, object_settings
from ...read.derived.fingerprints import fingerprint
from ...read.derived.slim import SlimCopies, family_key, follows_one_of, had_copy, has_copies, materials_of
from ...read.meshes.geometry import ScenePiece, skin_of
from ...read.meshes.resting import resting_pieces
from ...read.rigs import read_own_rig
from ...write.meshes import add_deformer, add_weights
from .. import copies, sharing
from .sources import merged, set_aside


@contextmanager
def slim_copies(asset: SceneAsset, trusted: Collection[int] = ()) -> Iterator[SlimCopies]:
    with resting_pieces(asset, asset.meshes) as pieces:
        yield SlimCopies(asset, pieces, trusted)


def artists_meshes(asset: SceneAsset) -> list[Object]:
    """The slim meshes that follow nothing: edited copies, imported ones, and those made by hand."""
    slim = [obj for obj in asset.meshes if object_settings(obj).fit == "SLIM"]
    if not (asset.rig and has_copies(asset)):
        return slim
    with slim_copies(asset) as found:
        return [obj for obj in slim if obj not in found.following]


def make_slim_variant(asset: SceneAsset) -> int:
    """Give each mesh on the arms a copy that follows it, and return how many there are. Other meshes serve both.

    The artist's own slim meshes stay as hidden backups."""
    wide = [obj for obj in asset.meshes if object_settings(obj).fit != "SLIM"]
    with resting_pieces(asset, wide) as pieces:
        sources = [obj for obj in wide if _is_on_arms(asset, [piece for piece in pieces if piece.owner == obj])]
    if not sources:
        advice = " Delete the slim meshes that it still has." if len(wide) < len(asset.meshes) else ""
        raise TiedUpError(f"No mesh follows the arms, so the item fits slim players as it is.{advice}")
    for obj in artists_meshes(asset):
        _set_aside(asset, obj)
    for obj in [obj for obj in wide if obj not in sources and had_copy(obj)]:
        record = record_of(obj := sharing.own_object(asset, obj))
        record.result, record.had_result = None, False
        _show_for(asset, obj, "BOTH")
    _update(refreshed(asset), wanted=sources, may_add=True)
    return len(sources)


def add_copies(asset: SceneAsset, objects: Sequence[Object]) -> None:
    """Give a copy to each of these meshes that is for both kinds of arms, and never had one."""
    if wanted := [obj for obj in objects if object_settings(obj).fit == "BOTH" and not had_copy(obj)]:
        with resting_pieces(asset, wanted) as pieces:
            for source in wanted:
                _fill(asset, *_add_copy(asset, source), [piece for piece in pieces if piece.owner == source])
        asset.forget_members()


def follow_if_shown(asset: SceneAsset, source: Object) -> None:
    """Update one mesh's copy, if the artist can see it. A hidden one is updated when it is next shown."""
    copy = record_of(source).result
    is_shown = copy and not copy.hide_viewport and copy.mode == "OBJECT" and record_of(copy).source == source
    if copy and is_shown and follows_one_of(copy, [source]):
        with resting_pieces(asset, [source]) as pieces:
            _fill(asset, sharing.own_object(asset, copy), source, pieces)


def remake(asset: SceneAsset, names: Sequence[str]) -> None:
    """Make copies afresh, given the names of edited ones, which stay as backups, or of sources that lost theirs."""
    chosen = [named(asset.meshes, name) for name in names]
    keys = set(map(family_key, chosen))
    sources = [obj for obj in asset.meshes if object_settings(obj).fit == "WIDE" and family_key(obj) in keys]
    for obj in filter(is_slim_copy, chosen):
        _set_aside(asset, obj)
    _update(refreshed(asset), wanted=sources)


def follow(asset: SceneAsset, spare_selected: bool = True, trusted: Collection[int] = ()) -> None:
    """Update the copies that follow. Copies come and go only while Alex is shown.

    A new mesh is then hidden behind its copy, unless it is spared because the artist is still working on it."""
    if asset.rig and has_copies(asset) and not (asset.anchor.library or asset.is_newer):
        spared = view_layer().objects.selected[:] if spare_selected else []
        with suppress(TiedUpError):  # a model that is too large to read, which the findings say
            _update(asset, may_add=_shown_arms(asset) == "SLIM", spared=spared, trusted=trusted)


@contextmanager
def kept_following(asset: SceneAsset) -> Iterator[None]:
    """Use this around a tool, to keep slim copies following their sources.

    A copy that the tool changes counts as edited only if the artist had selected it."""
    trusted, rig = [], asset.rig and asset.rig.session_uid
    if rig and has_copies(asset):
        chosen = {view_layer().objects.active, *view_layer().objects.selected}
        with suppress(TiedUpError), slim_copies(asset) as found:
            families = (own for own in found.families.values() if not own.edited and chosen.isdisjoint(own.following))
            trusted = [obj.session_uid for own in families for obj in (*own.following, *own.sources)]
    yield
    for after in assets_of(asset.scene):  # the tool may have adopted or removed the asset
        if after.rig and after.rig.session_uid == rig:
            follow(after, trusted=trusted)


def _update(
    asset: SceneAsset,
    wanted: Collection[Object] = (),
    may_add: bool = False,
    spared: Collection[Object] = (),
    trusted: Collection[int] = (),
) -> None:
    """Update the copies, and add one for each `wanted` mesh.

    With `may_add`, new meshes get a copy too, and copies with no source are deleted."""
    with slim_copies(asset, trusted) as found:
        pairs: dict[Object, Object] = {}
        for family in found.families.values():
            pairs |= zip(family.sources[:1], family.following, strict=False)
        left_over = found.following - set(pairs.values())
        new = found.followed.difference(spared) if may_add else set()
        for source in list(asset.meshes):
            pieces, copy = found.pieces[source], pairs.get(source)
            if copy is None and (source in wanted or (source in new and _is_on_arms(asset, pieces))):
                _fill(asset, *_add_copy(asset, source), pieces)
            elif copy and copy.mode == "OBJECT" and not _is_up_to_date(found, copy, source):
                _fill(asset, sharing.own_object(asset, copy), source, pieces)
    # The last copy must outlast a spared mesh's wait for its own, since only an item that has one makes more.
    if left_over and (may_add or trusted):
        _clear_away(asset, left_over, delete=may_add and found.followed.isdisjoint(spared))


def _clear_away(asset: SceneAsset, left_over: Collection[Object], delete: bool) -> None:
    """Delete copies that have no source, or else empty them."""
    own = [sharing.own_object(asset, copy) for copy in left_over if copy.mode == "OBJECT"]
    if delete:
        copies.delete(own)
        return
    for copy in own:
        if first_change(record_of(copy).inputs, {"source": fingerprint([])}):
            _fill(asset, copy, None, [])


def _is_up_to_date(found: SlimCopies, copy: Object, source: Object) -> bool:
    has_its_materials = (materials_of(found.pieces[source]) or [None]) == materials_of(found.pieces[copy])
    return has_its_materials and found.is_as_made(copy) and not found.is_older(copy, [source])


def _narrowed(asset: SceneAsset, pieces: Sequence[ScenePiece]) -> tuple[Mesh, Array]:
    """The pieces' vertices and weights in the rig's space, and where each vertex goes on slim arms."""
    rig = read_own_rig(asset)
    skin = join([skin_of(piece, asset.require_rig(), rig.skeleton).transformed(piece.matrix) for piece in pieces])
    return skin, slim_positions(skin, rig)


def _is_on_arms(asset: SceneAsset, pieces: Sequence[ScenePiece]) -> bool:
    skin, positions = _narrowed(asset, pieces)
    return not transforms.near(skin.positions, positions, 1e-6)


def _shown_arms(asset: SceneAsset) -> str:
    return asset.settings.arms if asset.collection else "WIDE"


def _show_for(asset: SceneAsset, obj: Object, fit: Fit) -> None:
    object_settings(obj).fit = fit
    obj.hide_viewport = obj.hide_render = fit not in ("BOTH", _shown_arms(asset))


def _add_copy(asset: SceneAsset, source: Object) -> tuple[Object, Object]:
    """An empty copy, and its source, which is now the asset's own."""
    name = slim_name(source.name)
    source, copy = sharing.own_object(asset, source), bpy.data.objects.new(name, bpy.data.meshes.new(name))
    (asset.collection or source.users_collection[0]).objects.link(copy)
    record_of(source).result, record_of(source).had_result = copy, True
    object_settings(copy).role = "EXPORT"
    _show_for(asset, source, "WIDE")
    _show_for(asset, copy, "SLIM")
    return copy, source


def _fill(asset: SceneAsset, copy: Object, source: Object | None, pieces: Sequence[ScenePiece]) -> None:
    """Make the copy a plain mesh of what the pieces show, with their modifiers applied, as the export narrows it."""
    rig, old, (skin, positions) = asset.require_rig(), mesh_of(copy), _narrowed(asset, pieces)
    copy.data = data = merged(old.name, pieces)
    if not old.users:
        bpy.data.meshes.remove(old)
    data.name = copy.name
    data.vertices.foreach_set("co", positions.astype(np.float32).ravel())
    rendered = [layer.name for piece in pieces for layer in piece.data.uv_layers if layer.active_render]
    if rendered:
        data.uv_layers[rendered[0]].active_render = True
    data.update()
    copy.vertex_groups.clear()
    add_weights(copy, skin.bones, np.arange(len(positions)), skin.joints, skin.weights)
    copy.parent, copy.matrix_basis = rig, Matrix()
    copy.modifiers.clear()
    add_deformer(copy, rig)
    for slot in copy.material_slots:
        slot.link = "DATA"
    made = [ScenePiece(copy, data, np.eye(4), list(data.materials), copy.vertex_groups.keys())]
    record = record_of(copy)
    record.made_as, record.source = "SLIM", source
    record.inputs, record.own = as_saved({"source": fingerprint(pieces)}), as_saved({"mesh": fingerprint(made)})
    record.slots.clear()
    for material in materials_of(made):
        record.slots.add().material = material


def _set_aside(asset: SceneAsset, obj: Object) -> None:
    obj = sharing.own_object(asset, obj)
    set_aside(obj, obj.name)
