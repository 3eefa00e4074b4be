"""Files that the releases saved open whole. Blender 4.2 saved these, and `exported.zip` is what they gave then."""

import json
import shutil
import zipfile
from pathlib import Path

import bpy
import numpy as np
import pytest

from support import parts, scenes, snapshots
from support.gltf import Glb, gap
from support.paths import ROOT
from tiedup_blender.pack.project.project_file import read_project
from tiedup_blender.pack.project.releases import read_releases
from tiedup_blender.scene.data import own_poses
from tiedup_blender.scene.data.assets import assets_of
from tiedup_blender.scene.read.asset import read_asset
from tiedup_blender.scene.read.derived.slim import SlimCopies
from tiedup_blender.scene.read.meshes.resting import resting_pieces
from tiedup_blender.scene.read.parts.state import is_edited, parts_of

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
FIXTURES = ROOT / "tests" / "fixtures"
GREEN, MAGENTA = (0, 255, 0, 255), (255, 0, 255, 255)


def unpacked(fixture):
    shutil.copytree(FIXTURES / fixture, ".", dirs_exist_ok=True)
    for folder in (".", "before"):
        zipfile.ZipFile("exported.zip").extractall(folder)
    return str(Path("parts.blend").resolve())


@pytest.fixture
def project():
    return unpacked("project_1")


def opened(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))
    return assets()


def assets():
    return {asset.id: asset for asset in assets_of(bpy.context.scene)}


def stale(asset):
    return [remark.problem.message for remark in read_asset(asset).remarks if remark.rule == "fit.stale"]


def assert_same_model(new, old, is_variant):
    assert gap(new.vertices(), old.vertices()) < 1e-6 and new.material_names == old.material_names
    for index in range(len(old.material_names)):
        assert np.allclose(new.corners("TEXCOORD_0", index), old.corners("TEXCOORD_0", index))
        if not is_variant:
            assert np.array_equal(new.image(index), old.image(index))
        for paint in (GREEN, MAGENTA):  # a variant's surface is painted at each export, and so is today's
            assert np.array_equal((new.image(index) == paint).all(2), (old.image(index) == paint).all(2))


@pytest.mark.parametrize(
    ("fixture", "ids", "model_count", "painted_variant"),
    [
        ("project_1", "held irons coat borrower jacket shackles box cross greet", 19, "cloth_irons"),
        ("project_2", "irons costume stocks post", 7, "irons_gold"),
    ],
)
def test_a_project_exports_the_same_shapes_and_paint_and_nothing_is_out_of_date(
    fixture, ids, model_count, painted_variant
):
    found = opened(unpacked(fixture))
    assert list(found) == ids.split()
    assert {asset.settings.format_version for asset in found.values()} == {2}
    assert [message for asset in found.values() for message in stale(asset)] == []
    ops.export(everything=True)
    assert not Path("out/.tiedup/backups").exists(), "the ledger still tells our files from others"
    models = sorted(Path("before/out").rglob("*.glb"))
    assert len(models) == model_count
    for old in models:
        if "templates" not in old.parts:
            new = Glb(old.relative_to("before").read_bytes())
            assert_same_model(new, Glb(old.read_bytes()), "gold" in old.stem or "cloth" in old.stem)
    for old in Path("before/out").glob("*/kept/tiedup_*/*.json"):
        assert json.loads(old.relative_to("before").read_bytes()) == json.loads(old.read_bytes())
    variant = Glb(Path(f"out/assets/kept/models/gltf/{painted_variant}.glb").read_bytes())
    assert (parts.texels_shown(variant) == GREEN).all(1).any()


def test_format_2_keeps_every_kind_of_part_editable():
    found = opened(unpacked("project_2"))
    saved = [obj for asset in found.values() for obj in parts_of(asset)]
    kinds = {"BAND", "SHELL", "LINK", "HARDWARE", "STRAP", "BLOCK", "TAIL", "WINGS", "HOLD"}
    assert {obj.tiedup.part.kind for obj in saved} == kinds and not any(map(is_edited, saved))
    ops.activate_asset(index=0)
    belt = bpy.data.objects["Belt"]
    belt.tiedup.part.width = 3
    assert np.ptp(snapshots.points_of(belt)[:, 2]) == pytest.approx(3)
    assert 0.02 < (np.reshape(parts.image_of(belt).pixels, (-1, 4)) == (0, 1, 0, 1)).all(1).mean() < 0.5
    (release,) = read_releases(read_project(Path("tiedup.toml").resolve()))
    assert (release.version, len(release.assets)) == ("2.0.0", 5)


