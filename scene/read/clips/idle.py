"""The pose that parts and generated clips are made for."""

from dataclasses import replace

from bpy.types import Object

from ....exporting.options import Options
from ....model.game.clip_names import IDLE
from ....model.game.standards import CLASSIC
from ....model.rig import Clip, Rig
from ....model.transforms import Array
from ....playback.pose.channels import reduced
from ....rigging.posing import frame_of
from ....rigging.retarget import retarget_rig
from ....templates.motion.keys import player
from ...data import options
from ...data.assets import SceneAsset
from ...data.cliplist import clip_named, listed_clips
from ..detail import Detail
from .sampling import read_clips


def classic_idle(asset: SceneAsset, obj: Object, rig: Rig) -> dict[str, Array]:
    """Idle's first frame on the classic bones, with the effect of constraints, less what the game would lose."""
    clips = listed_clips(obj)
    source = next(iter(clips), None) if asset.traits.has_one_clip else clip_named(clips, IDLE)
    (idle,) = read_clips(asset.scene, obj, rig.skeleton, [source], Detail.APPROXIMATE)[0] if source else (Clip(IDLE),)
    (idle,) = retarget_rig(replace(rig, clips=(idle,)), CLASSIC).clips
    if options.target_of(asset.scene, Options()).generation.standard is CLASSIC:
        idle = reduced(player(), idle)
    return frame_of(idle)
