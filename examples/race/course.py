# Models the course in Blender, and exports it as course.glb beside this file:
#
#     blender --background --factory-startup --python examples/race/course.py
#
# The race runs along +Y. Each property is as it is typed in Blender's panel, after `surefoot.`: see docs/blender.md.
from math import ceil, pi, sin
from pathlib import Path

import bpy

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps, scene.frame_start, scene.frame_end = 30, 0, 180
scene["surefoot"] = '{"shape": "box", "characters": []}'


def paint(name, red, green, blue, alpha=1):
    material = bpy.data.materials.new(name)
    material.use_nodes, material.use_backface_culling = True, True
    material.blend_method = "BLEND" if alpha < 1 else "OPAQUE"
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value, inputs["Alpha"].default_value = (red, green, blue, 1), alpha
    return material


MINT, VIOLET, WHITE = paint("Mint", 0.1, 0.62, 0.42), paint("Violet", 0.3, 0.22, 0.75), paint("White", 0.9, 0.9, 0.9)
RED, YELLOW, PINK = paint("Red", 0.9, 0.07, 0.08), paint("Yellow", 1, 0.62, 0.04), paint("Pink", 1, 0.16, 0.5)
WOOD, DARK, WATER = paint("Wood", 0.6, 0.3, 0.1), paint("Dark", 0.05, 0.05, 0.12), paint("Water", 0.03, 0.4, 0.9, 0.45)
SEA, LILAC, PALE = paint("Sea", 0.02, 0.3, 0.62), paint("Lilac", 0.4, 0.31, 0.85), paint("Pale", 0.17, 0.72, 0.5)
# The camera is often behind a press, and the next one must show through it.
GLASS = paint("Glass", 0.9, 0.03, 0.04, 0.6)
CLOUD = paint("Cloud", 0.4, 0.4, 0.4)
CLOUD.node_tree.nodes["Principled BSDF"].inputs["Emission"].default_value = (0.62, 0.66, 0.7, 1)
STRIPES = {MINT: PALE, VIOLET: LILAC}
ORNAMENT = {"shape": "none"}


def finish(name, material, properties, parent):
    """Names and paints the object that was just added."""
    thing = bpy.context.object
    thing.name, thing.parent = name, parent
    if material:
        thing.data.materials.append(material)
    for key, value in (properties or {}).items():
        thing[f"surefoot.{key}"] = value
    return thing


def box(name, center, size, material, properties=None, parent=None):
    bpy.ops.mesh.primitive_cube_add(size=1, location=center)
    for vertex in bpy.context.object.data.vertices:
        vertex.co = [part * length for part, length in zip(vertex.co, size)]
    return finish(name, material, properties, parent)


def disc(name, center, radius, height, material, properties=None, parent=None):
    bpy.ops.mesh.primitive_cylinder_add(vertices=24, radius=radius, depth=height, location=center)
    return finish(name, material, {"shape": "cylinder", **(properties or {})}, parent)


def empty(name, location, properties, half_size=(1, 1, 1), parent=None):
    bpy.ops.object.empty_add(type="CUBE", location=location)
    bpy.context.object.scale = half_size
    return finish(name, None, properties, parent)


def animate(thing, channel, axis, keys):
    """Keys one axis of a channel, given as frame: value."""
    for frame, value in keys.items():
        getattr(thing, channel)[axis] = value
        thing.keyframe_insert(channel, index=axis, frame=frame)


def floor(start, end, top, width=10, material=MINT, depth=1.5):
    box("Floor", (0, (start + end) / 2, top - depth / 2), (width, end - start, depth), material)
    box("Pier", (0, (start + end) / 2, (top - depth - 8) / 2), (3, 3, top - depth + 8), WHITE, parent=scenery)
    # Stripes give the eye a sense of speed.
    for y in range(ceil(start), int(end), 2) if material in STRIPES else ():
        box("Stripe", (0, y + 0.5, top), (width, 1, 0.02), STRIPES[material], parent=scenery)


