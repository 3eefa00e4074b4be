"""Whatever colours a surface reaches the game as a PNG that looks as Blender renders it."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from PIL import Image

from support import scenes
from support.scenes import LEFT_TOP, STRIPES
from support.viewport import add_node, colour_error, set_all
from tiedup_blender.model import remembered

pytestmark = pytest.mark.usefixtures("scene")
PICTURE = np.tile(np.repeat(STRIPES, 8, 0), (64, 1, 1)).astype(np.uint8)
PICTURE[:32, :, :3] //= 2


class Cuffs:
    """The plain item, with its material's parts at hand."""

    def __init__(self, image=None, name="metal"):
        self.material = scenes.make_material(name, image)
        self.rig, self.mesh = scenes.make_cuffs(material=self.material)
        nodes = self.material.node_tree.nodes
        self.image, self.shader = nodes["image"], nodes["shader"]
        self.colour, self.vector = self.image.outputs["Color"], self.image.inputs["Vector"]
        self.base, self.surface = self.shader.inputs["Base Color"], nodes["Material Output"].inputs["Surface"]
        self.link = self.material.node_tree.links.new

    def node(self, kind, into=None, output=0, **inputs):
        return add_node(self.material, f"ShaderNode{kind}", into, output, **inputs)

    def coordinates(self, name):
        return self.node("TexCoord").outputs[name]

    def move_uvs(self, scale, offset=0, layer=None):
        for corner in (layer or self.mesh.data.uv_layers[0]).uv:
            corner.vector = np.array(corner.vector) * scale + offset

    def error(self):
        return colour_error(scenes.export().glb(), self.rig)


def load(name, picture=None, **options):
    (picture or Image.fromarray(PICTURE[..., :3])).save(name, **options)
    return bpy.data.images.load(str(Path(name).absolute()))


def saved_by_blender(name, file_format):
    source = set_all(bpy.data.images.new("source", 64, 64, float_buffer=True), file_format=file_format)
    source.pixels = (PICTURE / 255).ravel().tolist()
    source.save(filepath=str(Path(name).absolute()))
    return bpy.data.images.load(str(Path(name).absolute()))


def in_space(image, space):
    image.colorspace_settings.name = space
    return image


def generated(**settings):
    return set_all(bpy.data.images.new("made", 64, 64), generated_color=(0.2, 0.5, 0.7, 1), **settings)


IMAGES = {
    **{kind: lambda kind=kind: load(f"t.{kind}") for kind in ("png", "jpg", "webp", "tga", "bmp", "tif")},
    "grey": lambda: load("t.png", Image.fromarray(PICTURE[..., 0])),
    "grey and alpha": lambda: load("t.png", Image.fromarray(PICTURE).convert("LA")),
    "grey, 16 bits": lambda: load("t.png", Image.fromarray(PICTURE[..., 0].astype(np.uint16) * 257)),
    "palette": lambda: load("t.png", Image.fromarray(PICTURE[..., :3]).quantize(8)),
    "JPEG called .png": lambda: load("t.png", format="JPEG"),
    "16 bits": lambda: saved_by_blender("t.png", "PNG"),
    "exr": lambda: saved_by_blender("t.exr", "OPEN_EXR"),
    "Non-Color": lambda: in_space(load("t.png"), "Non-Color"),
    "Non-Color, 16 bits": lambda: in_space(saved_by_blender("t.png", "PNG"), "Non-Color"),
    "Display P3": lambda: in_space(load("t.png"), "Display P3"),
    "Linear Rec.2020": lambda: in_space(load("t.png"), "Linear Rec.2020"),
    "generated": generated,
    "generated, float": lambda: generated(use_generated_float=True),
}


@pytest.mark.parametrize("kind", IMAGES)
def test_any_image(kind):
    assert Cuffs(IMAGES[kind]()).error() <= 3


def test_an_unchanged_png_is_passed_through():
    Cuffs(load("t.png"))
    assert Path("t.png").read_bytes() in scenes.export().glb().binary


@pytest.mark.parametrize("name", ["t.png", "t.tga"])
def test_a_file_that_another_program_has_changed_goes_out_whole_without_a_reload(name):
    Cuffs(image := load(name))
    before, shown = scenes.export().files, image.pixels[:]
    with_holes = np.dstack([255 - PICTURE[..., :3], np.indices((64, 64)).sum(0) % 2 * 255]).astype(np.uint8)
    Image.fromarray(with_holes).save(name)
    changed = scenes.export().files
    assert image.pixels[:] == shown
    image.reload()
    remembered.forget()
    assert before != changed == scenes.export().files


