"""A copy of a material that emits its own colour or alpha, which Cycles can bake without any light."""

import bpy
from bpy.types import Image, Material

from ...data.access import present
from ...data.node_types import Node, Socket, Tree, tree_of
from ..temp_scene import TempScene
from . import nodes
from .images import float_pixels, has_unsaved_paint, set_pixels


def emission_copy(temp: TempScene, material: Material, wants_alpha: bool) -> Material:
    """The material with each shader replaced by an Emission, so that mixes of shaders still mix.

    The alpha pass glows with the alpha as red, 1 as green unless the shader is Transparent, and 1 as blue.
    """
    copy = temp.keep(material.copy())
    tree, output = tree_of(copy), present(nodes.output_of(copy))
    for other in [node for node in tree.nodes if node.type == "OUTPUT_MATERIAL" and node != output]:
        tree.nodes.remove(other)
    output.target = "ALL"
    _replace_shaders(temp, tree, wants_alpha)
    return copy


def _replace_shaders(temp: TempScene, tree: Tree, wants_alpha: bool) -> None:
    for node in [found for found in tree.nodes if found.type == "SHADERTORGB"]:
        _light_fully(tree, node)
    # A colour that is plugged in where a shader belongs acts as one.
    for link in [
        internal for internal in tree.links if internal.to_socket.type == "SHADER" != internal.from_socket.type
    ]:
        colour, target, shader = link.from_socket, link.to_socket, tree.nodes.new("ShaderNodeEmission")
        tree.links.new(shader.outputs[0], target)
        tree.links.new(colour, shader.inputs["Color"])
    for node in list(tree.nodes):
        if nodes.is_tint(node):
            node.inputs[0].default_value = 0
        elif node.type == "TEX_IMAGE" and node.image and has_unsaved_paint(node.image):
            node.image = _as_painted(temp, node.image)
        elif node.type == "GROUP" and node.node_tree:
            node.node_tree = temp.keep(node.node_tree.copy())
            _replace_shaders(temp, node.node_tree, wants_alpha)
        elif nodes.is_shader(node) and not node.mute:
            emission = tree.nodes.new("ShaderNodeEmission")
            clear = node.type in ("BSDF_TRANSPARENT", "HOLDOUT")
            emission.inputs["Color"].default_value = (0, 0, 0, 1)
            if wants_alpha:
                channels = tree.nodes.new("ShaderNodeCombineXYZ")
                for socket, value in zip(channels.inputs, (not clear, not clear, 1), strict=True):
                    socket.default_value = value
                _feed(tree, node.inputs.get("Alpha"), channels.inputs[0])
                tree.links.new(channels.outputs[0], emission.inputs["Color"])
            elif not clear:
                _feed(tree, nodes.colour_input(node), emission.inputs["Color"])
                _keep_in_use(tree, node.inputs.get("Alpha"), emission)
            for target in [link.to_socket for socket in node.outputs for link in socket.links]:
                tree.links.new(emission.outputs[0], target)


def _light_fully(tree: Tree, shader_to_rgb: Node) -> None:
    """Cycles has no Shader to RGB, on which toon materials rest. The shader's own colour stands in."""
    source = nodes.source_of(shader_to_rgb.inputs[0])
    if source and nodes.is_shader(source.node):
        unchanged = tree.nodes.new("ShaderNodeGamma")
        _feed(tree, nodes.colour_input(source.node), unchanged.inputs["Color"])
        for target in [link.to_socket for link in shader_to_rgb.outputs["Color"].links]:
            tree.links.new(unchanged.outputs[0], target)


def _as_painted(temp: TempScene, image: Image) -> Image:
    """A copy of an image with its unsaved paint, since Cycles would read the file."""
    width, height = image.size
    copy = temp.keep(bpy.data.images.new(image.name, width, height, alpha=True, float_buffer=image.is_float))
    if not image.is_float:
        present(copy.colorspace_settings).name = present(image.colorspace_settings).name
    copy.alpha_mode = image.alpha_mode
    set_pixels(copy, float_pixels(image))
    return copy


def _keep_in_use(tree: Tree, alpha: Socket | None, emission: Node) -> None:
    """Link the alpha to a node that always gives 1. Cycles darkens an image by its alpha unless something uses that."""
    if alpha and alpha.is_linked:
        always = tree.nodes.new("ShaderNodeMath")
        always.operation, always.inputs[1].default_value = "GREATER_THAN", -1e30
        _feed(tree, alpha, always.inputs[0])
        tree.links.new(always.outputs[0], emission.inputs["Strength"])


def _feed(tree: Tree, like: Socket | None, socket: Socket) -> None:
    """Copy one input's value and link to another."""
    if like is not None:
        socket.default_value = like.default_value
        if like.is_linked and not like.links[0].is_muted:
            tree.links.new(like.links[0].from_socket, socket)
