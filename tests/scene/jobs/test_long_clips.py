"""Imported clips that last very long."""

import numpy as np
import pytest

from support.bedrock import save
from support.imports import bring_in, inventory
from support.models import Gltf
from tiedup_blender.scene.write.keys import _corners


@pytest.mark.usefixtures("scene")
@pytest.mark.parametrize(("nodes", "seconds", "unit"), [(1, 1e30, "sampled frames"), (20, 4000, "keyed bone poses")])
def test_two_keys_far_apart_count_as_all_the_frames_between(tmp_path, nodes, seconds, unit):
    file = Gltf()
    file.animate(0, "translation", [(0, 0, 0), (1, 0, 0)])
    (animation,), file.doc["nodes"] = file.doc["animations"], [file.node] * nodes
    animation["samplers"][0]["input"] = file.rows([0, seconds])
    animation["channels"] = [{"sampler": 0, "target": {"node": n, "path": "translation"}} for n in range(nodes)]
    before = inventory()
    with pytest.raises(RuntimeError, match=rf"the limit is [\d,]+ {unit}"):
        bring_in(save(tmp_path / "m.gltf", file.doc))
    assert inventory() == before


def test_thinned_keys_follow_a_long_track_and_a_straight_one_keeps_two():
    frames = np.arange(3000)
    values = np.column_stack([np.abs(frames % 100 - 50), np.sin(frames / 400)])
    kept = _corners(values, is_quaternion=False)
    assert len(kept) < 600
    assert max(np.abs(np.interp(frames, kept, column[kept]) - column).max() for column in values.T) <= 5e-5
    assert _corners(frames[:, None] / 7, is_quaternion=False).tolist() == [0, 2999]
