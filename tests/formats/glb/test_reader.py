import base64
import io
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from support import assets, gltf
from support.handmade import TRIANGLE, Handmade
from tiedup_blender.exporting.tidy import tidied
from tiedup_blender.formats.glb.reader import read_glb
from tiedup_blender.formats.glb.writer import write_glb
from tiedup_blender.model import transforms
from tiedup_blender.model.errors import FormatError, LimitError
from tiedup_blender.model.mesh import face_vectors

UPRIGHT = [(0, 0, 0), (1, 0, 0), (0, 0, 1)]
"""TRIANGLE in Blender's axes."""
QUARTER_TURN = (0, 0, 0.5**0.5, 0.5**0.5)


def written(asset):
    asset = tidied(asset)
    return write_glb(asset.rig, asset.mesh, asset.seats)


def read(glb):
    return read_glb(bytes(glb))


def corners(mesh):
    return mesh.positions[mesh.triangles].reshape(-1, 3)


def posed(model, time, clip=0):
    return model.mesh.skinned(model.rig.skeleton.skinning(model.rig.clips[clip].at(time)))


def remarks(glb):
    return [(remark.rule, remark.problem.message) for remark in read(glb).remarks]


def picture(form):
    file = io.BytesIO()
    Image.new("RGB", (2, 2), "red").save(file, form)
    return file.getvalue()


def test_it_is_the_inverse_of_the_writer():
    item = tidied(assets.item())
    model = read_glb(written(item))
    assert (model.rig.name, model.rig.skeleton.names) == ("PlayerArmature", item.rig.skeleton.names)
    assert (model.remarks, model.seats) == ((), ())
    assert_allclose(corners(model.mesh), corners(item.mesh), atol=1e-5)
    assert_allclose(model.mesh.uvs, item.mesh.uvs, atol=1e-5)
    assert_allclose(model.mesh.normals, item.mesh.normals, atol=1e-3)
    for own, original in zip(model.rig.skeleton, item.rig.skeleton, strict=True):
        assert (own.parent, own.length) == (original.parent, original.length)
        assert_allclose(own.rest, original.rest, atol=1e-5)
    for own, original in zip(model.rig.clips, item.rig.clips, strict=True):
        assert (own.name, own.source, own.prefixed, own.fps) == (original.name, f"PlayerArmature|{own.name}", True, 20)
        assert own.tracks.keys() == original.tracks.keys()
        assert_allclose(list(own.tracks.values()), list(original.tracks.values()), atol=1e-5)


@pytest.mark.parametrize("skins", [3, 1])
def test_seats_keep_their_place_and_clips_with_or_without_a_skin(skins):
    piece = assets.furniture(("a", "b"))
    placement = transforms.compose((1, 2, 3), transforms.euler((0.1, 0.2, 2)))
    glb = Handmade(written(replace(piece, seats=(piece.seats[0], replace(piece.seats[1], placement=placement)))))
    del glb.doc["skins"][skins:]
    model = read(glb)
    assert [(rig.name, rig.clip_names) for rig in (model.rig, *model.seats)] == [
        (name, ["Idle"]) for name in ("Furniture_Armature", "Player_a", "Player_b")
    ]
    assert_allclose(model.seats[1].placement, placement, atol=1e-5)
    assert_allclose(model.seats[1].skeleton["head"].head, (0, 0, 1.5), atol=1e-5)


def test_interleaved_accessors():
    glb = Handmade()
    rows = np.column_stack([TRIANGLE, [(0, 0), (0.5, 0), (0, 0.25)]]).astype("f4")
    shared = {"bufferView": glb.view(rows.tobytes(), byteStride=20), "componentType": 5126, "count": 3}
    position, uv = (
        glb.add("accessors", type="VEC3", **shared),
        glb.add("accessors", type="VEC2", byteOffset=12, **shared),
    )
    glb.mesh({"POSITION": position, "TEXCOORD_0": uv})
    mesh = read(glb).mesh
    assert_allclose(corners(mesh), UPRIGHT)
    assert_allclose(mesh.uvs[0], [(0, 1), (0.5, 1), (0, 0.75)])


@pytest.mark.parametrize("has_base", [True, False])
def test_sparse_accessors(has_base):
    glb = Handmade()
    indices = {"bufferView": glb.view(bytes([1, 2])), "componentType": 5121}
    values = {"bufferView": glb.view(np.array(TRIANGLE[1:], "f4").tobytes())}
    position = glb.accessor(
        [(0, 0, 0), (9, 9, 9), (9, 9, 9)], sparse={"count": 2, "indices": indices, "values": values}
    )
    if not has_base:
        del glb.doc["accessors"][position]["bufferView"]
    glb.mesh({"POSITION": position})
    assert_allclose(corners(read(glb).mesh), UPRIGHT)


