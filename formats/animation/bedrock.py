"""The `.animation.json` files of Bedrock and GeckoLib."""

from ...model.errors import FormatError
from ...model.names import listed
from ..cursor import Cursor
from . import easing
from .curves import Blend, Curve, Key, Triple
from .molang import Expression, Molang
from .sampling import CHANNELS, Animation, Track

_NOT_A_TIME = ("easing", "easingArgs", "lerp_mode")
_BLENDS = {"catmullrom": Blend.SMOOTH, "step": Blend.STEP, "bezier": Blend.BEZIER}


class KeyReader:
    """What the keys of these files share with those of a Blockbench project."""

    def __init__(self) -> None:
        self._molang = Molang()
        self._odd_easings: dict[str, None] = {}

    def expression(self, node: Cursor) -> Expression:
        return self._molang.read(node.text()) if isinstance(node.value, str) else Expression.of(node.number())

    def easing(self, key: Cursor) -> easing.Easing:
        name, arguments = key["easing"].text(), key["easingArgs"].entries()
        argument = arguments[0].number() if arguments else None
        found = easing.steps(argument or 2) if name.casefold() == "step" else easing.named(name, argument)
        if found is None:
            self._odd_easings[repr(name)] = None
        return found or easing.linear

    @staticmethod
    def blend(node: Cursor) -> Blend:
        return _BLENDS.get(node.text().casefold(), Blend.LINEAR)

    def notes(self) -> list[str]:
        odd = [f"The easing {listed(self._odd_easings)} is not known, so those keys blend evenly."]
        return self._molang.notes() + (odd if self._odd_easings else [])


def read_animations(top: Cursor, notes: list[str]) -> list[Animation]:
    if not isinstance(top["animations"].value, dict):
        raise FormatError(f'{top.source.name} is not a Bedrock or GeckoLib animation file: it has no "animations".')
    reader = KeyReader()
    animations = [
        Animation(
            Cursor(name, top.source).text(),
            entry["animation_length"].number(),
            entry["loop"].value in (True, "true", "loop"),
            {Cursor(bone, top.source).text(): _track(node, reader) for bone, node in entry["bones"].members().items()},
        )
        for name, entry in top["animations"].members().items()
    ]
    notes += reader.notes()
    return animations


def _track(bone: Cursor, reader: KeyReader) -> Track:
    curves = {name: Curve(keys) for name in CHANNELS if bone[name] and (keys := _keys(bone[name], reader))}
    return Track(curves, ignores_parents_turn=bone["relative_to"]["rotation"].text() == "entity")


def _keys(channel: Cursor, reader: KeyReader) -> list[Key]:
    if not isinstance(channel.value, dict) or any(name in channel for name in ("vector", "pre", "post")):
        return [_key(0, channel, reader)]
    timed = ((text, node) for text, node in channel.members().items() if text not in _NOT_A_TIME)
    return sorted((_key(_seconds(text, node), node, reader) for text, node in timed), key=lambda key: key.time)


def _seconds(text: str, key: Cursor) -> float:
    try:
        if abs(seconds := float(text)) <= key.source.largest:
            return seconds
    except ValueError:
        pass
    raise key.error("must be named by its time in seconds")


def _key(time: float, node: Cursor, reader: KeyReader) -> Key:
    if not isinstance(node.value, dict):
        value = _triple(node, reader)
        return Key(time, value, value)
    before, after = node["pre"] or node["post"] or node, node["post"] or node["pre"] or node
    arriving = _triple(before, reader)
    leaving = arriving if after.value == before.value else _triple(after, reader)
    blend = reader.blend(node["lerp_mode"])
    return Key(time, arriving, leaving, Blend.LINEAR if blend is Blend.BEZIER else blend, reader.easing(node))


def _triple(node: Cursor, reader: KeyReader) -> Triple:
    if isinstance(node.value, dict):
        node = node["vector"]
    parts = node.entries() if isinstance(node.value, list) else [node]
    if not node or len(parts) not in (1, 3):
        raise node.wrong("one value, or a list of three")
    return tuple(map(reader.expression, parts)) * (3 // len(parts))
