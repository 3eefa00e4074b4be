"""The fit rules on right and wrong items, which are built in pixels."""

from dataclasses import replace

import numpy as np
import pytest

from support import assets
from support.assets import ARMS, LEGS
from tiedup_blender.model import fixes
from tiedup_blender.model.game.generations import BIPED_GENERATION
from tiedup_blender.model.game.standards import BIPED
from tiedup_blender.model.mesh import Mesh, Piece, flat_normals, join
from tiedup_blender.model.rig import Clip
from tiedup_blender.model.transforms import compose, euler
from tiedup_blender.playback.fit.body_zones import worn_meshes
from tiedup_blender.playback.fit.push_out import push_out
from tiedup_blender.playback.fit.situations import wearings
from tiedup_blender.rigging.retarget import retargeted
from tiedup_blender.validation.catalogue import validate

FOREARM, SHIN = "rightLowerArm", "rightLowerLeg"


def box(centre, size, bone="torso", name=None):
    return assets.box(centre, bone, size, name=name)


def lofted(loops, bone, closed=False):
    """Quads between loops (loops, points, 3), which run anticlockwise and upward on the outside."""
    grid = np.arange(np.prod(np.shape(loops)[:2])).reshape(np.shape(loops)[:2])
    grid = np.vstack([grid, grid[:1]]) if closed else grid
    after = np.roll(grid, -1, 1)
    quads = np.stack([grid[:-1], after[:-1], after[1:], grid[1:]], -1).reshape(-1, 4)
    positions, triangles = np.reshape(loops, (-1, 3)) / 16, quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return Mesh(
        positions=positions,
        triangles=triangles,
        normals=flat_normals(positions, triangles),
        uvs=np.zeros((len(triangles), 3, 2)),
        material_indices=np.zeros(len(triangles), int),
        materials=(assets.METAL,),
        joints=np.zeros((len(positions), 1), int),
        weights=np.ones((len(positions), 1)),
        bones=(bone,),
        pieces=(Piece(bone, 0, len(positions)),),
    )


def band(centre, size, wall, bone="torso"):
    outer = (assets.CORNERS * size).reshape(2, 4, 3)
    inner = outer - np.sign(outer) * (wall, wall, 0)
    return lofted(np.concatenate([outer, inner[::-1]]) + centre, bone, closed=True)


def tube(x, radius, heights, bone, sides=16):
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    return lofted([[(x + radius * np.cos(a), radius * np.sin(a), z) for a in angles] for z in heights], bone)


def blended(mesh, other, share):
    """`share` is a function of the positions in pixels."""
    weights = np.clip(share(*(16 * mesh.positions.T)), 0, 1).astype(float)
    joints = np.tile([0, 1], (len(weights), 1))
    return replace(mesh, bones=(*mesh.bones, other), joints=joints, weights=np.column_stack([1 - weights, weights]))


def split(mesh):
    """As a GLB with flat shading has it: no vertex is shared."""
    corners = mesh.triangles.ravel()
    own = {name: getattr(mesh, name)[corners] for name in ("positions", "joints", "weights")}
    return replace(
        mesh, **own, triangles=np.arange(len(corners)).reshape(-1, 3), pieces=(Piece("Item", 0, len(corners)),)
    )


def pose(name="Idle", **degrees):
    """Angles about each bone's own axes: one triple, or one for each frame."""
    turns = {bone: np.radians(angles).reshape(-1, 3) for bone, angles in degrees.items()}
    frames = max(map(len, turns.values()), default=1)
    tracks = {bone: compose(rotation=euler(np.broadcast_to(turn, (frames, 3)))) for bone, turn in turns.items()}
    return Clip(name, np.arange(frames) / 20, tracks, source=name)


def lowered(clip, pixels):
    drop = compose(np.outer(np.broadcast_to(pixels, len(clip.times)), (0, -1 / 16, 0)))
    return replace(clip, tracks={**clip.tracks, "body": drop})


