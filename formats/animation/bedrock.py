"""The `.animation.json` files of Bedrock and GeckoLib."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...model.errors import FormatError
from ...model.names import listed
from ...model.transforms import Array
from ..cursor import Cursor
from ..unread import Harmless, note_unread
from . import easing
from .curves import Blend, Curve, Key, Triple
from .molang import Expression, Molang
from .sampling import CHANNELS, Animation, Track

HARMLESS = Harmless(
    "name uuid *_format_version override_previous_animation sound_effects",
    usual={"start_delay": (0, "0"), "loop_delay": (0, "0"), "easing": ("linear",), "lerp_mode": ("linear",)},
)
BEND = "bend"
"""An emote's further channel."""

_NOT_A_TIME = ("easing", "easingArgs", "lerp_mode")
_TICK, _STRETCHES = 1 / 64, 256
"""An animation's own clock is tried with a step of so many seconds, at so many moments."""
_SLOWEST = 1e-3
_BLENDS = {
    "linear": Blend.LINEAR,
    "": Blend.LINEAR,
    "catmullrom": Blend.SMOOTH,
    "step": Blend.STEP,
    "bezier": Blend.BEZIER,
}


class KeyReader:
    """What the keys of these files share with those of a Blockbench project."""

    def __init__(self, variables: Mapping[str, str] | None = None, is_emote: bool = False) -> None:
        self._molang, self.is_emote = Molang(variables or {}), is_emote
        self._odd_easings: dict[str, None] = {}
        self._ignored: dict[str, list[str]] = {}

    def expression(self, node: Cursor) -> Expression:
        return self._molang.read(node.text()) if isinstance(node.value, str) else Expression.of(node.number())

    def easing(self, key: Cursor) -> easing.Easing:
        name, arguments = key["easing"].text(), key["easingArgs"].entries()
        argument = arguments[0].number() if arguments else None
        found = (
            easing.steps(argument or 2)
            if name.casefold() == "step"
            else easing.named(name, argument, not self.is_emote)
        )
        if found is None and name.casefold() != "catmullrom":
            self._odd_easings[repr(name)] = None
        return found or easing.linear

    def blend(self, key: Cursor, field: str, has_handles: bool = True) -> Blend:
        name = "catmullrom" if key["easing"].text().casefold() == "catmullrom" else key[field].text()
        blend = _BLENDS.get(name.casefold())
        if blend is None or (blend is Blend.BEZIER and not has_handles):
            self._odd_easings[repr(name)] = None
            return Blend.LINEAR
        return blend

    def played(self, animation: Animation, entry: Cursor) -> Animation:
        """The animation with the weight and the clock that its entry gives it."""
        if text := _text(entry["blend_weight"]):
            if (weight := Molang(self._molang.variables).read(text)).is_exact:
                tracks = {bone: replace(track, weight=weight) for bone, track in animation.tracks.items()}
                animation = replace(animation, tracks=tracks)
            else:
                self._ignored.setdefault("blend_weight", []).append(animation.name)
        if text := _text(entry["anim_time_update"]):
            if (speeds := self._speeds(text, animation.length)) is not None:
                return animation.at_speeds(speeds)
            self._ignored.setdefault("anim_time_update", []).append(animation.name)
        return animation

    @np.errstate(all="ignore")
    def _speeds(self, text: str, length: float) -> Array | None:
        """None unless the expression moves the time forward by some multiple of `query.delta_time`."""
        times = (np.arange(_STRETCHES) + 0.5) / _STRETCHES * length
        paused, running = (
            Molang({**self._molang.variables, "query.delta_time": str(step)}).read(text) for step in (0, _TICK)
        )
        speeds = (running.at(times) - times) / _TICK
        is_clock = running.is_exact and not running.reads_life_time and np.allclose(paused.at(times), times)
        return speeds if is_clock and (speeds > _SLOWEST).all() and np.isfinite(speeds).all() else None

    def notes(self) -> list[str]:
        odd = [f"The easing {listed(self._odd_easings)} is not known, so those keys blend evenly."]
        ignored = [
            f"The {key} of {listed(names)} cannot be followed outside the game, so that plays as it is keyed."
            for key, names in self._ignored.items()
        ]
        return self._molang.notes() + (odd if self._odd_easings else []) + ignored


def _text(node: Cursor) -> str:
    return node.text().strip() if not node or isinstance(node.value, str) else str(node.number())


def read_animations(top: Cursor, notes: list[str], emote: str | None = None) -> list[Animation]:
    """All of the file's animations or, for an emote, the one of this name."""
    if not isinstance(top["animations"].value, dict):
        raise FormatError(f'{top.source.name} is not a Bedrock or GeckoLib animation file: it has no "animations".')
    reader, animations = KeyReader(is_emote=emote is not None), []
    for name, entry in top["animations"].members().items():
        if emote not in (None, name):
            entry.pass_over()
            continue
        tracks = {
            Cursor(bone, top.source).text(): _track(node, reader) for bone, node in entry["bones"].members().items()
        }
        loops = entry["loop"].value in (True, "true", "loop")
        animation = Animation(Cursor(name, top.source).text(), entry["animation_length"].number(), loops, tracks)
        animations.append(reader.played(animation, entry))
    notes += reader.notes()
    note_unread(top, HARMLESS, notes)
    return animations


def _track(bone: Cursor, reader: KeyReader) -> Track:
    channels = (*CHANNELS, BEND) if reader.is_emote else CHANNELS
    curves = {name: Curve(keys) for name in channels if bone[name] and (keys := _keys(bone[name], reader))}
    return Track(curves, ignores_parents_turn=bone["relative_to"]["rotation"].text() == "entity")


def _keys(channel: Cursor, reader: KeyReader) -> list[Key]:
    if not isinstance(channel.value, dict) or any(name in channel for name in ("vector", "value", "pre", "post")):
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
    leaving = _triple(after, reader)
    if after.value == before.value:
        leaving = arriving
    blend = reader.blend(node, "lerp_mode", has_handles=False)
    eased = before if isinstance(before.value, dict) and "easing" in before and "easing" not in node else node
    return Key(time, arriving, leaving, blend, reader.easing(eased))


def _triple(node: Cursor, reader: KeyReader) -> Triple:
    if isinstance(node.value, dict):
        if "value" in node:  # a bend
            return reader.expression(node["value"]), Expression.of(0), Expression.of(0)
        node = node["vector"]
    parts = node.entries() if isinstance(node.value, list) else [node]
    if not node or len(parts) not in (1, 3):
        raise node.wrong("one value, or a list of three")
    return tuple(map(reader.expression, parts)) * (3 // len(parts))