@pytest.mark.parametrize("spoil", [Path.unlink, lambda file: file.write_bytes(file.read_bytes()[:100])])
def test_if_its_file_is_lost_or_half_written_the_image_goes_out_as_blender_shows_it(spoil):
    Cuffs(load("t.png"))
    before = scenes.export().glb().image()
    spoil(Path("t.png"))
    assert (scenes.export().glb().image() == before).all()


def test_a_missing_file_that_comes_back_is_baked_at_the_first_press():
    cuffs = Cuffs(load("t.png"))
    cuffs.node("Invert", cuffs.base, Color=cuffs.colour)
    file, before = scenes.save(), scenes.export().files
    Path("t.png").rename("away.png")
    bpy.ops.wm.open_mainfile(filepath=str(file))
    assert scenes.findings("material.image-missing")
    Path("away.png").rename("t.png")
    assert scenes.export().files == before


@pytest.mark.parametrize("inverted", [False, True])
def test_unsaved_paint_goes_out_and_stays_unsaved(inverted):
    cuffs = Cuffs(image := load("t.png"))
    image.pixels = [0.2, 0.4, 0.6, 1] * 64 * 64
    if inverted:
        cuffs.node("Invert", cuffs.base, Color=cuffs.node("Invert", Color=cuffs.colour).outputs[0])
    assert scenes.export().glb().colour_at(LEFT_TOP) == (51, 102, 153, 255)
    assert image.is_dirty
    assert image.pixels[:4] == pytest.approx((0.2, 0.4, 0.6, 1))
    assert not image.packed_file


@pytest.mark.parametrize("path", ["//maps/é t.png", "//maps\\é t.png", "//maps\\..\\maps/é t.png"])
@pytest.mark.parametrize("baked", [False, True])
def test_relative_paths_of_images_not_yet_loaded(path, baked):
    Path("maps").mkdir()
    cuffs = Cuffs(image := load("maps/é t.png"))
    if baked:
        cuffs.node("Invert", cuffs.base, Color=cuffs.colour)
    file = scenes.save()
    before = scenes.export().files
    image.filepath_raw = path
    bpy.ops.wm.save_mainfile(relative_remap=False)
    bpy.ops.wm.open_mainfile(filepath=str(file))
    assert scenes.export().files == before


@pytest.mark.parametrize("content", [None, b"", b"\x89PNG\r\n\x1a\n cut"])
def test_an_image_that_cannot_be_read_is_named_with_its_material(content):
    Cuffs(load("gone.png"))
    Path("gone.png").unlink() if content is None else Path("gone.png").write_bytes(content)
    (finding,) = scenes.findings("material.image-missing")
    assert "metal" in finding.message
    assert "gone.png" in finding.message


def test_a_missing_normal_map_does_not_matter():
    cuffs = Cuffs()
    bumps = set_all(cuffs.node("TexImage"), image=load("gone.png"))
    cuffs.node("NormalMap", cuffs.shader.inputs["Normal"], Color=bumps.outputs[0])
    Path("gone.png").unlink()
    assert scenes.complaints() == set()


def second_map(c):
    layer = c.mesh.data.uv_layers.new(name="Other")
    c.move_uvs(1, (0.25, 0), layer)
    return layer


def editing_another_map(c):
    c.mesh.data.uv_layers.active = second_map(c)


def rendering_another_map(c):
    second_map(c).active_render = True


def uv_map_node(c):
    c.node("UVMap", c.vector).uv_map = second_map(c).name


def repeating_uvs(c):
    c.move_uvs((5, 3), -2.3)


def through_a_reroute_and_a_muted_node(c):
    invert = set_all(c.node("Invert", Color=c.colour), mute=True)
    add_node(c.material, "NodeReroute", c.base, _0=invert.outputs[0])


def plain_colour(c):
    c.material.node_tree.nodes.remove(c.image)
    c.base.default_value = (0.1, 0.3, 0.9, 1)
    c.mesh.data.uv_layers.remove(c.mesh.data.uv_layers[0])


def rgb_node(c):
    c.node("RGB", c.base).outputs[0].default_value = (0.7, 0.2, 0.02, 1)


def diffuse(c):
    c.node("BsdfDiffuse", c.surface, Color=c.colour)


def emission(c):
    c.node("Emission", c.surface, Color=c.colour)


def image_straight_to_the_output(c):
    c.link(c.colour, c.surface)


def material_of_the_object(c):
    set_all(c.mesh.material_slots[0], link="OBJECT", material=scenes.make_material("red", colour=(0.8, 0, 0.1, 1)))


def material_of_the_object_under_a_modifier(c):
    material_of_the_object(c)
    scenes.add_modifier(c.mesh, "TRIANGULATE")


PLAIN = [editing_another_map, rendering_another_map, uv_map_node, repeating_uvs, through_a_reroute_and_a_muted_node]
PLAIN += [plain_colour, rgb_node, diffuse, emission, image_straight_to_the_output, material_of_the_object]
PLAIN += [material_of_the_object_under_a_modifier]


