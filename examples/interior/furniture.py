"""Pieces of furniture, each standing on the origin and facing +Z. Lengths are in metres."""

from itertools import product
from math import cos, pi, sin, tau
from random import Random

import materials as m
from glb import Material, Scene
from shapes import (
    Vector,
    along,
    ball,
    box,
    disc,
    lathe,
    leaf,
    pillow,
    rounded,
    sheet,
    surface,
    tube,
)


def legs(scene: Scene, x: float, z: float, height: float) -> None:
    leg = lathe((0, 0), (0.013, 0), (0.014, 0.01), (0.025, height), (0.025, height + 0.02))
    for side, end in product((-1, 1), repeat=2):
        scene.add(leg, m.WALNUT, (side * x, 0, end * z))


def sofa(scene: Scene) -> None:
    legs(scene, 1.08, 0.36, 0.14)
    scene.add(box(2.3, 0.16, 0.9, 0.04), m.LINEN, (0, 0.14, 0))
    scene.add(box(2.3, 0.6, 0.18, 0.07), m.LINEN, (0, 0.14, -0.39))
    for side in -1, 1:
        scene.add(box(0.22, 0.48, 0.98, 0.095, 0.008), m.LINEN, (side * 1.16, 0.14, 0.01))
        scene.add(box(1.04, 0.15, 0.78, 0.055, 0.025), m.LINEN, (side * 0.525, 0.3, 0.11))
        scene.add(box(1.03, 0.44, 0.17, 0.07, 0.03), m.LINEN, (side * 0.52, 0.45, -0.18), pitch=-13)
    scene.add(pillow(0.52, 0.5, 0.2), m.RUST, (-0.8, 0.44, 0.1), yaw=24, pitch=-22)
    scene.add(pillow(0.44, 0.38, 0.17), m.OCHRE, (-0.47, 0.46, 0.17), yaw=6, pitch=-30, roll=-4)
    scene.add(pillow(0.52, 0.48, 0.2), m.INDIGO, (0.8, 0.44, 0.1), yaw=-22, pitch=-23)
    drape = rounded(
        [
            (0.62, -0.5),
            (0.78, -0.5),
            (0.95, -0.33),
            (0.92, -0.16),
            (0.53, -0.03),
            (0.485, 0.05),
            (0.495, 0.3),
            (0.48, 0.53),
            (0.36, 0.53),
            (0.17, 0.52),
        ]
    )

    def blanket(u: float, v: float) -> Vector:
        y, z = along(drape, 1 - v)
        fold = 0.009 * (1 + sin(u * 24 + 2.5 * sin(v * 7 + u * 3)))
        return (0.12 + 0.4 * u + 0.04 * sin(v * 5), y + fold, z + fold)

    scene.add(surface(blanket, 48, 60), m.OCHRE)


def armchair(scene: Scene) -> None:
    scene.add(box(0.6, 0.13, 0.62, 0.05, 0.025), m.RUST, (0, 0.28, 0.04), pitch=-6)
    scene.add(box(0.6, 0.52, 0.12, 0.05, 0.025), m.RUST, (0, 0.36, -0.25), pitch=-18)
    scene.add(box(0.66, 0.035, 0.58, 0.012), m.WALNUT, (0, 0.25, 0.03), pitch=-6)
    for x in -0.34, 0.34:
        scene.add(tube(0.019, (x, 0, 0.36), (x, 0.55, 0.27)), m.WALNUT)
        scene.add(tube(0.019, (x, 0, -0.42), (x, 0.51, -0.2)), m.WALNUT)
        scene.add(box(0.065, 0.028, 0.7, 0.012), m.WALNUT, (x, 0.52, 0.02), pitch=-5)


def book_stack(scene: Scene, at: Vector, count: int) -> None:
    for i in range(count):
        with scene.group((at[0], at[1] + 0.03 * i, at[2]), yaw=20 - 13 * i):
            width, depth, cover = 0.29 - 0.025 * i, 0.21 - 0.015 * i, m.COVERS[1 + 3 * i % 5]
            scene.add(box(width - 0.008, 0.024, depth - 0.006), m.PLASTER, (0, 0.003, 0))
            scene.add(box(width, 0.03, 0.004, 0.001), cover, (0, 0, depth / 2))
            for y in 0, 0.027:
                scene.add(box(width, 0.003, depth, 0.001), cover, (0, y, 0))


def branches(
    scene: Scene, count: int, height: float, spread: float, size: Vector, leaves: int
) -> None:
    random = Random(count)
    for i in range(count):
        top, reach = height * random.uniform(0.7, 1), spread * random.uniform(0.5, 1)
        path = [(0, 0, 0.01), (0, top * 0.5, reach * 0.25), (0, top, reach)]
        with scene.group((0, 0, 0), yaw=360 * i / count + random.uniform(0, 40)):
            scene.add(tube(height * 0.005, *path), m.BARK)
            for k in range(1, leaves + 1):
                at = along(rounded(path), 0.42 + 0.4 * k / leaves + 0.18 * (k == leaves))
                pitch, roll = random.uniform(-65, -10), random.uniform(-25, 25)
                scene.add(
                    leaf(*size), random.choice(m.LEAVES), at, yaw=137.5 * k, pitch=pitch, roll=roll
                )


