"""Writes the example interior: python3 room.py interior.glb

A scene with lights gets a black environment, so the view and the daylight are emitters.
"""

import sys
from itertools import product
from math import sqrt
from pathlib import Path
from random import Random

import furniture
import materials as m
from glb import Scene
from shapes import box, sheet, tube

HALF_WIDTH, HALF_DEPTH, HEIGHT, WALL = 3.0, 3.0, 3.0, 0.2
WINDOW_CENTRES, WINDOW_WIDTH, SILL, LINTEL = (-1.2, 1.2), 1.8, 0.3, 2.7


def herringbone(scene: Scene) -> None:
    length, width = 0.72, 0.12
    plank = box(length - 0.001, 0.02, width - 0.001, 0.0015)
    random = Random(2)
    for column, row in product(range(-6, 7), range(-19, 20)):
        at = (column * length / sqrt(2), -0.02, (2 * row + column % 2) * width / sqrt(2))
        yaw = (45 if column % 2 else -45) + random.choice((0, 180))
        scene.add(plank, random.choice(m.PLANKS), at, yaw=yaw)
    scene.add(box(7, 0.1, 7), m.SOIL, (0, -0.11, 0))


def window(scene: Scene) -> None:
    height = LINTEL - SILL
    scene.add(sheet(WINDOW_WIDTH, height), m.PANE)
    furniture.frame(scene, (WINDOW_WIDTH - 0.04, height - 0.04), (0.05, 0.06), m.STEEL)
    for k in -1, 1:
        scene.add(box(0.025, height, 0.04), m.STEEL, (k * WINDOW_WIDTH / 6, -height / 2, 0))
    for k in -1, 0, 1:
        scene.add(box(WINDOW_WIDTH, 0.025, 0.036), m.STEEL, (0, k * height / 4, 0))


def window_wall(scene: Scene) -> None:
    """Like every wall, it is built along X with its inner face at z = 0."""
    length = 2 * (HALF_DEPTH + WALL)
    scene.add(box(length, SILL, WALL), m.PLASTER, (0, 0, -WALL / 2))
    scene.add(box(length, HEIGHT - LINTEL, WALL), m.PLASTER, (0, LINTEL, -WALL / 2))
    edges = [x + side * WINDOW_WIDTH / 2 for x in WINDOW_CENTRES for side in (-1, 1)]
    for start, end in zip([-length / 2, *edges[1::2]], [*edges[::2], length / 2], strict=True):
        pier = box(end - start, LINTEL - SILL + 0.02, WALL - 0.001)
        scene.add(pier, m.PLASTER, ((start + end) / 2, SILL - 0.01, -WALL / 2))
    for x in WINDOW_CENTRES:
        scene.add(box(WINDOW_WIDTH + 0.1, 0.035, 0.2), m.OAK, (x, SILL - 0.02, -0.04))
        with scene.group((x, (SILL + LINTEL) / 2, -0.14)):
            window(scene)
    scene.add(tube(0.012, (-2.8, 2.86, 0.13), (2.8, 2.86, 0.13)), m.BRASS)
    for x in -2.4, 0, 2.4:
        with scene.group((x, 0, 0.13)):
            furniture.curtain(scene, 0.55, 2.82)


def plain_wall(scene: Scene, is_panelled: bool) -> None:
    paint = m.SAGE if is_panelled else m.PLASTER
    scene.add(box(2 * (HALF_WIDTH + WALL), HEIGHT, WALL), paint, (0, 0, -WALL / 2))
    scene.add(box(2 * HALF_WIDTH, 0.14, 0.04, 0.008), paint)
    scene.add(box(2 * HALF_WIDTH, 0.1, 0.12, 0.045), m.PLASTER, (0, HEIGHT - 0.07, 0))
    if not is_panelled:
        return
    for (x, width), (y, height) in product(
        [(-2.3, 0.95), (-0.45, 2.35), (1.85, 1.85)], [(0.52, 0.5), (1.82, 1.75)]
    ):
        with scene.group((x, y, 0)):
            furniture.frame(scene, (width, height), (0.028, 0.03), paint)


def shell(scene: Scene) -> None:
    herringbone(scene)
    scene.add(
        box(2 * (HALF_WIDTH + WALL), 0.2, 2 * (HALF_DEPTH + WALL)),
        m.PLASTER,
        (0, HEIGHT - 0.005, 0),
    )
    with scene.group((-HALF_WIDTH, 0, 0), yaw=90):
        window_wall(scene)
    for at, yaw in ((0, 0, -HALF_DEPTH), 0), ((HALF_WIDTH, 0, 0), -90), ((0, 0, HALF_DEPTH), 180):
        with scene.group(at, yaw=yaw):
            plain_wall(scene, is_panelled=yaw == 0)


def daylight(scene: Scene) -> None:
    scene.sun((0.7, -0.36, -0.62), (1, 0.87, 0.7), 11)
    # The garden ends where the sun comes past it.
    scene.add(sheet(11, 7), m.GARDEN, (-5.6, 2.2, -4.4), yaw=80)
    for x in -1.6, 0.6:
        with scene.group((x, 1.7, HALF_DEPTH - 0.02), yaw=180):
            scene.add(sheet(1.6, 1.9), m.DAYLIGHT)
            furniture.frame(scene, (1.6, 1.9), (0.05, 0.06), m.STEEL)


def furnish(scene: Scene) -> None:
    with scene.group((-0.45, 0.001, -1.35)):
        scene.add(box(3.3, 0.012, 2.3, 0.005), m.LINEN)
        scene.add(sheet(3.28, 2.28), m.RUG, (0, 0.0125, 0), pitch=-90)
    for piece, at, yaw in [
        (furniture.sofa, (-0.45, 0, -2.42), 0),
        (furniture.coffee_table, (-0.3, 0.013, -1.05), 0),
        (furniture.armchair, (-1.85, 0.005, -0.75), 72),
        (furniture.fig_tree, (-2.3, 0, -2.35), 0),
        (furniture.fig_tree, (2.35, 0, 1.9), 70),  # For the mirror to show.
        (furniture.floor_lamp, (1.08, 0, -2.72), -25),
        (furniture.sideboard, (1.95, 0, -2.77), 0),
    ]:
        with scene.group(at, yaw=yaw):
            piece(scene)
    for x, art in zip((-0.9, 0), m.PRINTS, strict=True):
        with scene.group((x, 1.75, -HALF_DEPTH)):
            furniture.framed(scene, art)


def main(output: str) -> None:
    scene = Scene()
    shell(scene)
    daylight(scene)
    furnish(scene)
    scene.camera("room", (1.3, 1.25, 2.55), (-0.5, 1.0, -3), 40)
    scene.camera("table", (0.9, 0.85, 0.35), (-0.6, 0.6, -1.5), 34)
    scene.camera("window", (2.2, 1.2, 0.3), (-1.8, 1.0, -2.5), 38)
    Path(output).write_bytes(scene.to_bytes())


if __name__ == "__main__":
    main(sys.argv[1])
