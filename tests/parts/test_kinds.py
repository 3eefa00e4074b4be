"""The shapes of ready-made parts, and the motion that is generated for them."""

from dataclasses import replace

import numpy as np
import pytest

from support.solids import assert_solid
from tiedup_blender.exporting.targets.classic import Classic
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.model.game.regions import limbs_of
from tiedup_blender.model.game.standards import CLASSIC
from tiedup_blender.model.mesh import join
from tiedup_blender.model.transforms import IDENTITY
from tiedup_blender.parts.anchors import Host, Side
from tiedup_blender.parts.building import Made
from tiedup_blender.parts.figure import Figure
from tiedup_blender.parts.kinds.block import Carrier
from tiedup_blender.parts.kinds.shell import Hole
from tiedup_blender.parts.support import Support
from tiedup_blender.parts.table import PART_KINDS
from tiedup_blender.rigging.body import BOXES, box_distances
from tiedup_blender.rigging.slim import slim_mesh
from tiedup_blender.rigging.unwrap import mesh_islands
from tiedup_blender.surfaces.table import Surface
from tiedup_blender.templates.motion.gaits import gait
from tiedup_blender.templates.motion.keys import held, player
from tiedup_blender.templates.motion.poses import POSES, behind
from tiedup_blender.templates.motion.postures import postures
from tiedup_blender.templates.motion.struggles import struggle
from tiedup_blender.templates.motion.ties import Ties
from tiedup_blender.templates.starters.items import blank
from tiedup_blender.validation.catalogue import validate

ARMS, LEGS = limbs_of(["ARMS"]), limbs_of(["LEGS"])
STANDING = dict.fromkeys(CLASSIC.bones(LEGS), IDENTITY)
BANDS, LINKS, HARDWARE = (list(PART_KINDS[kind].forms().__members__) for kind in ("BAND", "LINK", "HARDWARE"))
COVERINGS = [
    (kind, form.name) for kind in ("BAND", "SHELL") for form in PART_KINDS[kind].forms() if form.name != "BODY"
]
MADE = {}


def pose_of(name):
    return POSES[name].changes if name else STANDING


def part(kind, form, pose=None, hosts=(), surface="", **settings):
    """Its painted mesh. The hosts are such meshes too."""
    settings |= {"surface": Surface[surface]} if surface else {}
    settings |= {"side": Side[settings["side"]]} if "side" in settings else {}
    design = PART_KINDS[kind].usual(PART_KINDS[kind].forms()[form], **settings)
    on = [Host("Host", MADE[host].anchors, MADE[host].built.is_posed) for host in hosts]
    made = Made.of(design, Support(Figure(pose or {})), on)
    MADE[mesh := made.painted()] = made
    return mesh


def in_pixels(mesh, pose):
    return mesh.skinned(CLASSIC.skeleton.skinning(pose), normals=False).positions * 16


def frames_of(clip, idle):
    return [{**idle, **clip.at(time)} for time in clip.times]


def depth_in_body(points, pose):
    skinning = CLASSIC.skeleton.skinning(pose)
    at_rest = {bone: np.c_[points / 16, np.ones(len(points))] @ np.linalg.inv(skinning[bone]).T for bone in BOXES}
    return -16 * min(box_distances(own[:, :3], [bone]).min() for bone, own in at_rest.items())


def assert_closed_and_outward(mesh, pose):
    assert_solid(in_pixels(mesh, pose), mesh.triangles)
    assert mesh.weights.sum(1) == pytest.approx(1)


@pytest.mark.parametrize(("kind", "form"), COVERINGS)
def test_a_covering_with_any_hardware_is_sound_small_and_clear_of_the_skin(kind, form):
    host, rig = part(kind, form), player(held({}))
    assert len(host.triangles) <= (88 if form == "FINGERS" else 64)
    meshes = [
        part(kind, form, surface="ROPE"),
        *(join([host, part("HARDWARE", each, hosts=[host])]) for each in HARDWARE[:4]),
    ]
    for mesh in meshes:
        assert_closed_and_outward(mesh, {})
        definition = blank().definition | {"regions": list(MADE[host].built.regions)}
        item = replace(blank(), mesh=mesh, slim_mesh=slim_mesh(mesh, rig), definition=definition)
        assert {found.rule for found in validate(Classic().define(item))} <= {"fit.floor"}  # it has no postures yet


