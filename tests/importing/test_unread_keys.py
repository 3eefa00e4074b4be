"""In every JSON format that is imported, a key that nothing reads is named, wherever it stands."""

import copy

import pytest

from support import bedrock
from support.bedrock import import_model, save
from support.models import Gltf, block, faces, key, png, project
from tiedup_blender.importing.motions.files import read_motion


def _gltf():
    file = Gltf()
    file.animate(0, "translation", [(0, 0, 0), (0, 1, 0)])
    return file.doc


def _animation(bone):
    keys = {"0": {"vector": [0, 0, 0]}, "1": {"post": [9, 0, 0], "lerp_mode": "catmullrom"}}
    return {"format_version": "1.8.0", "animations": {"a": {"loop": True, "bones": {bone: {"rotation": keys}}}}}


STILL = {"loc": [0, 0, 0], "rot": [1, 0, 0, 0], "sca": [1, 1, 1]}
FILES = {
    "java.json": {
        "credit": "Me",
        "textures": {"all": "paint", "particle": "paint"},
        "transform": {"rotation": {"y": 90}},
        "elements": [block(name="a", rotation={"axis": "y", "angle": 45}, faces=faces("#all", cullface="up"))],
    },
    "project.bbmodel": project(block(autouv=0, color=3), version="5.0", keys=[key("rotation", 0, (1, 2, 3))]),
    "box.geo.json": bedrock.model(bedrock.bone("a", bedrock.cube(uv={"up": {"uv": [0, 0]}})), visible_bounds_width=2),
    "box.animation.json": _animation("a"),
    "model.gltf": _gltf(),
    "emote.motion.json": {"name": "A", "emote": {"endTick": 4, "moves": [{"tick": 1, "head": {"yaw": 9}}]}},
    "geckolib.motion.json": _animation("right_arm"),
    "biped.motion.json": {
        "format": "attributes",
        "animation": [{"name": "Root", "time": [0, 1], "transform": [STILL, dict(STILL)]}],
    },
}
BY_NAME = ("textures", "animations", "bones", "animators", "asset")
"""Objects whose keys are names that the artist chose, or that only describe the file."""


def objects_in(value, name=""):
    if isinstance(value, dict):
        is_timeline = "0" in value
        yield from [] if name in BY_NAME or is_timeline else [value]
        for inner_name, inner in value.items():
            yield from objects_in(inner, inner_name)
    elif isinstance(value, list):
        for inner in value:
            yield from objects_in(inner)


@pytest.mark.parametrize("name", FILES)
def test_an_ordinary_file_is_quiet_and_a_strange_key_is_named_in_each_of_its_objects(tmp_path, name):
    save(tmp_path / "paint.png", png())
    geometry = save(tmp_path / "box.geo.json", FILES["box.geo.json"])

    def unread(content):
        path, notes = save(tmp_path / name, content), []
        if "motion" in name:
            read_motion(path, "", notes)
        else:
            notes = import_model(geometry if "animation" in name else path)[1]
        return [note for note in notes if "does not use" in note]

    assert unread(FILES[name]) == []
    for number, _ in enumerate(objects_in(FILES[name])):
        content = copy.deepcopy(FILES[name])
        (changed := list(objects_in(content))[number])["wobble"] = False
        (note,) = unread(content)
        assert "wobble" in note, changed


def test_a_key_is_named_once_and_only_where_it_has_an_effect(tmp_path):
    def said(*elements):
        return " ".join(import_model(save(tmp_path / "a.bbmodel", project(*elements)))[1])

    assert said(block(light_emission=0, wobble=[]), block(export=False, wobble=1)) == ""
    assert said(block(), block(light_emission=7), block(light_emission=9)).count("light_emission") == 1
