"""What mypy needs to know of shader nodes. Blender's stubs give a socket no value, and call every link optional."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol, cast

from bpy.types import ID, Image, Material
from mathutils import Vector


class Socket(Protocol):
    name: str
    type: str
    node: "Node"
    links: Sequence["Link"]
    is_linked: bool
    id_data: ID
    default_value: Any
    """A number, a vector or a colour, according to `type`."""


class Sockets(Protocol):
    def __iter__(self) -> Iterator[Socket]: ...
    def __getitem__(self, key: int | str) -> Socket: ...
    def get(self, name: str) -> Socket | None: ...


class Link(Protocol):
    from_node: "Node"
    from_socket: Socket
    to_socket: Socket
    is_valid: bool
    is_muted: bool


class Links(Protocol):
    def __iter__(self) -> Iterator[Link]: ...
    def new(self, source: Socket, target: Socket) -> Link: ...


class Node(Protocol):
    name: str
    label: str
    type: str
    location: Vector | tuple[float, float]
    mute: bool
    select: bool
    inputs: Sockets
    outputs: Sockets
    internal_links: Sequence[Link]
    # Only nodes of the right `type` have the rest.
    image: Image | None
    interpolation: str
    projection: str
    extension: str
    uv_map: str
    node_tree: "Tree | None"
    operation: str
    data_type: str
    blend_type: str
    target: str


class Nodes(Protocol):
    active: Node | None

    def __iter__(self) -> Iterator[Node]: ...
    def new(self, kind: str) -> Node: ...
    def remove(self, node: Node) -> None: ...


class Tree(Protocol):
    nodes: Nodes
    links: Links

    def copy(self) -> "Tree": ...
    def get_output_node(self, engine: str) -> Node | None: ...


def tree_of(material: Material) -> Tree:
    """The nodes of a material that is known to use them."""
    return cast(Tree, material.node_tree)
