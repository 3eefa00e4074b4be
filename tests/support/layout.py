"""Draws panels with no window: a stand-in for UILayout that holds each call against Blender's own RNA."""

from types import SimpleNamespace

import bpy

from tiedup_blender import panels
from tiedup_blender.panels import menus

FUNCTIONS = bpy.types.UILayout.bl_rna.functions
ICONS = set(FUNCTIONS["label"].parameters["icon"].enum_items.keys())


def operator_type(idname):
    module, name = idname.split(".")
    return getattr(getattr(bpy.ops, module), name).get_rna_type()


def operator_properties(idname):
    return operator_type(idname).properties


class Arguments:
    """What `layout.operator` returns. The arguments that are set on it go into the button's record."""

    def __init__(self, idname, values):
        vars(self).update(known=operator_properties(idname), values=values)

    def __setattr__(self, name, value):
        prop = self.known[name]
        chosen = value if isinstance(value, set) else [value]
        assert prop.type != "ENUM" or all(own in prop.enum_items for own in chosen), (name, value)
        self.values[name] = value


class Layout:
    def __init__(self, drawn):
        vars(self)["drawn"] = drawn

    def __setattr__(self, name, _value):
        assert name in bpy.types.UILayout.bl_rna.properties, name

    def icon(self, datablock):
        return bpy.types.UILayout.icon(datablock)

    def __getattr__(self, function):
        parameters = [parameter.identifier for parameter in FUNCTIONS[function].parameters if not parameter.is_output]

        def call(*positional, **named):
            given = dict(zip(parameters, positional, strict=False)) | named
            assert set(given) <= set(parameters), (function, given)
            assert given.get("icon", "NONE") in ICONS, given
            self.drawn.texts.append(given.get("text", ""))
            self.drawn.calls.append((function, given))
            if "menu" in given or "panel" in given:
                cls = getattr(bpy.types, given.get("menu") or given["panel"])
                self.drawn.labels.add(given.get("text", cls.bl_label))
                if "menu" in given or cls.__name__ != "TIEDUP_PT_finding":
                    draw(cls, self.drawn)
            if "operator" in given:
                return self._button(given)
            if "property" in given:
                prop = given["data"].bl_rna.properties[given["property"]]
                assert prop.description, f"{prop.identifier} has no tooltip"
                self.drawn.properties.add(prop.identifier)
                self.drawn.labels.add(given.get("text", prop.name))
                self.drawn.labels.update(item.name for item in getattr(prop, "enum_items", ()))
            if function == "template_list":
                draw_list(getattr(bpy.types, given["listtype_name"]), given["dataptr"], given["propname"], self.drawn)
            return Layout(self.drawn)

        return call

    def _button(self, given):
        idname = given["operator"]
        assert "property" not in given or given["property"] in operator_properties(idname)
        button = SimpleNamespace(idname=idname, label=given.get("text", operator_type(idname).name), arguments={})
        self.drawn.operators.add(idname)
        self.drawn.buttons.append(button)
        self.drawn.labels.add(button.label or operator_type(idname).name)  # an icon alone is named by its tooltip
        return Arguments(idname, button.arguments)


def record():
    """`labels` are those that the artist reads on buttons, menus, fields and panels."""
    return SimpleNamespace(texts=[], calls=[], buttons=[], labels=set(), operators=set(), properties=set())


def draw_list(cls, data, name, drawn):
    items, stand_in = getattr(data, name), SimpleNamespace(bitflag_filter_item=1)
    shown = cls.filter_items(stand_in, bpy.context, data, name)[0] if "filter_items" in vars(cls) else [1] * len(items)
    for index, item in enumerate(items):
        if shown[index]:
            arguments = (stand_in, bpy.context, Layout(drawn), data, item, 0, None, "", index)
            cls.draw_item(*arguments[: cls.draw_item.__code__.co_argcount])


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
    drawn.labels.add(cls.bl_label)
    for method in ("draw_header_preset", "draw"):
        if method in own:
            getattr(stand_in, method)(bpy.context)


def is_shown(panel):
    parent = getattr(panel, "bl_parent_id", "")
    return (not parent or is_shown(getattr(bpy.types, parent))) and (
        not hasattr(panel, "poll") or panel.poll(bpy.context)
    )


def shown_panels():
    """Those of the sidebar, in order."""
    sidebar = (cls for cls in panels.classes() if issubclass(cls, bpy.types.Panel) and cls.bl_region_type == "UI")
    return list(filter(is_shown, sidebar))


def draw_panel(name):
    drawn = record()
    draw(getattr(bpy.types, f"TIEDUP_PT_{name}"), drawn)
    return drawn


def draw_all(drawn=None):
    drawn = drawn or record()
    for cls in shown_panels():
        draw(cls, drawn)
    for _, entry in menus.ENTRIES:
        entry(SimpleNamespace(layout=Layout(drawn)), bpy.context)
    return drawn