def spin(speed):
    return {"motion": "velocity", "motion.angular": [0, 0, speed]}


def checkpoint(number, y, top, material=YELLOW):
    """Racers come back to the middle of its trigger. The last one is the finish."""
    empty("Checkpoint", (0, y, top + 1), {"trigger": 1, "data.checkpoint": number}, (12, 0.3, 8))
    box("Line", (0, y, top), (10, 0.5, 0.04), WHITE, parent=scenery)
    for x in (-4.8, 4.8):
        box("Pole", (x, y, top + 1.6), (0.15, 0.15, 3.2), WHITE, parent=scenery)
        box("Flag", (x * 0.88, y, top + 2.8), (1, 0.05, 0.7), material, parent=scenery)


def waypoint(x, y, top, wait_for=""):
    """Bots run from one to the next. They stop at one until the body that it names lets them by."""
    empty("Waypoint", (x, y, top), {"data.waypoint": 1, "data.wait_for": wait_for})


scenery = empty("Scenery", (0, 0, 0), ORNAMENT)
floor(-6, 6, 0)
checkpoint(0, 0, 0)

# Sweeping bars.
floor(6, 30, 0, material=VIOLET)
for y, speed in ((12, 1.5), (24, -1.9)):
    box("Sweeper", (0, y, 0.45), (9.6, 0.35, 0.35), RED, {**spin(speed), "knock.share": 0.8, "knock.upward": 5.0})
    disc("Hub", (0, y, 0.6), 0.6, 1.2, WHITE)
    waypoint(2.2 if speed > 0 else -2.2, y + 1, 0)
floor(30, 36, 0)
checkpoint(1, 32, 0)
waypoint(-1, 35, 0)

# Turntables.
for x, y, speed in ((-1.5, 41, 0.8), (1.5, 49.3, -1.0), (-1.5, 57.6, 1.2)):
    table = disc("Turntable", (x, y, -0.3), 3.6, 0.6, YELLOW, spin(speed))
    for size in ((7, 0.6, 0.04), (0.6, 7, 0.04)):
        box("Stripe", (0, 0, 0.3), size, WHITE, ORNAMENT, table)
    waypoint(x, y + 1, 0)
floor(62.5, 68.5, 0)
checkpoint(2, 65, 0)

# Presses.
floor(68.5, 90, 0, width=5, material=VIOLET)
for index, y in enumerate((73, 79.5, 86)):
    press = box(f"Press{index}", (0, y, 4.6), (5.4, 3, 1.6), GLASS, {"crush": "kill", "crush.warning_ticks": 12})
    drop = 1 + 14 * index
    animate(press, "location", 2, {0: 4.6, drop: 4.6, drop + 10: 0.85, drop + 20: 0.85, drop + 44: 4.6, 75: 4.6})
    box("Danger", (0, y, 0), (5, 3, 0.04), DARK, parent=scenery)
    for x in (-2.9, 2.9):
        box("Rail", (x, y, 2.2), (0.4, 0.8, 7.4), WHITE)
    waypoint(0, y - 2.8, 0, press.name)
floor(90, 96, 0)
checkpoint(3, 92, 0)

# Bounce pads.
for y, top in ((100, 0), (108, 1)):
    pad = disc("Pad", (0, y, top - 0.3), 2.5, 0.6, PINK, {"bounce.speed": 15.0})
    disc("Target", (0, 0, 0.3), 1, 0.04, WHITE, ORNAMENT, pad)
    waypoint(0, y + 1, top)
floor(113, 121, 3)
checkpoint(4, 117, 3)

# A see-saw, and a wall of crates.
hinge = {"joint": "hinge", "joint.axis": [1, 0, 0], "joint.limits": [-0.22, 0.22]}
spring = {"joint.spring.frequency": 0.25, "joint.spring.damping": 0.6}
box("Seesaw", (0, 126.5, 2.85), (3.4, 10, 0.3), YELLOW, {"motion": "dynamic", "motion.mass": 150.0, **hinge, **spring})
box("Trestle", (0, 126.5, 0.5), (2, 0.6, 4), WHITE, parent=scenery)
waypoint(0, 122, 3)
floor(132, 146, 2.4)
checkpoint(5, 134, 2.4)
for row, count in enumerate((6, 5)):
    for place in range(count):
        center = (1.6 * (place - (count - 1) / 2), 140, 3 + 1.2 * row)
        box("Crate", center, (1.2, 1.2, 1.2), WOOD, {"motion": "dynamic", "motion.mass": 12.0})
