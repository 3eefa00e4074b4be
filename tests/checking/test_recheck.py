"""An export reports all that `check` would say of its result, and reads no more than it must."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from support import assets
from support.folders import contents, put
from support.sources import ids, source
from tiedup_blender.checking.check import check_path
from tiedup_blender.checking.recheck import write_checked
from tiedup_blender.exporting.build import asset_key, build
from tiedup_blender.exporting.extras import build_extras
from tiedup_blender.exporting.targets import target_for
from tiedup_blender.formats import png
from tiedup_blender.importing.packs import pack_index
from tiedup_blender.pack.update import planned_files
from tiedup_blender.pack.update.source import EXTRAS_KEY
from tiedup_blender.validation.catalogue import RULES

PACK = Path("pack")
PICTURE = png.encode(np.full((16, 16, 4), 255, np.uint8))
SKIN = "assets/test/textures/item/skin.png"
RECIPE = {"type": "tiedup:bondage_item_crafting", "pattern": ["A"], "key": {"A": {"item": "minecraft:string"}}}
STILL = assets.player(assets.clip("Idle", assets.ARMS))
BINDING = {"living_motions": {"WALK": {"animation": "test:b/idle", "mode": "OVERLAY", "joints": ["Arm_L"]}}}
FIELDS = {
    "plain": {},
    "texture": {"texture": "test:textures/item/skin.png"},
    "slim model of b": {"slim_model": "test:models/gltf/b.glb"},
    "clips of b": {"animation_source": "test:models/gltf/b.glb"},
    "one clip of b": {"animations": BINDING},
    "unstitched icon": {"icon": "test:icons/mine"},
    "unknown field": {"colour": 1},
}
CHANGES = {
    "borrowed icon": {"definition": assets.item({"icon": "test:item/b_icon"}).definition, "borrows_icon": True},
    "unknown language": {"translations": {"jp_jp": "X"}},
    "no idle": {"rig": assets.player(assets.clip("Struggle", assets.ARMS, 2))},
    "wrong limbs": {"rig": assets.player(assets.clip("Idle", assets.LEGS))},
}
VARIANTS = [*FIELDS, *CHANGES, "furniture", "context"]
LOOSE = {
    SKIN: [PICTURE, b"no picture"],
    "assets/test/models/gltf/unused.glb": [b"glTF"],
    "assets/test/textures/item/a_icon.png.mcmeta": [{"animation": {}}, b"{"],
    "assets/test/animmodels/animations/a/walk.json": [b"{}"],
    "assets/minecraft/atlases/blocks.json": [
        {"sources": [{"type": "directory", "source": "icons", "prefix": "icons/"}]}
    ],
    "assets/test/lang/en_us.json": [{"other": "Other"}],
    "assets/test/tiedup_items/by_hand.json": [assets.item({"model": "test:models/gltf/a.glb"}).definition, b"[]"],
    "data/test/recipes/made.json": [
        RECIPE | {"result": {"tiedup_item": "test:a"}},
        RECIPE | {"result": {"tiedup_item": "test:b"}, "pattern": []},
    ],
    "data/test/tiedup_itmes/a.json": [{}],
    "notes/a.doc": [b""],
}


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@cache
def made(asset_id, variant="plain", target="classic", muted=()):
    if variant == "furniture":
        asset = assets.furniture(id=asset_id)
    elif variant == "context":
        asset = assets.context()
    else:
        asset = replace(assets.item(FIELDS.get(variant), id=asset_id, rig=STILL), **CHANGES.get(variant, {}))
    built, findings = build(replace(asset, file=f"{asset_id}.blend", muted=frozenset(muted)), target_for(target))
    return built, findings, asset_key(asset.kind, "test", asset.id)


def blend(asset_id, *choices, **named):
    built, findings, key = made(asset_id, *choices, **named)
    return replace(source(f"{asset_id}.blend", *built, findings=list(findings)), keeps=[key])


def export(*sources):
    """All that is reported."""
    return [*(found for one in sources for found in one.findings), *write_checked(PACK, sources).findings]


def gists(findings):
    return {(found.rule, found.asset) for found in findings}


def change_by_hand(chance, folder):
    files = [path for path in contents(folder) if path != "pack.mcmeta"]
    if files and chance.random() < 0.4:
        path = folder / chance.choice(files)
        path.unlink() if chance.random() < 0.6 else path.write_bytes(path.read_bytes()[:9])
    else:
        name = chance.choice(list(LOOSE))
        put(folder / name, chance.choice(LOOSE[name]))


@pytest.mark.thorough
@pytest.mark.parametrize("seed", [0, 1, 12, 67])
def test_after_any_history_an_export_says_what_check_says(seed):
    chance, target = random.Random(seed), ("classic", "biped")[seed % 2]
    Path("extra").mkdir()
    earlier = gists(export(blend("b", "plain", target)))
    for step in range(10):
        if chance.random() < 0.6:
            change_by_hand(chance, chance.choice([PACK, PACK, Path("extra")]))
        sources = [blend(name, chance.choice(VARIANTS), target) for name in chance.sample("abc", chance.randint(1, 2))]
        extras, findings = build_extras(Path("extra"), PACK)
        sources.append(source("extra.blend", *filter(None, [extras]), findings=findings))
        sources[-1].keeps = [] if extras else [EXTRAS_KEY]
        written = write_checked(PACK, sources)
        reported, checked = [*(found for one in sources for found in one.findings), *written.findings], check_path(PACK)

        assert gists(checked) <= gists(reported), step
        assert max(Counter((x.rule, x.asset, x.file, x.message) for x in reported).values(), default=1) == 1, step
        went_in = {built.id for built in written.assets}
        assert not [x for x in reported if x.severity == "error" and x.asset in went_in and x.file.endswith(".blend")]
        # Nothing is made up, or remembered for too long. What was refused is not in the pack for `check` to see.
        refused = {built.id for one in sources for built in one.built} - went_in - {""}
        has_extras = not extras or all(contents(PACK).get(path) == data for path, data in extras.files.items())
        own = ("pack.backup", "pack.duplicate-id")
        said = [x for x in written.findings if x.rule not in own and x.asset not in refused]
        assert not has_extras or gists(said) <= gists(checked) | earlier, step
        earlier |= gists(x for one in sources for x in one.findings if RULES[x.rule].needs_model)


def test_an_asset_with_an_error_keeps_its_last_export_and_takes_its_dependants_along():
    export(blend("a"))
    before = contents(PACK)
    findings = export(blend("a", "borrowed icon"), blend("b", "texture"), blend("c"))
    errors = [(found.rule, found.asset, found.file) for found in findings if found.severity == "error"]
    assert errors == [("pack.reference", "b", "b.blend"), ("pack.reference", "a", "a.blend")]
    assert ids(contents(PACK)) == ["a", "c"]
    assert all(contents(PACK)[path] == before[path] for path in made("a")[0][0].files)


def test_a_finding_is_said_once_and_a_muted_one_never():
    def unknown_fields(*sources):
        return [found.asset for found in export(*sources) if found.rule == "definition.unknown-field"]

    assert unknown_fields(blend("a", "unknown field")) == ["a"]
    assert unknown_fields(blend("b")) == ["a"]
    assert unknown_fields(blend("a", "unknown field", muted=("definition.unknown-field",))) == []
    assert unknown_fields(blend("b")) == []


@pytest.mark.parametrize("target", ["classic", "biped"])
def test_nothing_validated_is_decoded_and_no_other_asset_is_read(monkeypatch, tmp_path, target):
    opened, read_file = [], planned_files.read_file
    monkeypatch.setattr(pack_index, "read_glb", lambda _: pytest.fail("a GLB was decoded"))
    monkeypatch.setattr(planned_files, "read_file", lambda path: opened.append(path) or read_file(path))
    first = export(blend("a", "wrong limbs", target), blend("b", "furniture", target))
    export(blend("c", "plain", target))
    last = export(blend("c", "unknown field", target))
    assert opened == []
    monkeypatch.undo()
    assert gists(check_path(tmp_path / PACK)) <= gists(last)
    assert "a" in {asset for _, asset in gists(first) & gists(last)}


def test_a_damaged_memory_is_not_believed():
    export(blend("a"))
    put(PACK / SKIN, b"no picture")
    assert ("pack.unreadable", "") in gists(export(blend("a")))
    memory = PACK / ".tiedup/checked"
    memory.write_bytes(memory.read_bytes().replace(b"pack.unreadable", b"pack.folder"))
    assert ("pack.unreadable", "") in gists(export(blend("a")))


def test_a_zip_s_name_is_judged_too():
    assert [found.rule for found in write_checked(Path("PACK.ZIP"), [blend("a")]).findings] == ["pack.zip"]