def test_normalised_accessors():
    glb = Handmade().chain()
    glb.skinned(
        WEIGHTS_0=glb.accessor([(204, 51, 0, 0)] * 3, "uint8", normalized=True),
        TEXCOORD_0=glb.accessor([(65535, 13107)] * 3, "uint16", normalized=True),
    )
    glb.animate("Rig|Turn", (1, "rotation", [0], [(0, 0, 0, 1)], "LINEAR"))
    glb.doc["animations"][0]["samplers"][0]["output"] = glb.accessor([(0, 0, -128, 127)], "int8", normalized=True)
    model = read(glb)
    assert_allclose(model.mesh.weights_on(["b1"]).sum(1), 0.8, atol=1e-6)
    assert_allclose(model.mesh.uvs[0, 0], (1, 0.8), atol=1e-6)
    assert_allclose(corners(posed(model, 0))[1], (0, 0, -1), atol=1e-6)


def test_a_buffer_may_be_a_data_uri():
    glb = Handmade()
    glb.mesh()
    glb.doc["buffers"][0]["uri"] = "data:application/octet-stream;base64," + base64.b64encode(glb.binary).decode()
    glb.binary = b""
    assert_allclose(corners(read(glb).mesh), UPRIGHT)


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3]), (4, [0, 1, 2, 0, 2, 3])])
def test_strips_fans_and_lists_cover_a_square_facing_one_way(mode, order):
    glb = Handmade()
    square = glb.accessor([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)])
    glb.mesh({"POSITION": square}, mode=mode, indices=glb.accessor(order, "uint8"))
    mesh = read(glb).mesh
    assert mesh.used.sum() == 4
    assert_allclose(face_vectors(mesh.positions, mesh.triangles), [(0, -1, 0)] * 2)
    assert_allclose(mesh.normals.reshape(-1, 3), [(0, -1, 0)] * 6)


def test_lines_are_no_faces():
    glb = Handmade()
    glb.mesh(mode=3)
    assert not read(glb).mesh


def test_no_skin_gives_an_empty_rig_and_a_mesh_placed_by_its_matrix():
    glb = Handmade()
    glb.mesh(node={"matrix": [-2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 5, 6, 7, 1]})
    model = read(glb)
    assert (model.rig.name, len(model.rig.skeleton), model.mesh.pieces[0].bound) == ("", 0, False)
    assert_allclose(corners(model.mesh), [(5, -7, 6), (5, -7, 8), (3, -7, 6)])


def test_each_mesh_is_a_part_and_the_reference_body_is_left_out():
    glb = Handmade().chain()
    glb.skinned(name="Player")
    glb.skinned(name="Cuff")
    assert remarks(glb) == []
    glb.skinned(name="Cuff")
    assert [(piece.name, piece.start, piece.stop) for piece in read(glb).mesh.pieces] == [
        ("Cuff", 0, 3),
        ("Cuff_2", 3, 6),
    ]
    assert remarks(glb) == [("glb.structure", "The GLB has 2 meshes (Cuff and Cuff), and the game draws only Cuff.")]


def test_an_unskinned_mesh_follows_the_joint_above_it():
    glb = Handmade().chain()
    glb.doc["nodes"][2]["children"] = [glb.mesh(node={"name": "Hat"})]
    mesh = read(glb).mesh
    assert_allclose(corners(mesh), np.add(UPRIGHT, (0, 0, 1)))
    assert_allclose(mesh.weights_on(["b1"]).sum(1), 1)
    assert "Hat lacks JOINTS_0" in remarks(glb)[0][1]


def test_a_second_set_of_joints():
    glb = Handmade().chain(5)
    glb.skinned(
        JOINTS_0=glb.accessor([(0, 1, 2, 3)] * 3, "uint16"),
        WEIGHTS_0=glb.accessor([(0.125,) * 4] * 3),
        JOINTS_1=glb.accessor([(4, 0, 0, 0)] * 3, "uint8"),
        WEIGHTS_1=glb.accessor([(0.5, 0, 0, 0)] * 3),
    )
    mesh = read(glb).mesh
    assert [mesh.weights_on([f"b{i}"])[0].sum() for i in range(5)] == [0.125] * 4 + [0.5]


def test_bones_without_names_or_with_one_name_stay_apart():
    glb = Handmade().chain(3)
    glb.doc["nodes"][2]["name"] = "b0"
    del glb.doc["nodes"][3]["name"]
    assert [(bone.name, bone.parent) for bone in read(glb).rig.skeleton] == [
        ("b0", None),
        ("b0_2", "b0"),
        ("node_3", "b0_2"),
    ]