def wearing(*meshes, regions=("NECK",), clips=None, **changes):
    return assets.item(
        {"regions": list(regions)}, mesh=join(meshes), rig=assets.player(*(clips or [pose()])), **changes
    )


def with_bent_elbow(*meshes):
    return wearing(*meshes, regions=["ARMS"], clips=[pose(rightUpperArm=(30, 0, 0), rightLowerArm=(95, 0, 0))])


def fit(asset):
    return [found for found in validate(asset) if found.rule.startswith("fit.")]


def rules(asset):
    return [found.rule for found in fit(asset)]


def bar(y=2.8, z=2, bones=("leftLowerLeg", SHIN)):
    return blended(box((0, y, z), (5, 0.6, 0.6), bones[0], "Bar"), bones[1], lambda x, y, z: x > 0)


def smooth_sleeve(off):
    square = assets.CORNERS[:4] * (4 + 2 * off, 4 + 2 * off, 0)
    sleeve = lofted([np.add(square, (6, 0, z)) for z in np.linspace(13, 23, 21)], FOREARM)
    return blended(sleeve, "rightUpperArm", lambda x, y, z: (z - 15) / 6)


STILL_LEGS = dict.fromkeys(LEGS, (0, 0, 0))
BELT = box((0, 0, 14), (9.2, 5.2, 2))
RIGHT = {
    "a belt": wearing(BELT),
    "a belt just clear of the jacket": wearing(box((0, 0, 14), (8.6, 4.6, 2))),
    "a thin solid anklet": wearing(box((1.9, 0, 3), (4.6, 4.6, 0.1), SHIN)),
    "a belt whose end is level with the hands": wearing(box((0, 0, 13), (9.6, 5.6, 2))),
    "a hollow belt whose inside is on the skin": wearing(band((0, 0, 14), (9, 5, 2), 0.5)),
    "a hollow belt whose inside is on the jacket": wearing(band((0, 0, 14), (9.5, 5.5, 2), 0.5)),
    "a strap whose side piece is within the arm": wearing(
        box((0, 2.3, 18), (9, 0.6, 1)), box((4.3, 0, 18), (0.6, 3.8, 1))
    ),
    "a stud on the inside of a wrist": wearing(
        box((6, 0, 14), (5, 5, 2), FOREARM), box((3, 0, 14), (1, 1, 1), FOREARM)
    ),
    "a rivet sunk in a strap": wearing(BELT, box((1, 1.7, 14), (0.5, 0.5, 0.5))),
    "rivets on the skin under a strap": wearing(BELT, *(box((x, 2, 14), (1, 0.4, 1)) for x in (-2, 0, 2))),
    "a lining under a jacket": wearing(box((0, 0, 18), (9, 5, 11)), box((0, 0, 18), (8.2, 4.2, 10))),
    "a jacket half a pixel out all round": wearing(box((0, 0, 18), (9, 5, 13))),
    "a collar that ends at the neck": wearing(box((0, 0, 23), (7, 5.2, 2))),
    "a cuff centred on the reference leg": wearing(box((2, 0, 3), (4.6, 4.6, 2), SHIN)),
    "a round cuff": wearing(tube(6, 3.2, (13, 15), FOREARM)),
    "a spike rooted in the head": wearing(box((0, 0, 32), (1, 1, 4), "head")),
    "a pin through the trunk": wearing(box((0, 0, 18), (0.3, 5, 0.3)), BELT),
    "a tail that leaves the skin at a slant": wearing(
        box((0, 0, 0), (2, 0.3, 8)).transformed(compose((0, -3 / 16, 12 / 16), euler((-0.5, 0, 0))))
    ),
    "a smooth sleeve over an elbow": with_bent_elbow(smooth_sleeve(0.35)),
    "a sleeve of two boxes over an elbow": with_bent_elbow(
        box((6, 0, 20.2), (4.8, 4.8, 8.4), "rightUpperArm"), box((6, 0, 15.8), (4.7, 4.7, 8.4), FOREARM)
    ),
    "a bar between legs that are held in every posture": wearing(
        bar(), regions=["FEET", "WAIST"], clips=[pose(leftUpperLeg=(0, 0, 0), rightUpperLeg=(0, 0, 0))]
    ),
}
SUNK = {
    "a belt inside the trunk": wearing(box((0, 0, 14), (7, 3, 2))),
    "a hollow belt inside the trunk": wearing(band((0, 0, 14), (7.5, 3.5, 2), 0.5)),
    "a round cuff inside the arm": wearing(tube(6, 1.8, (13, 15), FOREARM)),
    "a collar round a neck that the player lacks": wearing(band((0, 0, 24.6), (5, 3.6, 1.5), 0.5)),
    "a buckle deep under its belt": wearing(BELT, box((0, 0.2, 14), (2, 1, 1.5))),
    "a badge just under the skin": wearing(BELT, box((2, 1.6, 20), (1, 0.5, 1))),
    "a sleeve inside the whole arm": with_bent_elbow(smooth_sleeve(-0.3)),
    "a link that Idle draws into the trunk": wearing(
        box((6, 0, 14), (5, 5, 2), FOREARM),
        box((0.5, 0, 12), (1, 1, 1), FOREARM),
        regions=["ARMS"],
        clips=[pose(rightUpperArm=(0, 0, 10))],
    ),
}
ON_SKIN = {
    "a belt on the skin": wearing(box((0, 0, 14), (8, 4, 2))),
    "a belt under the jacket": wearing(box((0, 0, 14), (8.2, 4.2, 2))),
    "a belt on the jacket": wearing(box((0, 0, 14), (8.5, 4.5, 2))),
    "a belt that only its front spoils": wearing(box((0, -0.3, 14), (9.2, 5, 2))),
    "a hollow belt on the jacket": wearing(band((0, 0, 14), (8.5, 4.5, 2), 0.5)),
    "a blindfold that would clear a sleeve, but not the hat": wearing(box((0, 0, 28), (8.8, 8.8, 2), "head")),
    "a mitten that ends with the hand": wearing(box((6, 0, 14), (5, 5, 4), FOREARM)),
    "a round cuff that barely shows": wearing(tube(6, 2.2, (13, 15), FOREARM)),
    "a smooth sleeve under the outer layer": with_bent_elbow(smooth_sleeve(0.1)),
    "a badge beside a belt": wearing(BELT, box((2, 2, 20), (2, 0.3, 2))),
    "a band round both legs": wearing(
        blended(box((0, 0, 3), (9, 4.4, 2), SHIN), "leftLowerLeg", lambda x, y, z: 0.5 + 0 * x),
        clips=[pose(**STILL_LEGS)],
        regions=["FEET", "WAIST"],
    ),
}


