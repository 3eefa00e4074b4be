"""Rules about how an asset is kept in a `.blend`."""

from ...model.kinds import EVERY_KIND
from ..framework import NOTE, WARNING, rule

rule("scene.inferred", NOTE, "The scene was made by hand, and this is what was inferred", kinds=EVERY_KIND)
rule("scene.newer-format", WARNING, "A newer TiedUp Blender saved the asset; it is read, not edited", kinds=EVERY_KIND)
rule("scene.fixed", NOTE, "`--fix` changed this in memory for the export", kinds=EVERY_KIND)
rule("scene.newer-blender", WARNING, "A newer Blender saved the file than the one that exports it", kinds=EVERY_KIND)
