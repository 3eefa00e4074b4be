"""A small figure's motion as BVH text, with what it shows worked out by plain trigonometry."""

import math

import numpy as np

MIXAMO = ("mixamorig:{Side}Arm", "mixamorig:{Side}ForeArm", "mixamorig:{Side}Hand")
MIXAMO += ("mixamorig:{Side}UpLeg", "mixamorig:{Side}Leg", "mixamorig:{Side}Foot")
FRAMES, RATE = 31, 30


def stride(frame):
    """In degrees: how far the right thigh is forward. The left one does the opposite."""
    return 35 * math.sin(2 * math.pi * frame / (FRAMES - 1))


def text(names=MIXAMO, size=100, heading=0, knee=40, frames=FRAMES, squat=False):
    """A T-posed figure that faces +Z and strides along. Its arms hang down, and its knees keep one bend.

    With `squat`, its thighs swing about a forward angle of half that bend."""

    def chain(side, stems, start, step):
        bones = [stem.format(Side=side, side=side.lower(), S=side[0], s=side[0].lower()) for stem in stems]
        opening = "".join(
            f"JOINT {bone}\n{{\nOFFSET {' '.join(str(value * size) for value in offset)}\n{turning}\n"
            for bone, offset in zip(bones, (start, step, step), strict=True)
        )
        return f"{opening}End Site\n{{\nOFFSET 0 {-0.05 * size} 0\n}}\n" + "}\n" * 3

    turning = "CHANNELS 3 Zrotation Xrotation Yrotation"
    limbs = "".join(
        chain(side, names[:3], (0.2 * x, 0.5, 0), (0.3 * x, 0, 0))
        + chain(side, names[3:], (0.1 * x, 0, 0), (0, -0.45, 0))
        for side, x in (("Left", 1), ("Right", -1))
    )
    rows = []
    for frame in range(frames):
        row = [3 * size, 0.9 * size, 0.04 * size * frame, 0, 0, heading]
        for x in (1, -1):
            row += [-90 * x, 0, 0, *[0] * 6, 0, x * stride(frame) - squat * knee / 2, 0, 0, knee, 0, 0, 0, 0]
        rows.append(" ".join(f"{value:.4f}" for value in row))
    root = "ROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
    return (
        f"HIERARCHY\n{root}{limbs}}}\nMOTION\nFrames: {frames}\nFrame Time: {1 / RATE:.7f}\n" + "\n".join(rows) + "\n"
    )


def pointing(degrees):
    """A limb that is swung so far forward, on Blender's axes."""
    return np.array([0, math.sin(math.radians(degrees)), -math.cos(math.radians(degrees))])


def expected(seconds, knee=40):
    swing = stride(seconds * RATE)
    legs = {
        "rightUpperLeg": swing,
        "rightLowerLeg": swing - knee,
        "leftUpperLeg": -swing,
        "leftLowerLeg": -swing - knee,
    }
    arms = dict.fromkeys(("rightUpperArm", "rightLowerArm", "leftUpperArm", "leftLowerArm"), 0)
    return {bone: pointing(degrees) for bone, degrees in (legs | arms).items()}


def degrees_between(a, b):
    return math.degrees(math.atan2(np.linalg.norm(np.cross(a, b)), np.dot(a, b)))
