"""The player's body, which is never exported: the reference to model on, and the figure of the game preview."""

from dataclasses import replace
from itertools import product

import numpy as np
from bpy.types import Collection, FCurve, Object

from ...model.game.standards import Standard
from ...model.material import Texture
from ...model.rig import Rig
from ...model.skeleton import Bone, Skeleton
from ...model.transforms import IDENTITY, compose
from ...playback.pose.armour import Armour
from ...playback.pose.figure import STEEPEST_MITRE, figure, figure_skinning, mitres
from ...rigging.retarget import retarget_mesh
from ...templates.motion.keys import player
from ...templates.reference import reference_body
from ..data.access import present
from ..data.saved import asset_settings, object_settings
from ..read.armature import read_rig
from .materials import write_material
from .meshes import write_mesh


def add_bodies(rig: Object, collection: Collection) -> None:
    """Steve and Alex, fitted to the rig's own rest pose. The one that is not chosen is hidden."""
    own = read_rig(rig).as_player
    if len(own.skeleton) < len(own.standard.skeleton):
        return
    for fit in ("WIDE", "SLIM"):
        body = retarget_mesh(reference_body(fit == "SLIM"), player(), own.standard, own.skeleton)
        materials = {material: write_material(material, body.pieces[0].name) for material in body.materials}
        for obj in write_mesh(body, rig, collection, materials):
            object_settings(obj).role, object_settings(obj).fit = "REFERENCE", fit
            obj.hide_select = True
            obj.hide_viewport = obj.hide_render = fit != asset_settings(collection).arms


def add_outer_layer(body: Object, rig: Object, collection: Collection) -> Object:
    """The hat, jacket, sleeves and trouser legs of a reference body, in that body's material."""
    own, fit = read_rig(rig).as_player, object_settings(body).fit
    layer = retarget_mesh(reference_body(fit == "SLIM", outer=True), player(), own.standard, own.skeleton)
    (obj,) = write_mesh(layer, rig, collection, dict.fromkeys(layer.materials, present(body.active_material)))
    object_settings(obj).role, object_settings(obj).fit = "REFERENCE", fit
    obj.hide_select, obj.hide_viewport, obj.hide_render = True, body.hide_viewport, body.hide_render
    return obj


def with_mitre_bones(rig: Rig) -> Rig:
    """A standard rig of one clip, with a further bone for each half of an arm or a leg.

    Where that bone is, along X and Y, says how steep the mitre is. `add_figure` drives shape keys with it."""
    (clip,) = rig.clips
    slopes = mitres(figure_skinning(rig.standard, clip))
    bones = (Bone(_mitre_bone(half), None, IDENTITY, deform=False) for half in slopes)
    tracks = {_mitre_bone(half): compose(np.pad(slope, ((0, 0), (0, 1)))) for half, slope in slopes.items()}
    clip = replace(clip, tracks={**clip.tracks, **tracks})
    return replace(rig, skeleton=Skeleton((*rig.skeleton, *bones)), clips=(clip,))


def add_figure(
    rig: Object, standard: Standard, collection: Collection, slim: bool, skin: Texture | None, armour: frozenset[Armour]
) -> None:
    """The game's own figure, on a rig that `with_mitre_bones` made. No bone can shear, so shape keys cut the mitres."""
    drawn = figure(slim, skin, armour)
    body = retarget_mesh(drawn.mesh, player(), standard)
    materials = {material: write_material(material, body.pieces[0].name) for material in body.materials}
    (obj,) = write_mesh(body, rig, collection, materials)
    object_settings(obj).role = "REFERENCE"
    obj.shape_key_add(name="Basis")
    for (half, slides), axis in product(drawn.slides.items(), range(2)):
        key = obj.shape_key_add(name=f"{half} {'XY'[axis]}", from_mix=False)
        key.data.foreach_set("co", (body.positions + slides[:, axis, None] * (0, 0, 1)).astype(np.float32).ravel())
        key.slider_min, key.slider_max = -STEEPEST_MITRE, STEEPEST_MITRE
        curve = key.driver_add("value")
        assert isinstance(curve, FCurve)
        driver = present(curve.driver)
        driver.type = "SUM"  # which needs no permission to run scripts
        target = driver.variables.new().targets[0]
        target.id, target.data_path = rig, f'pose.bones["{_mitre_bone(half)}"].location[{axis}]'


def _mitre_bone(half: str) -> str:
    return f"{half} mitre"
