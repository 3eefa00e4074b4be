"""Turns faces outward, and makes faint texels clear or solid."""

import numpy as np
from bpy.types import Material, Object

from ....formats import png
from ....model.game.assumptions import LEAST_ALPHA
from ....model.material import Texture
from ....rigging.facing import inward
from ...data.access import mesh_of, present
from ...data.compat import uses_nodes
from ...data.node_types import tree_of
from ...data.saved import material_settings
from ...read.materials import images, nodes
from ...read.meshes.geometry import array
from ...write.materials import colour_inputs, write_image


def flip_inward_faces(obj: Object) -> None:
    """If it takes a modifier to close the mesh, as Mirror or Screw does, all its faces are flipped."""
    data = mesh_of(obj)
    data.calc_loop_triangles()
    positions = array(data.vertices, "co", np.float32, 3) * np.abs(obj.matrix_world.to_scale()[:])
    chosen = inward(positions, array(data.loop_triangles, "vertices", np.int32, 3)) if data.polygons else np.zeros(0)
    if chosen.any():
        for index in np.unique(array(data.loop_triangles, "polygon_index", np.int32)[chosen]):
            data.polygons[int(index)].flip()
    else:
        data.flip_normals()
    data.update()


def snap_alpha(material: Material) -> None:
    """Make solid what a cut-out shader would draw, and the rest clear."""
    least, colour = LEAST_ALPHA / 255, nodes.analyse(material)
    if not uses_nodes(material):
        material.diffuse_color[3] = float(material.diffuse_color[3] >= least)
        return
    if colour.way is nodes.Way.IMAGE:
        original = colour.image
        pixels = png.pixels_of(images.read_texture(original)).copy()
        if not np.isin(pixels[..., 3], (0, 255)).all():
            pixels[..., 3] = 255 * (pixels[..., 3] >= LEAST_ALPHA)
            present(colour.image_node).image = write_image(f"{original.name} cut out", Texture(pixels))
            material_settings(material).original = material_settings(material).original or original
    tree = tree_of(material)
    for alpha in filter(None, (socket.node.inputs.get("Alpha") for socket in colour_inputs(material))):
        if not alpha.is_linked:
            alpha.default_value = float(alpha.default_value >= least)
        elif colour.way is not nodes.Way.IMAGE:  # the nodes stay, and are baked through one that decides
            step = tree.nodes.new("ShaderNodeMath")
            step.operation, step.location = "GREATER_THAN", (alpha.node.location[0] - 200, alpha.node.location[1] - 320)
            step.inputs[1].default_value = least
            tree.links.new(alpha.links[0].from_socket, step.inputs[0])
            tree.links.new(step.outputs[0], alpha)