def inverted(c):
    c.node("Invert", c.base, Color=c.colour)


def mapped(c):
    c.node("Mapping", c.vector, Vector=c.coordinates("UV"), Location=(0.3, 0, 0), Rotation=(0, 0, 0.5), Scale=(2, 1, 1))


def mapped_from_another_map(c):
    source = set_all(c.node("UVMap"), uv_map=second_map(c).name)
    c.node("Mapping", c.vector, Vector=source.outputs[0], Location=(0.125, 0, 0))


def two_maps_mixed(c):
    other = set_all(c.node("TexImage"), image=c.image.image, interpolation="Closest")
    c.node("UVMap", other.inputs["Vector"]).uv_map = second_map(c).name
    c.node("MixRGB", c.base, Color1=c.colour, Color2=other.outputs[0])


def extended_past_its_edge(c):
    c.image.extension = "EXTEND"
    c.move_uvs(1, (1, 0))


def mirrored_past_its_edge(c):
    c.image.extension = "MIRROR"
    c.move_uvs(1, (-1, 0))


def udim(c):
    Image.fromarray(PICTURE[:, ::-1]).save("t.1002.png")
    c.image.image = set_all(load("t.1001.png"), source="TILED")
    c.image.image.tiles.new(1002)
    c.move_uvs(1, (1, 0))


def ramp(c):
    c.node("ValToRGB", c.base, _0=c.colour).color_ramp.elements[1].color = (1, 0.4, 0, 1)


def noise(c, vector=None):
    node = c.node("TexNoise", c.base, 1, Scale=1.5, Detail=0)
    if vector:
        c.link(c.coordinates(vector), node.inputs["Vector"])


def noise_by_uv(c):
    noise(c, "UV")


def noise_by_object(c):
    noise(c, "Object")
    set_all(c.mesh, location=(0, 0.1, 0), scale=(1, 1.5, 1))


def noise_without_uvs(c):
    noise(c)
    c.mesh.data.uv_layers.remove(c.mesh.data.uv_layers[0])


def generated_coordinates_under_a_modifier(c):
    c.link(c.coordinates("Generated"), c.base)
    scenes.add_modifier(c.mesh, "ARRAY", relative_offset_displace=(0, -1.1, 0))
    c.mesh.location.y = 0.2


def generated_coordinates_under_a_shape_key(c):
    c.link(c.coordinates("Generated"), c.base)
    c.mesh.shape_key_add()
    for point in set_all(c.mesh.shape_key_add(), value=1).data:
        point.co.y += 0.2


def box_projection(c):
    c.link(c.coordinates("Object"), set_all(c.image, projection="BOX").inputs["Vector"])


def one_material_on_two_objects(c):
    noise(c, "Object")
    bpy.context.scene.collection.objects.link(set_all(c.mesh.copy(), location=(0, 0.4, 0)))


def two_baked_materials_on_one_mesh(c):
    noise(c)
    other = c.material.copy()
    add_node(other, "ShaderNodeTexGradient", other.node_tree.nodes["shader"].inputs["Base Color"])
    c.mesh.data.materials.append(other)
    for face in c.mesh.data.polygons[6:]:
        face.material_index = 1


def vertex_colours(c):
    layer = c.mesh.data.color_attributes.new("Paint", "BYTE_COLOR", "POINT")
    for index, entry in enumerate(layer.data):
        entry.color = (0.3 + index / 30, 0.4, 0.9 - index / 25, 1)
    c.node("VertexColor", c.base)


def colour_of_the_object(c):
    c.mesh.color = (0.9, 0.1, 0.4, 1)
    c.node("ObjectInfo", c.base, "Color")


def shader_in_a_group(c):
    tree = bpy.data.node_groups.new("Paint", "ShaderNodeTree")
    tree.interface.new_socket("Colour", socket_type="NodeSocketColor")
    tree.interface.new_socket("Shader", in_out="OUTPUT", socket_type="NodeSocketShader")
    inner = add_node(tree, "ShaderNodeInvert", Color=tree.nodes.new("NodeGroupInput").outputs[0])
    add_node(tree, "ShaderNodeBsdfDiffuse", tree.nodes.new("NodeGroupOutput").inputs[0], Color=inner.outputs[0])
    group = set_all(c.node("Group"), node_tree=tree)
    c.link(c.colour, group.inputs[0])
    c.link(group.outputs[0], c.surface)


def two_shaders_mixed(c):
    glows = [c.node("Emission", Color=colour).outputs[0] for colour in (c.colour, (0, 0.2, 1, 1))]
    c.node("MixShader", c.surface, _0=0.3, _1=glows[0], _2=glows[1])


