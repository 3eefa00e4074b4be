"""Whether a mesh is made of closed shapes that face outward."""

from collections import Counter

import numpy as np

from tiedup_blender.rigging.unwrap import mesh_islands


def assert_solid(points, triangles):
    """Only a plate, such as a link of a chain, may have open ends: slits that are too narrow to see. In pixels."""
    pieces = mesh_islands(len(points), triangles)
    edges = Counter(map(tuple, triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).tolist()))
    assert set(edges.values()) == {1}
    unmatched = [(a, b) for a, b in edges if (b, a) not in edges]
    for piece in {pieces[a] for a, _ in unmatched}:
        lengths = sorted(np.linalg.norm(points[a] - points[b]) for a, b in unmatched if pieces[a] == piece)
        assert len(lengths) == 8 and lengths[3] < 0.3
    middles = np.array([points[pieces == piece].mean(0) for piece in range(pieces.max() + 1)])
    volumes = np.linalg.det((points - middles[pieces])[triangles])
    assert np.bincount(pieces[triangles[:, 0]], volumes).min() > 0
