"""Reads the facts from the mod's files."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath

from ...formats import efjson, jsonfile
from ...formats.glb.document import Document
from ...model import limits
from ...model.errors import TiedUpError
from ...model.game import layout
from ...model.game.assumptions import context_named_by
from ...model.game.clip_names import CONTEXTS, ClipName
from ...model.game.constructor import GAIT_CLASS, POSE_CLASS, Constructor
from ...model.game.generations import BIPED_GENERATION, GENERATIONS, Generation
from ...model.game.locations import MOD_NAMESPACE, Location, is_path
from ...model.game.standards import BIPED, Standard
from ...model.skeleton import Skeleton
from ...pack.io.files import open_files, read_file
from .facts import ModFacts, Rest
from .rigs import glb_skeletons, player_rest

_ASSETS, _DATA = f"assets/{MOD_NAMESPACE}/", f"data/{MOD_NAMESPACE}/"
_TEMPLATE_FOLDER = "models/gltf/templates/"
# The mod's files agree with each other, so a few of each kind say as much as all, however large the jar is.
_MOST_GLBS = 32
_MOST_CLIPS = 5
_MOST_BYTES = 8 * limits.MEGABYTE


def survey(path: Path) -> ModFacts:
    if path.suffix.lower() in (".glb", ".json"):
        data = read_file(path)
        if path.suffix.lower() == ".glb":  # in a jar a damaged file is passed over; alone, its fault is the answer
            Document(data)
        else:
            jsonfile.parse(data, path.name)
        facts = _from_loose({path.name: data})
    else:
        with open_files(path) as files:
            if any(name.startswith(_ASSETS) for name in files):
                facts = _from_mod(files)
            elif path.is_dir() and not any(name.startswith("assets/") for name in files):
                facts = _from_loose(files)
            else:
                raise TiedUpError(f"{path.name} has no {_ASSETS}, so it is not the TiedUp! mod. Choose the mod's jar.")
    if not facts:
        raise TiedUpError(
            f"There is nothing to learn from {path.name}: it has no player rig, biped clip or list of sounds "
            "that can be read."
        )
    return facts


def _from_loose(files: Mapping[str, bytes]) -> ModFacts:
    glbs, texts = ([name for name in files if name.lower().endswith(suffix)] for suffix in (".glb", ".json"))
    rests = _rests(files, texts, glbs)
    constructor, form = _clip_facts(files, texts)
    return ModFacts(_generation(rests, form, ()), rests, constructor, form)


def _from_mod(files: Mapping[str, bytes]) -> ModFacts:
    own = [name for name in files if name.startswith((_ASSETS, _DATA))]
    clips = [name for name in own if layout.CLIP.holds(name)]
    armatures = [name for name in own if re.search(r"(animmodels/(?!animations/)|armature).*\.json$", name)]
    glbs = [name for name in own if name.endswith(".glb")]
    rests = _rests(files, armatures, glbs)
    constructor, form = _clip_facts(files, clips)
    found = (_sounds(files), *_templates(files, glbs), _contexts(files, own))
    return ModFacts(_generation(rests, form, own), rests, constructor, form, *found)


def _contexts(files: Mapping[str, bytes], names: list[str]) -> dict[str, bytes]:
    stems = {name: context_named_by(PurePosixPath(name).stem) for name in names if name.endswith(".json")}
    return {stems[name]: data for name, data in _contents(files, (name for name in stems if stems[name] in CONTEXTS))}


def _contents(files: Mapping[str, bytes], names: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """The files that can be read, until enough bytes have been."""
    spent = 0
    for name in names:
        if spent > _MOST_BYTES:
            return
        try:
            data = files[name]
        except TiedUpError:
            continue
        spent += len(data)
        yield name, data


def _rests(files: Mapping[str, bytes], armatures: list[str], glbs: list[str]) -> dict[str, Rest]:
    """The most complete rig of each standard. The game poses its armature file, so that comes before any GLB."""
    rests: dict[str, Rest] = {}
    settled: set[Standard] = set()

    def consider(skeleton: Skeleton, name: str) -> None:
        if found := player_rest(skeleton, PurePosixPath(name).name):
            standard, rest = found
            if standard.name not in rests or len(rest.guessed) < len(rests[standard.name].guessed):
                rests[standard.name] = rest
            if not rest.guessed:
                settled.add(standard)

    for name, data in _contents(files, sorted(armatures, key=lambda name: PurePosixPath(name).stem != BIPED.name)):
        with suppress(TiedUpError):
            if b'"hierarchy"' in data:
                consider(efjson.read_armature(data), name)
        if settled:
            break
    likeliest = sorted(glbs, key=lambda name: (_TEMPLATE_FOLDER not in name, "/furniture/" in name))
    for name, data in _contents(files, likeliest[:_MOST_GLBS]):
        with suppress(TiedUpError):
            for skeleton in glb_skeletons(Document(data), settled):
                consider(skeleton, name)
    return rests


def _clip_facts(files: Mapping[str, bytes], names: list[str]) -> tuple[Constructor | None, efjson.Format | None]:
    """What the mod's clips show of their format.

    Clips with a constructor decide, since a pack's are loaded the same way."""
    clips = [data for _, data in _contents(files, names) if b'"animation"' in data]
    marks = (POSE_CLASS.encode(), GAIT_CLASS.encode(), b"invocation_command")
    clips.sort(key=lambda data: ([mark not in data for mark in marks], len(data)))
    headers = list(islice(_biped_headers(clips), _MOST_CLIPS))
    usable = []
    for header in headers:
        with suppress(TiedUpError):
            constructor = Constructor.parse(header.command)
            if constructor.class_name in (POSE_CLASS, GAIT_CLASS) or constructor.loops:
                usable.append((constructor.with_usual_blend(), header))
    formats = Counter(header.format for header in [header for _, header in usable] or headers)
    return usable[0][0] if usable else None, max(efjson.Format, key=formats.__getitem__) if formats else None


