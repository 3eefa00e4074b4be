"""Rules about a build's sources, which may go missing."""

from ...model.kinds import EVERY_KIND
from ..framework import ERROR, NOTE, WARNING, rule

rule("scene.missing-library", ERROR, "Linked data is missing. The last export stays", kinds=EVERY_KIND)
rule(
    "pack.source-gone",
    (WARNING, NOTE),
    "An asset stays in the pack although its `.blend` is gone; a note if that was never saved",
    kinds=EVERY_KIND,
)
rule("pack.id-removed", WARNING, "An id of the last release is gone", kinds=EVERY_KIND, buttons="F")