def as_others_have_it(item):
    """In a scene, in a GLB, on the biped's rig, and for the biped."""
    on_biped = retargeted(item, BIPED)
    return [item, replace(item, mesh=split(item.mesh)), on_biped, replace(on_biped, generation=BIPED_GENERATION)]


@pytest.mark.parametrize("name", RIGHT)
def test_what_is_normal_draws_nothing(name):
    assert [rules(item) for item in as_others_have_it(RIGHT[name])] == [[]] * 4


@pytest.mark.fires("fit.sunk")
@pytest.mark.parametrize("name", SUNK)
def test_a_hidden_part_is_sunk(name):
    assert [rules(item) for item in as_others_have_it(SUNK[name])] == [["fit.sunk"]] * 4


@pytest.mark.fires("fit.skin")
@pytest.mark.parametrize("name", ON_SKIN)
def test_faces_on_the_skin_are_named(name):
    assert [rules(item) for item in as_others_have_it(ON_SKIN[name])] == [["fit.skin"]] * 4


@pytest.mark.parametrize("name", [*SUNK, *ON_SKIN])
def test_one_push_clears_the_skin(name):
    item = (SUNK | ON_SKIN)[name]
    moves = push_out(worn_meshes(item)[0], sunk=name in SUNK)
    assert rules(replace(item, mesh=replace(item.mesh, positions=item.mesh.positions + moves))) == []