BAKED = [inverted, mapped, mapped_from_another_map, two_maps_mixed, extended_past_its_edge, mirrored_past_its_edge]
BAKED += [udim, ramp, noise, noise_by_uv, noise_by_object, noise_without_uvs, generated_coordinates_under_a_modifier]
BAKED += [generated_coordinates_under_a_shape_key, box_projection, one_material_on_two_objects, vertex_colours]
BAKED += [two_baked_materials_on_one_mesh, colour_of_the_object, shader_in_a_group, two_shaders_mixed]


@pytest.mark.parametrize("change", PLAIN + BAKED)
def test_a_material_looks_as_in_a_render_and_is_baked_only_if_it_must_be(change):
    change(cuffs := Cuffs())
    assert bool(scenes.findings("material.baked")) == (change in BAKED)
    assert cuffs.error() <= 6


def test_an_empty_slot_and_an_unused_one():
    cuffs = Cuffs()
    cuffs.mesh.data.materials.append(None)
    cuffs.mesh.data.materials.append(scenes.make_material("unused"))
    cuffs.mesh.data.polygons[1].material_index = 1
    glb = scenes.export().glb()
    assert glb.material_names == ["metal", "default"]
    assert glb.colour_at(LEFT_TOP) == (231, 231, 231, 255)


@pytest.mark.parametrize("baked", [False, True])
def test_metal_keeps_its_base_colour(baked):
    cuffs = Cuffs()
    cuffs.shader.inputs["Metallic"].default_value = 1
    if baked:
        cuffs.node("Gamma", cuffs.base, Color=cuffs.colour)
    assert scenes.export().glb().colour_at(LEFT_TOP) == tuple(STRIPES[1])


def test_a_toon_shader_is_taken_fully_lit():
    cuffs = Cuffs()
    cuffs.node("ShaderToRGB", cuffs.surface, _0=cuffs.node("BsdfDiffuse", Color=cuffs.colour).outputs[0])
    assert scenes.export().glb().colour_at(LEFT_TOP) == tuple(STRIPES[1])


def alpha_of_the_image(c):
    c.link(c.image.outputs["Alpha"], c.shader.inputs["Alpha"])


def alpha_under_a_bake(c):
    alpha_of_the_image(c)
    c.node("Gamma", c.base, Color=c.colour)


def mixed_with_transparent(c):
    clear = c.node("BsdfTransparent").outputs[0]
    c.node("MixShader", c.surface, _0=c.image.outputs["Alpha"], _1=clear, _2=c.shader.outputs[0])


def alpha_of_another_image(c):
    mask = set_all(c.node("TexImage", c.shader.inputs["Alpha"], "Alpha"), image=c.image.image, interpolation="Closest")
    c.image.image = scenes.make_image(name=mask.name)


@pytest.mark.parametrize(
    "change", [alpha_of_the_image, alpha_under_a_bake, mixed_with_transparent, alpha_of_another_image]
)
def test_alpha(change):
    columns = STRIPES.copy()
    columns[:2, 3] = 0, 153
    change(Cuffs(scenes.make_image(columns)))
    glb = scenes.export().glb()
    assert glb.colour_at(LEFT_TOP) == pytest.approx(columns[1], abs=2)
    assert glb.image()[5, 1, 3] == 0
    assert glb.doc["materials"][0]["alphaMode"] == "MASK"


def test_a_bake_has_the_size_of_the_setting_and_is_opaque(scene):
    noise(Cuffs())
    scene.tiedup.bake_size = 64
    glb = scenes.export().glb()
    assert glb.image().shape == (64, 64, 4)
    assert "alphaMode" not in glb.doc["materials"][0]


@pytest.mark.parametrize("baked", [False, True])
def test_a_tint_is_never_baked_in(baked):
    cuffs = Cuffs(scenes.make_image(np.full((8, 4), (90, 90, 90, 255))), "tintable_1")
    if baked:
        cuffs.node("Gamma", cuffs.base, Color=cuffs.colour)
    cuffs.material.tiedup.tint = (1, 0, 0.2)
    assert cuffs.base.links[0].from_node.type == "MIX"
    pack = scenes.export()
    assert pack.glb().colour_at(LEFT_TOP) == (90, 90, 90, 255)
    assert pack.definition()["tint_channels"] == {"tintable_1": "#FF0033"}


def test_every_byte_of_an_image_comes_out_as_it_went_in():
    image = bpy.data.images.new("ramp", 256, 1, alpha=True)
    image.pixels = (np.arange(256).repeat(4) / 255).tolist()
    scenes.make_cuffs(material=scenes.make_material(image=image))
    assert scenes.export().glb().image().ravel().tolist() == np.arange(256).repeat(4).tolist()
