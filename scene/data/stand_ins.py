"""While a variant is shown, a stand-in takes the place of each material that it changes. No file saves one."""

from bpy.types import Material

LOOK = "tiedup_look"
"""On a stand-in: a checksum of all that it was painted from. It also marks the image that was made for one."""
STANDS_FOR = "tiedup_stands_for"


def own_material(material: Material | None) -> Material | None:
    """The asset's own, if this is a stand-in."""
    return material.get(STANDS_FOR) if material and material.get(LOOK) else material
