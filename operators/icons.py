"""An asset's icon."""

from bpy.props import BoolProperty
from bpy.types import Context

from ..model.kinds import MODELS
from ..scene.data.assets import SceneAsset
from ..scene.edit import icons
from .base import AssetEdit


class TIEDUP_OT_touch_up_icon(AssetEdit):
    """Turn the drawn icon into an image that you can paint on. It then no longer follows the model"""

    bl_idname = "tiedup.touch_up_icon"
    bl_label = "Touch Up"
    kinds = MODELS
    changes_rigs = False

    variant: BoolProperty(name="Variant", description="That of the chosen variant", options={"SKIP_SAVE", "HIDDEN"})

    def run(self, context: Context, asset: SceneAsset) -> str:
        return f'Paint on "{icons.make_image(asset, self.variant)}" in the Image Editor'