def test_a_push_grows_a_belt_to_a_quarter_pixel_past_the_jacket_and_moves_nothing_else():
    item = wearing(box((0, 0, 14), (7, 3, 2)), box((0, 0, 20), (9.2, 5.2, 2)))
    moved = 16 * (item.mesh.positions + push_out(worn_meshes(item)[0], sunk=True))
    assert np.allclose(moved, np.concatenate([assets.CORNERS * (9, 5, 2) + (0, 0, 14), 16 * item.mesh.positions[8:]]))


def test_a_finding_names_the_part_and_its_depth_and_selects_only_that():
    (found,) = fit(wearing(BELT, box((0, 0, 20), (7, 3, 2), name="Chest Strap")))
    assert found.message == "1 loose part of Chest Strap cannot be seen: it is 0.5 px inside the player's trunk."
    assert np.flatnonzero(found.select.chosen).tolist() == list(range(8, 16))
    assert found.fix.by_choice


def test_only_the_faces_on_the_skin_are_selected():
    item = ON_SKIN["a belt that only its front spoils"]
    (found,) = fit(item)
    assert "only 0.20 px above the skin" in found.message
    assert found.select.chosen.tolist() == (item.mesh.positions[:, 1] > 0).tolist()


@pytest.mark.parametrize(("width", "expected"), [(4, []), (3.4, ["fit.skin"])])
def test_the_slim_mesh_is_judged_on_the_slim_arm(width, expected):
    item = wearing(box((6, 0, 14), (5, 5, 2), FOREARM), slim_mesh=box((5.5, 0, 14), (width, 5, 2), FOREARM))
    assert rules(item) == expected
    assert all("the slim player's right arm" in found.message for found in fit(item))


def test_a_loose_link_is_not_judged_while_its_pose_is_in_another_file():
    item = SUNK["a link that Idle draws into the trunk"]
    assert rules(replace(item, definition=item.definition | {"animation_source": "other:poses.glb"})) == []


STRIDE = [(angle, 0, 0) for angle in (0, 20, 40, 20, 0)]
ONE_STRIDE = STILL_LEGS | {"leftUpperLeg": STRIDE}
STRETCHED = {
    "walking, in Walk at frame 2": wearing(
        bar(), regions=["FEET", "WAIST"], clips=[pose(**STILL_LEGS), pose("Walk", **ONE_STRIDE)]
    ),
    "in Struggle.2 at frame 2": wearing(
        bar(),
        regions=["FEET", "WAIST"],
        clips=[pose(**STILL_LEGS), pose("Struggle.1", **STILL_LEGS), pose("Struggle.2", **ONE_STRIDE)],
    ),
    "sprinting": wearing(bar(3, 13, ("leftLowerArm", FOREARM)).transformed(compose(scale=(2.4, 1, 1)))),
    "looking around": wearing(blended(box((0, 5, 23), (1, 0.5, 5)), "head", lambda x, y, z: z > 24)),
}


@pytest.mark.fires("fit.stretch")
@pytest.mark.parametrize("where", STRETCHED)
def test_stretch_is_found_in_the_situation_that_causes_it(where):
    (found,) = fit(STRETCHED[where])
    assert found.rule == "fit.stretch"
    assert where in found.message


@pytest.mark.parametrize("rows", [2, 300])
def test_the_stretch_reported_is_that_of_skinning_every_pose(rows):
    """With 300 rows, only some edges are measured in every pose."""
    rope = tube(0, 0.3, np.linspace(-3, 3, rows), "leftLowerLeg", 4).transformed(
        compose((0, 3 / 16, 2 / 16), euler((0, np.pi / 2, 0)))
    )
    item = wearing(blended(rope, SHIN, lambda x, y, z: x / 6 + 0.5))

    def lengths(mesh):
        return np.linalg.norm(mesh.positions[mesh.triangles] - mesh.positions[np.roll(mesh.triangles, 1, 1)], axis=2)

    poses = [
        {bone: m[i] for bone, m in worn.skinning.items()} for worn in wearings(item) for i in range(len(worn.times))
    ]
    most = max((lengths(item.mesh.skinned(skinning, normals=False)) / lengths(item.mesh)).max() for skinning in poses)
    (found,) = fit(item)
    assert f"{most:.2g} times its length" in found.message