def pot(scene: Scene, radius: float, height: float, material: Material) -> None:
    outline = [
        (0, 0),
        (0.7, 0),
        (0.8, 0.03),
        (1, 0.6),
        (1, 0.98),
        (0.96, 1),
        (0.9, 0.98),
        (0.9, 0.8),
    ]
    scene.add(lathe(*((r * radius, y * height) for r, y in outline), flutes=28), material)
    scene.add(disc(0.92 * radius, 0.01), m.SOIL, (0, 0.87 * height, 0))


def fig_tree(scene: Scene) -> None:
    pot(scene, 0.23, 0.44, m.PORCELAIN)
    with scene.group((0, 0.38, 0)):
        branches(scene, 5, 1.75, 0.42, (0.3, 0.18), 15)


def coffee_table(scene: Scene) -> None:
    scene.add(lathe((0.27, 0), (0.27, 0.1), (0.27, 0.34), flutes=36), m.WALNUT)
    scene.add(disc(0.54, 0.035), m.WALNUT, (0, 0.335, 0))
    with scene.group((0, 0.3705, 0)):
        book_stack(scene, (-0.24, 0, 0.18), 2)
        with scene.group((0.27, 0, 0.14)):
            scene.add(
                lathe((0, 0), (0.07, 0), (0.16, 0.07), (0.158, 0.075), (0.07, 0.008), (0, 0.008)),
                m.BRASS,
            )
            for at in (-0.04, 0.052, 0.02), (0.04, 0.052, 0.025), (0, 0.052, -0.045):
                scene.add(ball(0.038), m.ORANGE, at)
        with scene.group((-0.02, 0, -0.17)):
            outside = (0, 0), (0.07, 0), (0.11, 0.09), (0.035, 0.19), (0.03, 0.25), (0.036, 0.27)
            inside = (
                (0.031, 0.27),
                (0.025, 0.25),
                (0.03, 0.188),
                (0.104, 0.09),
                (0.066, 0.012),
                (0, 0.012),
            )
            scene.add(lathe(*outside, *inside), m.GLASS)
            with scene.group((0, 0.014, 0)):
                branches(scene, 3, 0.62, 0.15, (0.07, 0.035), 12)


def floor_lamp(scene: Scene) -> None:
    scene.add(disc(0.16, 0.025), m.BRASS)
    scene.add(
        tube(0.011, (0, 0, 0), (0, 1.5, 0), (0, 1.98, 0), (0, 2.02, 0.42), (0, 1.8, 0.45)), m.BRASS
    )
    scene.add(lathe((0.07, 0), (0.05, 0.035), (0, 0.045)), m.BRASS, (0, 1.775, 0.45))
    scene.add(ball(0.135), m.OPAL, (0, 1.66, 0.45))


def sideboard(scene: Scene) -> None:
    legs(scene, 0.52, 0.14, 0.2)
    scene.add(box(1.24, 0.54, 0.4, 0.02), m.OAK, (0, 0.2, 0))
    for i in range(40):
        scene.add(box(0.024, 0.48, 0.02, 0.008), m.OAK, ((i - 19.5) * 0.0295, 0.23, 0.203))
    for x in -0.045, 0.045:
        scene.add(ball(0.014), m.BRASS, (x, 0.56, 0.228))
    random = Random(4)
    for i in range(8):
        book = box(0.03, random.uniform(0.19, 0.26), 0.16)
        scene.add(
            book, m.COVERS[i % len(m.COVERS)], (-0.52 + 0.032 * i, 0.74, random.uniform(0, 0.02))
        )
    scene.add(
        lathe((0, 0), (0.06, 0), (0.13, 0.14), (0.03, 0.26), (0.025, 0.33), (0.04, 0.36)),
        m.PORCELAIN,
        (0.36, 0.74, -0.02),
    )
    with scene.group((0.08, 0.74, 0.04)):
        pot(scene, 0.075, 0.12, m.TERRACOTTA)
        with scene.group((0, 0.1, 0)):
            branches(scene, 7, 0.17, 0.1, (0.085, 0.055), 4)
    with scene.group((0, 1.62, -0.22), pitch=90):
        scene.add(disc(0.43, 0.025), m.BRASS)
        scene.add(
            surface(lambda u, v: (0.41 * v * cos(tau * u), 0.026, 0.41 * v * sin(tau * u)), 64, 1),
            m.MIRROR,
        )


def framed(scene: Scene, art: Material) -> None:
    """Hangs by its centre."""
    scene.add(sheet(0.76, 0.96), m.CURTAIN, (0, 0, 0.015))
    scene.add(sheet(0.6, 0.78), art, (0, 0, 0.017))
    frame(scene, (0.76, 0.96), (0.022, 0.06), m.OAK)


def frame(scene: Scene, size: Vector, bar: Vector, material: Material) -> None:
    """Four bars of a width and depth, around the origin."""
    (width, height), (thickness, depth) = size, bar
    for side in -1, 1:
        scene.add(
            box(thickness, height - thickness, depth),
            material,
            (side * width / 2, (thickness - height) / 2, 0),
        )
        scene.add(
            box(width + thickness, thickness, depth),
            material,
            (0, (side * height - thickness) / 2, 0),
        )


def curtain(scene: Scene, width: float, height: float) -> None:
    def point(u: float, v: float) -> Vector:
        sway = 0.7 * (1 - v) * sin(u * 11 + v * 2)
        return (
            (u - 0.5) * width * (1.1 - 0.15 * v),
            0.02 + v * height,
            0.04 * sin(u * 11 * pi + sway),
        )

    scene.add(surface(point, 88, 10), m.CURTAIN)
