"""The pose that parts and generated clips are made for."""

from dataclasses import replace

from bpy.types import Object

from ....exporting.options import Options
from ....exporting.targets.base import Target
from ....model.asset import Asset
from ....model.game.clip_names import IDLE, TEMPLATE_FOLDER
from ....model.game.standards import CLASSIC
from ....model.mesh import Mesh
from ....model.rig import Clip, Rig
from ....model.transforms import Array
from ....playback.pose.channels import reduced
from ....rigging.borrowing import borrowing
from ....rigging.posing import frame_of
from ....rigging.retarget import retarget_rig
from ....templates.motion.keys import player
from ....templates.motion.stand_ins import stand_in
from ...data import options
from ...data.assets import SceneAsset
from ...data.cliplist import clip_named, listed_clips
from ..definition import stated_fields
from ..detail import Detail
from .borrowed import with_clip_source
from .sampling import read_clips


def classic_idle(asset: SceneAsset, obj: Object, rig: Rig, borrowed: bool = False) -> dict[str, Array]:
    """Idle's first frame on the classic bones, with the effect of constraints, less what the game would lose.

    With `borrowed`, it is the Idle of the item's Clips From, if it has one."""
    target, clips = options.target_of(asset.scene, Options()), listed_clips(obj)
    source = next(iter(clips), None) if asset.traits.has_one_clip else clip_named(clips, IDLE)
    own = read_clips(asset.scene, obj, rig.skeleton, [source], Detail.APPROXIMATE)[0] if source else (Clip(IDLE),)
    rig = replace(rig, clips=own)
    if borrowed and asset.collection and asset.settings.item.animation_source.strip():
        rig = replace(rig, clips=_borrowed_idle(asset, rig, target) or own)
    (idle,) = retarget_rig(rig, CLASSIC).clips
    return frame_of(reduced(player(), idle) if target.generation.standard is CLASSIC else idle)


def _borrowed_idle(asset: SceneAsset, rig: Rig, target: Target) -> tuple[Clip, ...]:
    """Without the mod's jar, our own clips of its kind stand in for one of the mod's templates."""
    item = Asset(asset.kind, asset.id, stated_fields(asset), rig, Mesh(), is_approximate=True)
    item, source = target.with_template(with_clip_source(item, asset)), item.value("animation_source", str) or ""
    if not item.borrowed_clips and source.startswith(TEMPLATE_FOLDER):
        item = borrowing(item, stand_in(source, item.regions))
    idles = [clip for clip in item.borrowed_clips if clip.parsed.base == IDLE]
    return (max(idles, key=lambda clip: len(clip.parsed.scope)),) if idles else ()