def test_a_skin_of_two_hands_has_the_bones_that_lead_to_them():
    glb = Handmade(written(assets.item()))
    names = [node["name"] for node in glb.doc["nodes"]]
    glb.doc["skins"][0]["joints"] = [names.index(name) for name in ("leftLowerArm", "rightLowerArm")]
    del glb.doc["nodes"][names.index("Item")]["mesh"]
    rig = read(glb).rig
    assert (rig.name, set(rig.skeleton.names)) == ("PlayerArmature", {"body", "torso", *assets.ARMS})


def test_a_scaled_rig_whose_nodes_are_not_in_the_bind_pose_moves_as_an_independent_reader_shows():
    glb = Handmade().chain()
    glb.doc["nodes"][0] |= {"scale": [0.5] * 3, "rotation": [0.6, 0, 0, 0.8]}
    glb.doc["nodes"][2] |= {"rotation": list(QUARTER_TURN), "scale": [1, 2, 3]}
    glb.doc["nodes"][0]["children"].append(glb.skinned())
    glb.add("scenes", nodes=[0])
    glb.animate(
        "Rig|Move",
        (1, "translation", [0, 1], [(0, 0, 0), (2, 0, 1)], "LINEAR"),
        (2, "rotation", [0, 1], [(0, 0, 0, 1), (0.6, 0, 0, 0.8)], "LINEAR"),
    )
    model, other = read(glb), gltf.Glb(bytes(glb))
    assert_allclose(model.mesh.positions, other.vertices(), atol=1e-6)
    assert_allclose([np.linalg.det(bone.rest) for bone in model.rig.skeleton], 1)
    for time in (0, 1):
        assert_allclose(posed(model, time).positions, other.vertices("Rig|Move", time), atol=1e-6)


def moving(times, values, interpolation):
    glb = Handmade().chain()
    glb.animate("Move", (1, "translation", times, [(x, 0, 0) for x in values], interpolation))
    return read(glb).rig.clips[0]


def test_a_step_holds_until_its_next_key():
    clip = moving([0, 1, 2], [0, 4, 8], "STEP")
    assert_allclose([clip.at(time)["b0"][0, 3] for time in (0.5, 0.95, 1, 1.95, 2)], [0, 0, 4, 4, 8], atol=1e-6)
    assert (clip.name, clip.prefixed) == ("Move", False)


def test_a_spline_follows_its_tangents():
    clip = moving([0, 2], [0, 0, 0, 12, 8, 0], "CUBICSPLINE")  # x = t³
    assert_allclose(clip.tracks["b0"][:, 0, 3], clip.times**3, atol=1e-5)
    assert len(clip.times) == 41


@pytest.mark.parametrize("fps", [12, 20, 24, 30, 60])
def test_the_frame_rate_comes_from_the_keys_and_a_clip_starts_at_0(fps):
    clip = moving(np.arange(1, 300) / fps, range(1, 300), "LINEAR")
    assert (clip.fps, clip.times[0]) == (fps, 0)


def test_channels_with_different_time_lines_share_one():
    glb = Handmade().chain()
    glb.animate(
        "Rig|Move",
        (1, "rotation", [0, 1], [(0, 0, 0, 1), QUARTER_TURN], "LINEAR"),
        (2, "scale", [0.25, 0.5], [(1, 1, 1), (2, 2, 2)], "LINEAR"),
    )
    clip = read(glb).rig.clips[0]
    assert_allclose(clip.times, [0, 0.25, 0.5, 1])
    assert_allclose(clip.tracks["b0"][:, 1, 0], np.sin(clip.times * np.pi / 2), atol=1e-6)
    assert_allclose(clip.tracks["b1"][:, 0, 0], [1, 1, 2, 2])


def test_a_colour_alone_is_a_plain_texture():
    glb = Handmade()
    glb.mesh(material=glb.add("materials", name="red.001", pbrMetallicRoughness={"baseColorFactor": [1, 0.216, 0, 1]}))
    (material,) = read(glb).mesh.materials
    assert (material.name, material.needs_uv) == ("red", False)
    assert material.texture.pixels[0, 0].tolist() == [255, 128, 0, 255]


def textured(data=b"", **image):
    glb = Handmade()
    source = glb.add("images", **(image or {"bufferView": glb.view(data)}))
    surface = {"baseColorTexture": {"index": glb.add("textures", source=source)}}
    glb.mesh(material=glb.add("materials", name="skin", pbrMetallicRoughness=surface))
    return read(glb)