def _biped_headers(clips: list[bytes]) -> Iterator[efjson.Header]:
    """The headers of the player's clips. A creature's clip names another armature, and is skipped."""
    for data in clips:
        with suppress(TiedUpError):
            header = efjson.read_header(data)
            if 2 * sum(joint in BIPED.skeleton for joint in header.joints) >= len(header.joints):
                yield header


def _generation(rests: Mapping[str, Rest], form: efjson.Format | None, names: Iterable[str]) -> Generation | None:
    """The latest generation that the files show any sign of, since a jar may keep old files."""
    if form:
        return BIPED_GENERATION
    for generation in reversed(GENERATIONS.values()):
        items = generation.item_file.prefix(MOD_NAMESPACE)
        if generation.standard.name in rests or any(name.startswith(items) for name in names):
            return generation
    return None


def _sounds(files: Mapping[str, bytes]) -> tuple[str, ...]:
    with suppress(TiedUpError, KeyError):
        events = jsonfile.parse_object(files[f"{_ASSETS}sounds.json"])
        return tuple(str(Location(MOD_NAMESPACE, event)) for event in events if is_path(event))
    return ()


def _templates(files: Mapping[str, bytes], glbs: list[str]) -> tuple[dict[str, tuple[str, ...]], dict[str, bytes]]:
    """By each template's location, the names of its clips, and its file."""
    templates, contents = {}, {}
    for name, data in _contents(files, (name for name in glbs if name.startswith(_ASSETS + _TEMPLATE_FOLDER))):
        with suppress(TiedUpError):
            clips = [name.rpartition("|")[2] for name in Document(data).animation_names]
            if bases := tuple(dict.fromkeys(ClipName.parse(clip).base for clip in clips if clip)):
                location = str(Location(MOD_NAMESPACE, name.removeprefix(_ASSETS)))
                templates[location], contents[location] = bases, data
    return templates, contents
