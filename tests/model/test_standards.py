import pytest

from tiedup_blender.model.game.standards import BIPED, CLASSIC, is_player


def both_sides(form, *words):
    return [form.format(Side=side, S=side[0], word=word) for side in ("Left", "Right") for word in words]


PLAIN = ["Hips", "Spine", "Spine1", "Spine2", "Neck", "Head"]
PLAIN += both_sides("{Side}{word}", "Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot")
RIGIFY = ["root", "torso", "chest", "head", "hips", "neck", "spine"]
RIGIFY += both_sides("{word}.{S}", "shoulder", "upper_arm", "forearm", "hand", "thigh", "shin", "foot")


@pytest.mark.parametrize("names", [PLAIN, [f"mixamorig:{name}" for name in PLAIN], RIGIFY])
def test_another_humanoid_is_not_the_player(names):
    assert not is_player(names)


@pytest.mark.parametrize("standard", [CLASSIC, BIPED], ids=["classic", "biped"])
def test_the_player_is_known_when_misspelt_incomplete_or_among_control_bones(standard):
    names = list(standard.skeleton.names)
    assert is_player(name.upper() for name in names)
    assert is_player(names[:7])
    assert is_player([*names, *(f"control {number}" for number in range(100))])
