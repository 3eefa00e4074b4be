"""The names that other people's skeletons give to the joints of a person."""

import re
from collections.abc import Iterable, Mapping

from ..model.errors import TiedUpError
from ..model.names import listed

_STEMS = {
    "shoulder": ("upperarm", "arm", "uparm", "shldr", "shoulder"),
    "elbow": ("forearm", "lowerarm", "lowarm", "elbow"),
    "wrist": ("hand", "wrist"),
    "hip": ("upleg", "upperleg", "thigh", "hip"),
    "knee": ("lowerleg", "lowleg", "shin", "calf", "knee", "leg"),
    "ankle": ("foot", "ankle"),
}
"""For each joint, the bones that start there. The surest comes first: `LeftShoulder` is most often a collar bone."""
_HEADS = ("head", "chead", "spine006")
_PREFIX = re.compile(r"^(?:mixamorig\d*|def|org|bip\d+|j_bip|cc_base)[-_ .]*", re.IGNORECASE)
_SIDED = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<side>left|right)(?P<stem>.+)",
        r"(?P<stem>.+?)(?P<side>left|right)",
        r"(?P<stem>.+)[-_ .](?P<side>[lr])",
        r"(?P<side>[lr])(?:[-_ .]|(?-i:(?=[A-Z])))(?P<stem>.+)",
    )
)

HEAD = "head"
LIMB_JOINTS = tuple(f"{side}_{joint}" for side in ("left", "right") for joint in _STEMS)
JOINTS = (*LIMB_JOINTS, HEAD)


def recognised(names: Iterable[str]) -> dict[str, str]:
    """The bone that starts at each of those JOINTS that can be told by name."""
    by_stem: dict[tuple[str, str], str] = {}
    for name in sorted(names, key=lambda name: not name.startswith("DEF-")):  # in Rigify, these are the ones that show
        by_stem.setdefault(_side_and_stem(name), name)
    wanted = {f"{side}_{joint}": (side[0], stems) for side in ("left", "right") for joint, stems in _STEMS.items()}
    found = {
        joint: next((by_stem[side, stem] for stem in stems if (side, stem) in by_stem), None)
        for joint, (side, stems) in (wanted | {HEAD: ("", _HEADS)}).items()
    }
    return {joint: name for joint, name in found.items() if name}


def joint_map(names: Iterable[str], corrections: Mapping[str, str], subject: str) -> dict[str, str]:
    """The same with the artist's corrections. Raises TiedUpError unless every limb's joints are known."""
    names = list(names)
    if unknown := [joint for joint in corrections if joint not in JOINTS]:
        raise TiedUpError(f"There is no joint {listed(unknown)}. The joints are {listed(JOINTS, len(JOINTS))}.")
    if absent := [name for name in corrections.values() if name not in names]:
        raise TiedUpError(f"{subject} has no bone {listed(absent)}. It has {listed(names, 24)}.")
    found = recognised(names) | dict(corrections)
    if missing := [joint for joint in LIMB_JOINTS if joint not in found]:
        raise TiedUpError(
            f"No bone of {subject} is known as the {listed(missing)}. Name the bone that starts at each in the Bones "
            f"list, or with --bone. It has {listed(names, 24) or 'none'}."
        )
    return found


def _side_and_stem(name: str) -> tuple[str, str]:
    bare = _PREFIX.sub("", re.split("[:|]", name.strip())[-1])
    found = next(filter(None, (pattern.fullmatch(bare) for pattern in _SIDED)), None)
    side, stem = (found["side"][0].lower(), found["stem"]) if found else ("", bare)
    return side, re.sub(r"[\W_]", "", stem.casefold())