def test_a_png_passes_through_undecoded():
    mesh = textured(picture("PNG")).mesh
    assert (mesh.materials[0].texture.png, mesh.materials[0].texture.pixels) == (picture("PNG"), None)
    assert not mesh.pieces[0].has_uv


@pytest.mark.parametrize(
    ("image", "cause"),
    [({"data": picture("JPEG")}, "JPEG"), ({"data": picture("PNG")[:-20]}, "damaged"), ({"uri": "a.png"}, "a.png")],
)
def test_a_picture_that_cannot_be_read_is_remarked_on(image, cause):
    model = textured(**image)
    (remark,) = model.remarks
    rule, problem = remark.rule, remark.problem
    assert (model.mesh.materials[0].texture, rule) == (None, "material.image-missing")
    assert cause in problem.message


def retarget(doc, node):
    doc["animations"][0]["channels"][0]["target"]["node"] = node


def binds(doc):
    return doc["accessors"][doc["skins"][0]["inverseBindMatrices"]]


def primitive(doc):
    return doc["meshes"][0]["primitives"][0]


@pytest.mark.parametrize(
    ("spoil", "rule", "words"),
    [
        (lambda doc: doc["skins"][0].pop("inverseBindMatrices"), "glb.structure", "no inverse bind matrices"),
        (lambda doc: binds(doc).update(count=3), "glb.structure", "3 inverse bind matrices for 11 joints"),
        (lambda doc: binds(doc).update(type="VEC4"), "glb.structure", "VEC4, not MAT4"),
        (lambda doc: primitive(doc)["attributes"].pop("WEIGHTS_0"), "glb.structure", "WEIGHTS_0"),
        (lambda doc: retarget(doc, 12), "glb.structure", "moves Item"),
        (lambda doc: retarget(doc, 0), "rig.object-keyed", "PlayerArmature itself"),
    ],
)
def test_what_the_games_validator_reports_is_one_remark(spoil, rule, words):
    glb = Handmade(written(assets.item()))
    spoil(glb.doc)
    ((found, message),) = remarks(glb)
    assert found == rule
    assert words in message


def test_a_clip_named_for_another_rig_is_remarked_on():
    glb = Handmade(written(assets.furniture()))
    glb.doc["animations"][0]["name"] = "Player_main|Shake"
    ((_, message),) = remarks(glb)
    assert "moves the bones of Furniture_Armature" in message


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda doc: doc["accessors"][primitive(doc)["indices"]].update(count=9999), "past its buffer view"),
        (lambda doc: doc["bufferViews"][0].update(byteOffset=10**9), r"bufferViews\[0\] ends .* past its buffer"),
        (lambda doc: doc["nodes"][3].update(children=[0]), "cycle"),
        (lambda doc: doc["nodes"][3].update(children=[3]), "cycle"),
        (lambda doc: doc["nodes"][2].update(rotation="up"), r"nodes\[2\]\.rotation must be a list of 4 numbers"),
        (lambda doc: doc.update(meshes={}), "meshes must be a list"),
        (lambda doc: primitive(doc).update(material=7), "material names entry 7 of a list of 1"),
        (lambda doc: doc.update(extensionsRequired=["KHR_draco_mesh_compression"]), "KHR_draco_mesh_compression"),
        (lambda doc: doc["buffers"][0].update(uri="model.bin"), r"model\.bin"),
    ],
)
def test_a_malformed_file_is_refused_with_its_cause(spoil, words):
    glb = Handmade(written(assets.item()))
    spoil(glb.doc)
    with pytest.raises(FormatError, match=words):
        read(glb)


@pytest.mark.parametrize("length", [4, 11, 19, 500, -1])
def test_truncation_is_named(length):
    with pytest.raises(FormatError, match="truncated"):
        read_glb(written(assets.item())[:length])


@pytest.mark.parametrize(("data", "words"), [(b"", "empty"), (b'{"asset": {}}', "glTF Binary"), (b"PK", "not a GLB")])
def test_other_files_are_named_for_what_they_are(data, words):
    with pytest.raises(FormatError, match=words):
        read_glb(data)


def test_limits_hold_before_the_work():
    with pytest.raises(LimitError, match="256 bones"):
        read(Handmade().chain(257))
    with pytest.raises(LimitError, match="sampled frames"):
        moving([0, 1e9], [0] * 6, "CUBICSPLINE")
    glb = Handmade()
    glb.mesh({"POSITION": glb.add("accessors", componentType=5126, type="VEC3", count=1_800_000)})
    glb.add("nodes", mesh=0)
    with pytest.raises(LimitError, match="1,200,000 triangles"):
        read(glb)
