"""Ready-made parts, from their designs. All are made on the classic skeleton, and measured in pixels."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import assert_never

from ...model.designs import Design
from ...model.mesh import Mesh
from ...model.transforms import Array
from ..paints import of_surface
from ..solids import Solid, built, carried_to_rest
from ..surfaces import DENSITY
from .bands import band_solids
from .body import RESTING, PosedBody
from .hardware import hardware_solids
from .links import link_solids
from .mounts import holds_of, spans_limbs
from .shells import shell_solids


def part_mesh(
    name: str, design: Design, idle: Mapping[str, Array], hosts: Sequence[Mesh] = (), channel: str = ""
) -> Mesh:
    """The part at rest, weighted and textured; grey for a tint `channel`. Raises TiedUpError if it cannot be made."""
    body = PosedBody(idle) if depends_on_pose(design, hosts) else RESTING
    mesh = built({name: _solids(design, body, hosts, channel)}, DENSITY)
    mesh = mesh if body is RESTING else carried_to_rest(mesh, body.skinning)
    return replace(mesh, pieces=(replace(mesh.pieces[0], design=design),))


def depends_on_pose(design: Design, hosts: Sequence[Mesh]) -> bool:
    """Whether it runs from one limb to another, and so has its true shape in Idle alone."""
    return design.kind == "LINK" or design.together or any(map(spans_limbs, hosts))


def _solids(design: Design, body: PosedBody, hosts: Sequence[Mesh], channel: str) -> list[Solid]:
    paint = of_surface(design.surface, channel)
    match design.kind:
        case "BAND":
            return band_solids(design, paint, body)
        case "SHELL":
            return shell_solids(design, paint, body)
        case "LINK":
            return link_solids(design, paint, body, [holds_of(host, body) for host in hosts])
        case "HARDWARE":
            return hardware_solids(design, paint, holds_of(hosts[0], body))
        case _:
            assert_never(design.kind)
