"""Works out where a material's base colour comes from, and so whether it must be baked."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from bpy.types import Image, Material

from ...data.access import present
from ...data.compat import uses_nodes
from ...data.node_types import Node, Socket, tree_of

TINT_NODE = "TiedUp Tint"
"""The Mix node that shows a tint in the viewport. The export looks straight through it."""
MIX_A, MIX_B, MIX_RESULT = 6, 7, 2
"""A Mix node has sockets of one name for each type; these are the colour ones."""

COMBINERS = frozenset({"MIX_SHADER", "ADD_SHADER", "GROUP", "GROUP_INPUT", "REROUTE"})
_UV_ONLY = COMBINERS | {
    *("MIX", "MIX_RGB", "INVERT", "HUE_SAT", "GAMMA", "BRIGHTCONTRAST", "CURVE_RGB", "VALTORGB", "RGBTOBW"),
    *("RGB", "VALUE", "MATH", "VECT_MATH", "MAP_RANGE", "CLAMP", "MAPPING", "VECTOR_ROTATE", "CURVE_FLOAT"),
    *("SEPARATE_COLOR", "COMBINE_COLOR", "SEPXYZ", "COMBXYZ", "GROUP_OUTPUT", "UVMAP", "SHADERTORGB"),
}
"""Nodes whose result depends on nothing of the mesh but its UVs."""


class Way(Enum):
    COLOUR = auto()
    IMAGE = auto()
    FLAT_BAKE = auto()
    """It depends on the UV alone, so a bake of a plane gives the whole texture."""
    MESH_BAKE = auto()


@dataclass
class BaseColour:
    way: Way
    colour: tuple[float, ...] = (0.8, 0.8, 0.8)
    """Linear."""
    alpha: float = 1
    images: list[Image | None] = field(default_factory=list)
    uv_maps: set[str] = field(default_factory=set)
    """The empty name is the mesh's default map."""
    image_node: Node | None = None
    """Set if the way is IMAGE."""

    @property
    def uv_map(self) -> str:
        return min(self.uv_maps, default="")

    @property
    def image(self) -> Image:
        """For a colour that is known to be one image."""
        return present(present(self.image_node).image)


def is_tint(node: Node) -> bool:
    return node.type == "MIX" and node.name.startswith(TINT_NODE)


def source_of(socket: Socket) -> Socket | None:
    """The output that feeds an input, past reroutes, muted nodes and the tint; None if there is none."""
    while link := next((link for link in socket.links if link.is_valid and not link.is_muted), None):
        node = link.from_node
        if node.type == "REROUTE":
            socket = node.inputs[0]
        elif is_tint(node):
            socket = node.inputs[MIX_A]
        elif node.mute:
            passed = [inner.from_socket for inner in node.internal_links if inner.to_socket == link.from_socket]
            if not passed:
                return None
            socket = passed[0]
        else:
            return link.from_socket
    return None


def is_shader(node: Node) -> bool:
    return node.type not in COMBINERS and any(socket.type == "SHADER" for socket in node.outputs)


def colour_input(shader: Node) -> Socket | None:
    """The input that gives a shader its colour; None if it has none."""
    if shader.type != "BSDF_PRINCIPLED":
        return shader.inputs.get("Color") or shader.inputs.get("Base Color")
    base = shader.inputs["Base Color"]
    only_glows = (
        not base.is_linked and max(base.default_value[:3]) == 0 < shader.inputs["Emission Strength"].default_value
    )
    return shader.inputs["Emission Color"] if only_glows else base


def output_of(material: Material) -> Node | None:
    tree = tree_of(material)
    return tree.get_output_node("EEVEE") or tree.get_output_node("CYCLES")


def base_colour_input(material: Material) -> Socket | None:
    """The one input that the material's whole colour goes through; None if shaders are mixed."""
    output = output_of(material)
    source = source_of(output.inputs["Surface"]) if output else None
    if output is None or source is None:
        return None
    if source.type != "SHADER":
        return output.inputs["Surface"]
    return colour_input(source.node) if is_shader(source.node) and source.node.type != "BSDF_TRANSPARENT" else None


def analyse(material: Material | None) -> BaseColour:
    if material is None:
        return BaseColour(Way.COLOUR)
    output = output_of(material) if uses_nodes(material) else None
    if output is None or source_of(output.inputs["Surface"]) is None:
        return BaseColour(Way.COLOUR, tuple(material.diffuse_color)[:3])
    socket = base_colour_input(material)
    return (_plain(socket) if socket else None) or _baked(output.inputs["Surface"])


def _plain(socket: Socket) -> BaseColour | None:
    alpha = socket.node.inputs.get("Alpha")
    source, alpha_source = source_of(socket), source_of(alpha) if alpha else None
    opacity = alpha.default_value if alpha and not alpha_source else 1
    if source is None or source.node.type == "RGB":
        tint = socket.links[0].from_node if socket.is_linked and source is None else None
        holder = source or (tint.inputs[MIX_A] if tint and is_tint(tint) else socket)
        return None if alpha_source else BaseColour(Way.COLOUR, tuple(holder.default_value)[:3], opacity)
    node = source.node
    if node.type != "TEX_IMAGE" or source.name != "Color" or alpha_source not in (None, node.outputs["Alpha"]):
        return None
    uv_map = _uv_map(source_of(node.inputs["Vector"]))
    if uv_map is None or node.projection != "FLAT" or (node.image and not _is_ordinary(node.image)):
        return None
    return BaseColour(Way.IMAGE, alpha=opacity, images=[node.image], uv_maps={uv_map}, image_node=node)


def _is_ordinary(image: Image) -> bool:
    """Whether it is one picture, in a colour space that needs no Blender to convert."""
    space = present(image.colorspace_settings)
    return image.source != "TILED" and (space.is_data or space.name in ("sRGB", "Linear Rec.709", ""))


def _uv_map(source: Socket | None) -> str | None:
    """The name of the UV map that an output is; None if it is something else."""
    if source is None or (source.node.type == "TEX_COORD" and source.name == "UV"):
        return ""
    return source.node.uv_map if source.node.type == "UVMAP" else None


def _baked(socket: Socket) -> BaseColour:
    colour = BaseColour(Way.FLAT_BAKE)
    for source in _upstream(socket, set()):
        node = source.node
        vector = node.inputs.get("Vector")
        if (uv_map := _uv_map(source)) is not None:
            colour.uv_maps.add(uv_map)
        elif node.type == "TEX_IMAGE":
            colour.images.append(node.image)
            colour.uv_maps |= set() if source_of(node.inputs["Vector"]) else {""}
            colour.way = colour.way if node.projection == "FLAT" else Way.MESH_BAKE
        elif not (
            node.type in _UV_ONLY or is_shader(node) or (node.type.startswith("TEX_") and vector and source_of(vector))
        ):
            colour.way = Way.MESH_BAKE
    if len(colour.uv_maps) > 1:
        colour.way = Way.MESH_BAKE
    return colour


def _upstream(socket: Socket, seen: set[Socket]) -> Iterator[Socket]:
    """Every output that contributes to an input's colour or alpha, those inside groups too."""
    source = source_of(socket)
    if source is None or source in seen:
        return
    seen.add(source)
    yield source
    node = source.node
    inputs = [colour_input(node), node.inputs.get("Alpha")] if is_shader(node) else list(node.inputs)
    if node.type == "GROUP" and node.node_tree:
        inputs += [feed for inner in node.node_tree.nodes if inner.type == "GROUP_OUTPUT" for feed in inner.inputs]
    for feeding in filter(None, inputs):
        yield from _upstream(feeding, seen)