OTHER_VALUES = {"together": True, "shift": 0.4, "width": 2, "thickness": 1, "coils": 5, "link_size": 4, "slack": 6}
OTHER_VALUES |= {
    "extend": 1,
    "along": 1,
    "mirror": True,
    "length": 6,
    "droop": 10,
    "curl": 10,
    "fold": 60,
    "spacing": 8,
}
OTHER_VALUES |= {"centre": (2, 5, 20), "size": (3, 3, 3), "rotation": (0, 20, 0), "follows": Carrier.head}
OTHER_VALUES |= {"holes": frozenset({Hole.MOUTH}), "side": "BACK", "gathered": True, "scale": 0.5}


@pytest.mark.parametrize(
    ("kind", "form", "host", "settings"),
    [
        *(("BAND", "WRISTS", "", {"surface": surface}) for surface in ("IRON", "ROPE")),
        *(("SHELL", form, "", {}) for form in ("HANDS", "HEAD", "BODY")),
        *(("LINK", form, host, {}) for form in LINKS for host in ("ANKLES", "WAIST")),
        ("HARDWARE", "RING", "WAIST", {"along": 2}),
        ("HARDWARE", "STUDS", "WAIST", {}),
        *(("STRAP", form, "", {}) for form in ("SHOULDERS", "CROSS_BACK", "CROWN", "CHIN", "BROW")),
        ("BLOCK", "BARS", "", {"centre": (3, 4, 18)}),
        ("TAIL", "BUSHY", "", {}),
        ("WINGS", "RIBBED", "", {}),
    ],
)
def test_each_setting_that_the_panel_shows_changes_the_part(kind, form, host, settings):
    pose = pose_of("wrists_in_front") | pose_of("" if form == "BODY" else "ankles_apart")
    hosts = [part("BAND", host)] if host else []
    usual = part(kind, form, pose, hosts, **settings)
    assert_closed_and_outward(usual, pose)

    def looks(mesh):
        return mesh.positions.tolist(), mesh.bones, mesh.materials[0].texture.pixels.tolist()

    for name in MADE[usual].part.settings_in_use(1 + (host == "ANKLES")):
        assert looks(part(kind, form, pose, hosts, **settings | {name: OTHER_VALUES[name]})) != looks(usual), name


def test_kinds_that_share_a_setting_declare_it_alike():
    first = {}
    for kind in PART_KINDS.values():
        for name, declared in kind.declared().items():
            assert name == "form" or first.setdefault(name, declared) == declared


@pytest.mark.parametrize("form", BANDS)
def test_a_band_stays_on_its_limb_however_far_it_is_shifted(form):
    for shift in (-12, 12):
        mesh = part("BAND", form, shift=shift)
        assert box_distances(mesh.positions, mesh.bones).min(1).max() * 16 < 2.5


PAIRS = [("", "ANKLES"), ("ankles_apart", "ANKLES"), ("", "WRISTS"), ("wrists_behind", "WRISTS")]
PAIRS += [("wrists_in_front", "WRISTS"), ("arms_spread", "WRISTS"), ("hands_behind_head", "WRISTS")]


@pytest.mark.parametrize("form", LINKS)
@pytest.mark.parametrize(("pose", "place"), PAIRS)
def test_a_link_hangs_clear_of_the_body_and_the_floor(pose, place, form):
    idle = pose_of(pose)
    link = part("LINK", form, idle, [part("BAND", place)])
    assert_closed_and_outward(link, idle)
    points = in_pixels(link, idle)
    assert depth_in_body(points, idle) < 0.15
    assert points[:, 2].min() > -0.3
    assert points[:, 0].mean() == pytest.approx(0, abs=0.05)


def test_slack_makes_a_chain_hang_lower():
    idle, cuffs = pose_of("arms_spread"), part("BAND", "WRISTS")
    lowest = [in_pixels(part("LINK", "CHAIN", idle, [cuffs], slack=slack), idle)[:, 2].min() for slack in (0, 3, 9)]
    assert lowest[0] - 1.5 > lowest[1] > lowest[2] + 3


