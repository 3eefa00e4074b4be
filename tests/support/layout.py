"""Draws panels with no window: a stand-in for UILayout that holds each call against Blender's own RNA."""

from types import SimpleNamespace

import bpy

FUNCTIONS = bpy.types.UILayout.bl_rna.functions
ICONS = set(FUNCTIONS["label"].parameters["icon"].enum_items.keys())


def operator_properties(idname):
    module, name = idname.split(".")
    return getattr(getattr(bpy.ops, module), name).get_rna_type().properties


class Arguments:
    def __init__(self, idname):
        vars(self)["known"] = operator_properties(idname)

    def __setattr__(self, name, value):
        prop = self.known[name]
        assert prop.type != "ENUM" or value in prop.enum_items, (name, value)


class Layout:
    def __init__(self, drawn):
        vars(self)["drawn"] = drawn

    def __setattr__(self, name, _value):
        assert name in bpy.types.UILayout.bl_rna.properties, name

    def __getattr__(self, function):
        parameters = [each.identifier for each in FUNCTIONS[function].parameters if not each.is_output]

        def call(*positional, **named):
            given = dict(zip(parameters, positional, strict=False)) | named
            assert set(given) <= set(parameters), (function, given)
            assert given.get("icon", "NONE") in ICONS, given
            self.drawn.texts.append(given.get("text", ""))
            if "menu" in given:
                draw(getattr(bpy.types, given["menu"]), self.drawn)
            if "operator" in given:
                self.drawn.operators.add(given["operator"])
                assert "property" not in given or given["property"] in operator_properties(given["operator"])
                return Arguments(given["operator"])
            if "property" in given:
                prop = given["data"].bl_rna.properties[given["property"]]
                assert prop.description, f"{prop.identifier} has no tooltip"
                self.drawn.properties.add(prop.identifier)
            if function == "template_list":
                for item in getattr(given["dataptr"], given["propname"]):
                    arguments = (bpy.context, self, given["dataptr"], item, 0, None, "")
                    getattr(bpy.types, given["listtype_name"]).draw_item(None, *arguments)
            return Layout(self.drawn)

        return call


def record():
    return SimpleNamespace(texts=[], operators=set(), properties=set())


def draw(cls, drawn):
    """Blender alone can make a panel, so its methods are lent to a plain object."""
    own = {
        name: value
        for base in reversed(cls.__mro__)
        if base.__module__.startswith("tiedup")
        for name, value in vars(base).items()
    }
    stand_in = type("StandIn", (), {name: value for name, value in own.items() if not name.startswith(("__", "bl_"))})()
    stand_in.layout = Layout(drawn)
    for method in ("draw_header_preset", "draw"):
        if method in own:
            getattr(stand_in, method)(bpy.context)
