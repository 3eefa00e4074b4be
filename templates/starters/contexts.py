"""A first clip for each of the mod's contexts."""

from collections.abc import Callable
from functools import partial

from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.game.clip_names import CONTEXTS
from ...model.kinds import Kind
from ...model.names import near_miss
from ...model.rig import Clip
from ..motion.gaits import ALL_FOURS, LOOKING_AHEAD, gait
from ..motion.keys import held, looped, player
from ..motion.limbs import Changes, grounded, limb, sides, turned
from ..motion.postures import context_struggle
from ..motion.stances import KNEELING, SITTING, crouched


def _stance(apart: float, sway: float = 0) -> Changes:
    """Standing with the legs some degrees apart, and the trunk tipped sideways above them."""
    legs = sides(limb("Leg", (0, -apart - sway, 0)), limb("Leg", (0, -apart + sway, 0)))
    return grounded(turned("body", (0, sway, 0)) | legs)


def _swaying(apart: float, sway: float) -> Clip:
    return looped("Idle", [_stance(apart, sway * share) for share in (0, 0.7, 1, 0.7, 0, -0.7, -1, -0.7)], 40)


_CLIPS: dict[str, Callable[[], Clip]] = {
    "stand_idle": lambda: held(_stance(2)),
    "stand_walk": partial(gait, "walk"),
    "stand_sneak": partial(gait, "sneak"),
    "stand_struggle": partial(context_struggle, ""),
    "sit_idle": lambda: held(SITTING.pose(), "SitIdle"),
    "sit_struggle": partial(context_struggle, "Sit"),
    "kneel_idle": lambda: held(KNEELING.pose(), "KneelIdle"),
    "kneel_struggle": partial(context_struggle, "Kneel"),
    "shuffle_idle": partial(_swaying, 0, 1.5),
    "shuffle_walk": partial(gait, "shuffle"),
    "hop_idle": lambda: held(crouched(12, 5).pose()),
    "hop_walk": partial(gait, "hop"),
    "waddle_idle": partial(_swaying, 7, 3),
    "waddle_walk": partial(gait, "waddle"),
    "crawl_idle": lambda: held(ALL_FOURS.pose() | LOOKING_AHEAD),
    "crawl_move": lambda: gait("crawl", LOOKING_AHEAD),
}


def new_context(name: str) -> Asset:
    """A context with its one clip, on the body and legs. The two crawls drive the arms and the head too."""
    if name not in CONTEXTS:
        raise TiedUpError(f"The mod has no context called {name!r}; the nearest is {near_miss(name, CONTEXTS, 0)}.")
    return Asset(Kind.CONTEXT, name, rig=player(_CLIPS[name]()))