def test_each_link_of_a_chain_has_one_blend_of_weights():
    chain = part("LINK", "CHAIN", STANDING, [part("BAND", "ANKLES")])
    right, pieces = chain.weights_on(["rightLowerLeg"]).sum(1), mesh_islands(len(chain.positions), chain.triangles)
    assert [np.unique(right[pieces == piece]).tolist() for piece in np.unique(pieces)] == [
        [pytest.approx(share)] for share in (0.9, 0.7, 0.5, 0.3, 0.1, 1, 0)
    ]


def eye_distances(link, clips, idle):
    """Between the middles of its two eyes, in Idle and then in each frame."""
    poses = [idle, *(pose for clip in clips for pose in frames_of(clip, idle))]
    eyes = np.array([in_pixels(link, pose)[-16:].reshape(2, 8, 3).mean(1) for pose in poses])
    return np.linalg.norm(eyes[:, 0] - eyes[:, 1], axis=1)


@pytest.mark.parametrize("pose", ["", "ankles_apart"])
@pytest.mark.parametrize(("form", "slack", "least"), [("CHAIN", 0, -3), ("CHAIN", 3, -3), ("BAR", 0, -0.45)])
def test_generated_motion_keeps_the_ankles_within_a_chains_length_and_at_a_bars(pose, form, slack, least):
    idle, cuffs = pose_of(pose), part("BAND", "ANKLES")
    link = part("LINK", form, idle, [cuffs], slack=slack)
    ties = Ties(join([cuffs, link]), idle)
    clips = [gait(style, idle, ties) for style in ("walk", "shuffle", "waddle", "hop")]
    clips += [struggle(idle, LEGS, 3, ties=ties), *postures(ties, LEGS)]
    first, *others = eye_distances(link, clips, idle)
    assert first + least < min(others) and max(others) < first + slack + 0.45
    assert eye_distances(link, [gait("walk", idle)], idle).max() > first + slack + 0.45, "a free walk would break it"


def test_a_longer_chain_allows_longer_steps():
    def stride(slack):
        cuffs = part("BAND", "ANKLES")
        ties = Ties(join([cuffs, part("LINK", "CHAIN", STANDING, [cuffs], slack=slack)]), STANDING)
        return max(np.ptp(in_pixels(cuffs, pose)[:, 1]) for pose in frames_of(gait("walk", STANDING, ties), STANDING))

    assert stride(8) > stride(0) + 0.5


@pytest.mark.parametrize(
    ("pose", "kind", "form"),
    [
        ("ankles_together", "BAND", "THIGHS"),
        ("", "BAND", "UPPER_ARMS"),
        ("", "BAND", "WRISTS"),
        ("wrists_behind", "BAND", "WRISTS"),
        ("arms_crossed", "BAND", "WRISTS"),
        ("wrists_in_front", "SHELL", "HANDS"),
        ("", "SHELL", "FEET"),
    ],
)
def test_one_piece_goes_round_both_limbs(pose, kind, form):
    idle = pose_of(pose)
    both, each = part(kind, form, idle, together=True), part(kind, form)
    assert_closed_and_outward(both, idle)
    assert mesh_islands(len(both.positions), both.triangles).max() == 0
    points, middles = in_pixels(both, idle), in_pixels(each, idle).reshape(2, -1, 3).mean(1)
    assert (points.min(0) - 1 < middles).all() and (middles < points.max(0) + 1).all()


def test_a_shell_round_arms_in_a_v_joins_the_hands_and_leaves_the_elbows_apart():
    idle = behind(30, 26)
    shell = part("SHELL", "ARMS", idle, together=True, extend=1)
    assert_closed_and_outward(shell, idle)
    x, _, z = in_pixels(shell, idle)[shell.triangles].transpose(2, 0, 1)
    is_across = (x.min(1) < -1) & (x.max(1) > 1)
    assert is_across.any() and z[is_across].max() < 19


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: part("BAND", "WRISTS", pose_of("arms_spread"), together=True), "25 px apart"),
        (lambda: part("SHELL", "BODY", pose_of("arms_spread")), "Pose them close"),
        (lambda: part("BLOCK", "BOX", size=(2, 0, 2)), "has no size"),
        (lambda: part("BLOCK", "BOX", centre=(0, 60, 20)), "from the body"),
        (lambda: part("LINK", "BAR", hosts=[part("BAND", "WRISTS")], side="OUTSIDE"), "in the way"),
    ],
)
def test_what_cannot_be_built_gets_a_reason(make, reason):
    with pytest.raises(TiedUpError, match=reason):
        make()
