"""Textures as packed images, and materials that show them as the game does."""

import contextlib
from collections.abc import Iterator

import bpy
from bpy.types import Image

from ...formats import png
from ...model.game.locations import slug
from ...model.material import Material, Texture, from_hex, to_linear
from ..data.access import present
from ..data.compat import give_nodes
from ..data.node_types import Socket, tree_of
from ..data.saved import material_settings
from ..read.materials import nodes


def write_image(name: str, texture: Texture) -> Image:
    image = _packed(name, png.file_of(texture))
    image.filepath_raw = f"//textures/{slug(image.name)}.png"
    return image


@contextlib.contextmanager
def temporary_image(name: str, file: bytes) -> Iterator[Image]:
    image = _packed(name, file)
    try:
        yield image
    finally:
        bpy.data.images.remove(image)


def _packed(name: str, file: bytes) -> Image:
    image = bpy.data.images.new(name, 1, 1, alpha=True)
    image.pack(data=file, data_len=len(file))
    image.source = "FILE"
    return image


def write_material(material: Material, owner: str, tint: object = None) -> bpy.types.Material:
    made = bpy.data.materials.new(material.name)
    give_nodes(made)
    shader = present(nodes.base_colour_input(made)).node
    shader.inputs["Roughness"].default_value = 1
    shader.inputs["Specular IOR Level"].default_value = 0
    if material.texture:
        show_image(made, write_image(f"{owner} {material.name}", material.texture))
    if material.surface:
        material_settings(made).surface, material_settings(made).bare = material.surface, material.bare
    if material.tintable:
        add_tint_node(made, shader.inputs["Base Color"])
        colour = from_hex(tint)
        material_settings(made).tint = (1, 1, 1) if colour is None else colour.tolist()
    return made


def show_image(material: bpy.types.Material, image: Image) -> None:
    """Make an image the material's colour and alpha, beneath its tint."""
    tree, socket = tree_of(material), present(nodes.base_colour_input(material))
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image, node.interpolation = image, "Closest"
    node.location = (socket.node.location[0] - 520, socket.node.location[1])
    tree.nodes.active = node
    if alpha := socket.node.inputs.get("Alpha"):
        tree.links.new(node.outputs["Alpha"], alpha)
    tree.links.new(node.outputs["Color"], beneath_tint(socket))


def beneath_tint(socket: Socket) -> Socket:
    """Where a shader's own colour goes in: at its tint node, if it has one."""
    feeder = socket.links[0].from_node if socket.is_linked else None
    return feeder.inputs[nodes.MIX_A] if feeder and nodes.is_tint(feeder) else socket


def add_tint_node(material: bpy.types.Material, socket: Socket) -> None:
    if beneath_tint(socket) != socket:
        return
    tree = tree_of(material)
    mix = tree.nodes.new("ShaderNodeMix")
    mix.name = mix.label = nodes.TINT_NODE
    mix.data_type, mix.blend_type = "RGBA", "MULTIPLY"
    mix.location = (socket.node.location[0] - 200, socket.node.location[1])
    mix.inputs[0].default_value = 1
    if socket.is_linked:
        tree.links.new(socket.links[0].from_socket, mix.inputs[nodes.MIX_A])
    else:
        mix.inputs[nodes.MIX_A].default_value = socket.default_value
    tree.links.new(mix.outputs[nodes.MIX_RESULT], socket)


def colour_inputs(material: bpy.types.Material) -> list[Socket]:
    """The input that takes the colour, of each of the material's shaders."""
    if socket := nodes.base_colour_input(material):
        return [socket]
    shaders = [node for node in tree_of(material).nodes if nodes.is_shader(node) and node.type != "BSDF_TRANSPARENT"]
    return list(filter(None, map(nodes.colour_input, shaders)))


def show_tint(material: bpy.types.Material) -> None:
    """Show the material's saved tint in the viewport."""
    colour = (*to_linear(material_settings(material).tint), 1)
    if nodes.uses_nodes(material):
        material.diffuse_color = colour
        for socket in colour_inputs(material):
            add_tint_node(material, socket)
        for node in filter(nodes.is_tint, tree_of(material).nodes):
            node.inputs[nodes.MIX_B].default_value = colour