def test_its_parts_copies_and_sources_are_as_they_were_and_go_on_working(project):
    found = opened(project)
    assert [obj.name for asset in found.values() for obj in parts_of(asset) if is_edited(obj)] == ["Boots"]
    with resting_pieces(found["coat"], found["coat"].meshes) as pieces:
        assert [obj.name for obj in SlimCopies(found["coat"], pieces).following] == ["Pad Slim"]
    for index in (1, 2):
        ops.activate_asset(index=index)
        before = [snapshots.of_object(obj) for obj in bpy.data.objects]
        ops.update_parts()
        assert [snapshots.of_object(obj) for obj in bpy.data.objects] == before
    bpy.data.objects["Tags (source)"].modifiers["Array"].count = 3
    ops.update_parts()
    assert len(bpy.data.objects["Tags"].data.vertices) == 24

    ops.activate_asset(index=1)
    belt = bpy.data.objects["Belt"]
    belt.tiedup.part.width = 3
    assert np.ptp(snapshots.points_of(belt)[:, 2]) == pytest.approx(3)
    green = (np.reshape(parts.image_of(belt).pixels, (-1, 4)) == (0, 1, 0, 1)).all(1)
    assert 0.02 < green.mean() < 0.5
    assert [message for asset in opened(scenes.save("again.blend")).values() for message in stale(asset)] == []


@pytest.mark.parametrize("link", [False, True])
def test_an_asset_that_is_appended_or_linked_is_brought_up_to_date(project, link):
    with bpy.data.libraries.load(project, link=link) as (_, here):
        here.collections = ["Irons"]
    bpy.context.scene.collection.children.link(here.collections[0])
    pack = scenes.export("brought")
    assert stale(assets()["irons"]) == []
    for name in ("irons", "irons_slim", "cloth_irons"):
        old = Glb(Path(f"before/out/assets/kept/models/gltf/{name}.glb").read_bytes())
        assert_same_model(pack.glb(name), old, name.startswith("cloth"))


def test_its_settings_releases_and_poses_are_read(project):
    shared = read_project(Path("tiedup.toml").resolve())
    (release,) = read_releases(shared)
    assert (shared.namespace, release.version, len(release.assets)) == ("kept", "1.0.0", 13)
    own_poses.path().parent.mkdir(parents=True, exist_ok=True)
    shutil.copy("poses.json", own_poses.path())
    _, rig = parts.new_item()
    ops.apply_pose(own_pose="Kept Pose")
    own_poses.path().unlink()
    assert parts.tip(rig, "leftLowerArm")[1] > 3


@pytest.mark.parametrize("way", ["attach", "update_parts"])
def test_a_source_that_was_known_by_its_name_alone_is_found(way):
    (asset,) = opened(shutil.copy(FIXTURES / "source_1.blend", Path.cwd())).values()
    rope, source = bpy.data.objects["Rope"], bpy.data.objects["Rope (source)"]
    assert stale(asset) == []
    rope.name = "Belt"
    parts.select(rope)
    ops.edit_source()
    source.location.z += 2 / 16
    getattr(ops, way)()
    assert len(rope.vertex_groups) > 1, "it is still flexible"
    assert (bpy.context.object, snapshots.points_of(rope)[:, 2].mean()) == (rope, pytest.approx(16, abs=0.01))


def test_a_part_that_was_out_of_date_still_says_why_and_can_be_updated(project):
    with bpy.data.libraries.load(project) as (_, here):
        here.collections = ["Irons"]
    (irons,) = here.collections
    chain = next(obj for obj in irons.all_objects if obj.tiedup.part.kind == "LINK")
    built = json.loads(chain.tiedup.part["built"])
    for move in built["pose"].values():
        move[0][3] += 1
    chain.tiedup.part["built"] = json.dumps(built)
    bpy.context.scene.collection.children.link(irons)
    ops.activate_asset(index=bpy.data.collections.find(irons.name))
    assert stale(assets()["irons"]) == [f"{chain.name} is out of date: Idle has changed since it was built."]
    ops.update_parts()
    assert stale(assets()["irons"]) == []