waypoint(0, 136, 2.4)

# A pool, and a ladder out of it.
floor(146, 160, -1.5, material=WHITE)
box("Pool", (0, 153, 0), (9, 14, 3), WATER, {"water": 1})
for center, size in (((-4.75, 153, 0.1), (0.5, 14, 3.2)), ((4.75, 153, 0.1), (0.5, 14, 3.2)), ((0, 145.75, -1), (10, 0.5, 3.8))):
    box("Rim", center, size, WHITE)
floor(160, 168, 7, depth=10)
box("Ladder", (0, 159.95, 3.5), (4, 0.1, 7), DARK, {"climbable": 1})
for rung in range(10):
    box("Rung", (0, 159.85, 1.4 + 0.6 * rung), (4, 0.1, 0.14), YELLOW, parent=scenery)
checkpoint(6, 163, 7)

# A ship that rolls right over, about the middle line of its deck. In its trigger, down is towards the deck.
ship = empty("Ship", (0, 181.5, 7), {"shape": "box"})
animate(ship, "rotation_euler", 1, {0: 0, 60: 0, 180: 2 * pi})
box("Deck", (0, 0, -0.15), (5.4, 26, 0.3), WOOD, parent=ship)
box("Hull", (0, 0, -0.9), (4.2, 25, 1.2), RED, parent=ship)
for side in (-1, 1):
    box("Bulwark", (2.6 * side, 0, 0.25), (0.2, 26, 0.5), WHITE, parent=ship)
    box("Mast", (1.9 * side, 5 * side, 3.5), (0.3, 0.3, 7), DARK, parent=ship)
    box("Sail", (3.1 * side, 5 * side, 5.6), (2.4, 0.06, 2.4), PINK, ORNAMENT, ship)
    box("Cargo", (0, 4 * side, 0.4), (5, 0.8, 0.8), YELLOW, parent=ship)
empty("Aboard", (0, 0, 2.6), {"trigger": 1, "data.aboard": 1}, (3, 12.6, 2.4), ship)
waypoint(0, 166.5, 7, "Ship")
waypoint(0, 192.5, 7, "Ship")

floor(195, 213, 7)
checkpoint(7, 201, 7, RED)
for column in range(10):
    for row in range(2):
        box("Banner", (column - 4.5, 201, 11.7 + row), (1, 0.2, 1), (WHITE, DARK)[(column + row) % 2], parent=scenery)
for x in (-5.1, 5.1):
    box("Arch", (x, 201, 9.5), (0.3, 0.3, 7.4), WHITE, parent=scenery)
waypoint(0, 208, 7)

# The sea and the clouds show which way is down when the ship rolls.
box("Sea", (0, 100, -6.5), (800, 800, 1), SEA, parent=scenery)
for cloud in range(16):
    x, y, height = (-1) ** cloud * (34 + 14 * sin(2.3 * cloud)), 20 * cloud, 13 + 8 * sin(1.7 * cloud)
    for offset, radius in ((-4, 2.4), (0, 3.8), (4.2, 2.8)):
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=2, radius=radius, location=(x + offset, y, height))
        finish("Cloud", CLOUD, None, scenery).scale.z = 0.6

# As one mesh, the scenery takes a draw call for each colour.
for thing in scenery.children:
    thing.select_set(True)
bpy.ops.object.join()

scene.frame_set(0)
bpy.ops.export_scene.gltf(
    filepath=str(Path(__file__).with_suffix(".glb")),
    export_extras=True,
    export_normals=False,
    export_texcoords=False,
)
