"""Rules that compare the export with what Blender shows."""

from ..framework import NOTE, WARNING, Cost, rule
from .meshes import BROKEN_MESH
from .rigs import BROKEN_RIG

rule(
    "mesh.not-as-shown",
    WARNING,
    "In some clip the export is over 0.25 px from what Blender shows",
    buttons="SF",
    unless=(*BROKEN_RIG, *BROKEN_MESH),
    cost=Cost.HEAVY,
)
rule(
    "mesh.left-out", WARNING, "Visible geometry on or at the rig is not exported", buttons="SF", unless=("rig.missing",)
)
rule("mesh.excluded", WARNING, "A mesh is exported although its own collection is unticked", buttons="SF")
rule(
    "fit.stale",
    (WARNING, NOTE),
    "An attached mesh, an edited slim mesh or a part is older than its source; a note if only Idle has changed",
    buttons="Sf",
    unless=("rig.missing",),
    cost=Cost.HEAVY,
)