@pytest.mark.parametrize(("degrees", "expected"), [(7, []), (10, ["fit.stretch"])])
def test_the_limit_on_stretch_is_three_tenths(degrees, expected):
    """The bar is 5 px long and 10 px under the hips, so 1.5 px more takes 8.6° of one leg."""
    spread = pose("Struggle", **(STILL_LEGS | {"rightUpperLeg": [(0, 0, 0), (0, 0, -degrees), (0, 0, 0)]}))
    assert rules(wearing(bar(), regions=["FEET", "WAIST"], clips=[pose(**STILL_LEGS), spread])) == expected


ANKLET = box((1.9, 0, 3), (5, 5, 2), SHIN)


@pytest.mark.fires("fit.floor")
def test_legs_held_straight_go_through_the_floor_when_the_player_sits_or_kneels():
    (found,) = fit(wearing(ANKLET, regions=["FEET"], clips=[pose(**STILL_LEGS)]))
    assert (found.rule, found.fix) == ("fit.floor", fixes.AddPostures())
    assert all(word in found.message for word in ("sitting", "kneeling", "legs are 6."))
    assert {"leftLowerLeg", SHIN} <= set(found.select.names)


def test_a_clip_that_lowers_the_body_is_named_at_its_lowest_frame():
    dip = lowered(pose("FullStruggle", rightUpperArm=STRIDE), [0, 0.5, 1, 3, 0])
    dip = replace(dip, tracks={**dip.tracks, **pose(**dict.fromkeys(LEGS, np.zeros((5, 3)))).tracks})
    (found,) = fit(wearing(BELT, regions=["ARMS"], clips=[pose(**dict.fromkeys(ARMS, (0, 0, 0))), dip]))
    assert (found.moment.clip, found.moment.frame) == ("FullStruggle", 3)
    assert np.allclose(found.fix.pixels, [(0, 0.5, 1, 3, 0)], atol=0.2)


@pytest.mark.parametrize(("pixels", "expected"), [(0.9, []), (1.2, ["fit.floor"])])
def test_a_context_and_a_seat_may_be_a_pixel_under_the_floor(pixels, expected):
    rig = assets.player(lowered(pose(**STILL_LEGS), pixels))
    chair = assets.furniture()
    seat = replace(chair.seats[0], clips=rig.clips)
    assert rules(assets.context(rig=rig)) == rules(replace(chair, seats=(seat,))) == expected
    assert rules(replace(chair, seats=(replace(seat, placement=compose((0, 0, 1 / 16))),))) == []


def test_furniture_that_may_hang_on_a_wall_has_no_floor():
    swing = assets.furniture(definition={"placement": {"floor_only": False}})
    assert rules(replace(swing, seats=(replace(swing.seats[0], placement=compose((0, 0, -1))),))) == []


BROKEN = {
    "a position that is no number": lambda mesh: replace(mesh, positions=np.where(mesh.positions > 0.2, np.nan, 0)),
    "a stray vertex that is no number": lambda mesh: replace(
        mesh,
        positions=np.vstack([mesh.positions, [np.nan, np.inf, 1e38]]),
        joints=np.vstack([mesh.joints, [0, 1]]),
        weights=np.vstack([mesh.weights, [np.nan, np.inf]]),
    ),
    "faces with no area": lambda mesh: replace(mesh, positions=mesh.positions * (1, 0, 0) + (0, 0, 0.8)),
    "no weights": lambda mesh: replace(mesh, weights=mesh.weights * 0),
    "bones that the rig lacks": lambda mesh: replace(mesh, bones=("tail", "wing")),
    "no faces": lambda mesh: Mesh(),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_mesh_gives_no_broken_finding(name):
    assert not [found for found in fit(wearing(BROKEN[name](bar()))) if "nan" in found.message]
