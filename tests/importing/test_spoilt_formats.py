"""Models and motions of other programs, spoilt at random, give a result or a TiedUpError and nothing else."""

import os
import random

import pytest

from support import bedrock, captures, models
from support.bedrock import import_model, save
from support.spoiling import with_odd_bytes, with_odd_value
from tiedup_blender.formats.motion.capture import Capture
from tiedup_blender.importing.motions.files import read_motion
from tiedup_blender.importing.motions.humanoid import retarget_capture
from tiedup_blender.importing.motions.playable import Wanted, clip_of
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.model.game.standards import LIMBS
from tiedup_blender.model.kinds import Kind

ROUNDS = int(os.environ.get("TIEDUP_ROUNDS", "60"))


def _gltf():
    file = models.Gltf(uvs=((-1, 1), (1, 1), (1, 0), (-1, 0)))
    file.doc["samplers"], file.doc["textures"][0]["sampler"] = [{"wrapS": 33071}], 0
    file.attributes["COLOR_0"] = file.rows([(0, 0, 0), (0, 0, 0), (1, 1, 1), (1, 1, 1)])
    file.primitive["targets"], file.node["weights"] = [{"POSITION": file.rows([(0, 2, 0)] * 4)}], [0.25]
    file.node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": file.rows([(1, 1, 1), (3, 1, 1)])}}}
    file.surface["baseColorTexture"]["extensions"] = {"KHR_texture_transform": {"rotation": 0.1, "scale": [1, 1]}}
    file.surface["baseColorFactor"] = [0.5, 1, 1, 1]
    file.animate(0, "translation", [(0, 0, 0), (1, 0, 0)])
    return file.doc


def _as_model(path, chance):
    return import_model(path, chance.choice([None, Kind.ITEM]))


def _as_animation(path, _):
    return import_model(
        save(path.with_name("m.geo.json"), bedrock.model(bedrock.bone("a", bedrock.cube()))), animation=path
    )


def _as_motion(path, _):
    motion = read_motion(path, "", [])
    figure = retarget_capture(motion, {}) if isinstance(motion, Capture) else motion
    return clip_of(figure, Wanted("FullWalk", 20, LIMBS, loops=True), [])


MESH = {"type": "mesh", "vertices": {"a": [0, 0, 0], "b": [1, 0, 0], "c": [0, 1, 0]}}
MESH["faces"] = {"f": {"vertices": ["a", "b", "c"], "uv": {"a": [0, 1]}, "texture": 0}}
KEYS = [models.key("rotation", 0, (0, "q.anim_time", 0), interpolation="bezier"), models.key("rotation", 1, (9, 0, 0))]
TURNED = {"rotation": {"origin": [8, 8, 8], "axis": "y", "angle": 45, "rescale": True}}
CURVE = {
    "0": {"pre": 1, "post": [0, 1, 2], "lerp_mode": "catmullrom"},
    "1": {"vector": 2, "easing": "easeInBack", "easingArgs": [2]},
}
CLIPS = {
    "animations": {
        "a": {"loop": True, "animation_length": 1, "bones": {"a": {"scale": CURVE}, "body": {"rotation": CURVE}}}
    }
}
MOVES = [
    {"tick": 2, "turn": 0, "easing": "inQuad", "torso": {"y": 1, "bend": 9}},
    {"tick": 8, "leftArm": {"pitch": 40, "x": 5}},
]
FILES = {
    "project": (
        "a.bbmodel",
        models.project(models.block(faces={"up": {"texture": 0}}), MESH, version="5.0", keys=KEYS),
        _as_model,
    ),
    "java": (
        "a.json",
        {
            "parent": "block/block",
            "textures": {"t": "a:b"},
            "elements": [models.block(faces={"up": {"texture": "#t"}}, **TURNED)],
        },
        _as_model,
    ),
    "gltf": ("a.gltf", _gltf(), _as_model),
    "gltf motion": ("a.gltf", _gltf(), _as_motion),
    "animation": ("a.json", CLIPS, _as_animation),
    "geckolib emote": ("a.json", CLIPS, _as_motion),
    "emote": (
        "a.json",
        {"version": 2, "emote": {"endTick": 9, "isLoop": "true", "returnTick": 2, "moves": MOVES}},
        _as_motion,
    ),
    "bvh": ("a.bvh", captures.text(frames=3), _as_motion),
}


def _with_odd_word(text, chance):
    words = text.replace("\n", " \n ").split(" ")
    words[chance.randrange(len(words))] = chance.choice(("", "{", "}", "0", "-1", "1e300", "nan", "JOINT", "\n", "0.5"))
    return " ".join(words).encode()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", FILES)
def test_no_damage_gives_a_traceback(tmp_path, kind):
    (name, valid, read), refused = FILES[kind], 0
    for seed in range(ROUNDS):
        chance = random.Random(seed)
        if isinstance(valid, str):
            spoilt = _with_odd_word(valid, chance) if seed % 4 else with_odd_bytes(valid.encode(), chance)
        else:
            spoilt = with_odd_value(valid, chance) if seed % 4 else with_odd_bytes(valid, chance)
        try:
            read(save(tmp_path / name, spoilt), chance)
        except TiedUpError as error:
            assert "\n" not in str(error)
            refused += 1
    assert refused > ROUNDS / 10
