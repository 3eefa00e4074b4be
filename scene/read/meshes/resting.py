"""An asset's objects as the export takes them: at rest, with the clips' switches at their first values."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bpy.types import Object

from ...data.assets import SceneAsset
from ...data.cliplist import clips_of
from ...data.switches import first_values, set_values
from ..temp_scene import TempScene
from .geometry import ScenePiece, read_pieces


@contextmanager
def resting_pieces(asset: SceneAsset, objects: Sequence[Object]) -> Iterator[list[ScenePiece]]:
    rig = asset.require_rig()
    with TempScene(asset.scene, at_rest=True) as temp:
        if starts := first_values(clips_of(asset, rig)):  # they may drive a shape key or a modifier
            temp.play_alone(rig, None, 0)
            set_values(temp.copy_of(rig), starts)
        yield read_pieces(temp, objects, rig, asset.scene.frame_start)
