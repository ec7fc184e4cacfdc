# Models a small level in Blender, and exports it as park.glb beside this file:
#
#     blender --background --factory-startup --python examples/levels/park.py
#
# It does only what can be done by hand: add objects, key them, and set custom properties. See docs/blender.md.
from math import pi
from pathlib import Path

import bpy

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps, scene.frame_start, scene.frame_end = 24, 0, 192


def finish(name, parent, properties):
    """Names the object that was just added. Each property is as it is typed in the panel, after `surefoot.`."""
    thing = bpy.context.object
    thing.name, thing.parent = name, parent
    for key, value in (properties or {}).items():
        thing[f"surefoot.{key}"] = value
    return thing


def box(name, center, size, properties=None, parent=None):
    bpy.ops.mesh.primitive_cube_add(size=1, location=center)
    bpy.context.object.scale = size
    return finish(name, parent, properties)


def disc(name, center, radius, height, properties=None):
    bpy.ops.mesh.primitive_cylinder_add(vertices=16, radius=radius, depth=height, location=center)
    return finish(name, None, properties)


def empty(name, location, properties, half_size=(1, 1, 1)):
    bpy.ops.object.empty_add(type="CUBE", location=location)
    bpy.context.object.scale = half_size
    return finish(name, None, properties)


def animate(thing, channel, keys, interpolation):
    """Keys the Z of a channel, given as frame: value."""
    for frame, value in keys.items():
        getattr(thing, channel).z = value
        thing.keyframe_insert(channel, index=2, frame=frame)
    for point in thing.animation_data.action.fcurves.find(channel, index=2).keyframe_points:
        point.interpolation = interpolation


box("Ground", (0, 0, -0.5), (40, 40, 1))
empty("player", (0, 0, 0), {"character": 1, "walk_speed": 5.0})

lift = box("Lift", (6, 0, 0.1), (3, 3, 0.2))
animate(lift, "location", {0: 0.1, 48: 3.1, 96: 0.1}, "BEZIER")

table = disc("Turntable", (-8, 0, 0.1), 4, 0.2, {"shape": "cylinder"})
animate(table, "rotation_euler", {0: 0, 192: 2 * pi}, "LINEAR")
piston = box("Piston", (2.5, 0, 0.2), (1, 1, 0.2), parent=table)
animate(piston, "location", {0: 0.2, 24: 1.2, 48: 0.2}, "LINEAR")

press = box("Press", (0, 8, 4), (3, 3, 1), {"shape": "box", "crush": "kill", "crush.warning_ticks": 20})
animate(press, "location", {0: 4, 24: 4, 48: 0.5, 72: 4}, "LINEAR")

box("Sweeper", (-8, -12, 0.6), (8, 0.3, 0.3), {"motion": "velocity", "motion.angular": [0, 0, 1.5], "knock": 1.0})
box("Belt", (0, -6, 0.05), (6, 2, 0.1), {"surface_velocity": [0, -2, 0]})
disc("Pad", (6, -6, 0.05), 1, 0.1, {"bounce.speed": 12.0})
box("Ladder", (12, 0, 2), (0.2, 1, 4), {"climbable": 1})
box("Pool", (12, 10, 1.5), (6, 6, 3), {"water": 1})
empty("Checkpoint", (0, 14, 1.5), {"trigger": 1, "data": '{"checkpoint": 1}'}, half_size=(2, 0.5, 1.5))

hinge = {"joint": "hinge", "joint.axis": "0, 1, 0", "joint.limits": [-0.2, 0.2]}
box("Seesaw", (6, -13, 1), (6, 1.5, 0.2), {"motion": "dynamic", "motion.mass": 60.0, **hinge})
box("Crate", (8, -13, 1.5), (0.8, 0.8, 0.8), {"motion": "dynamic", "motion.mass": 20.0})

# A drawn mesh, and the simpler one that collides in its place.
bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=1, radius=0.8, location=(-8, 10, 1))
finish("Statue", None, None)
box("UBX_Statue_01", (-8, 10, 1), (2, 2, 2))

scene.frame_set(0)
bpy.ops.export_scene.gltf(
    filepath=str(Path(__file__).with_suffix(".glb")),
    export_extras=True,
    export_apply=True,
    export_texcoords=False,
)
