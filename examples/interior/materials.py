"""The room's palette, in linear RGB."""

from dataclasses import replace

import textures
from glb import Material

PLASTER = Material((0.8, 0.77, 0.72))
SAGE = Material((0.2, 0.28, 0.25), roughness=0.7)
STEEL = Material((0.015, 0.015, 0.017), roughness=0.45)
BRASS = Material((0.9, 0.66, 0.3), roughness=0.22, metallic=1)
MIRROR = Material((0.92, 0.92, 0.92), roughness=0, metallic=1)
PANE = Material((1, 1, 1), roughness=0, transmission=1)
GLASS = Material((0.93, 0.98, 0.96), roughness=0, transmission=1, solid=True)
PORCELAIN = Material((0.82, 0.8, 0.75), roughness=0.2)
TERRACOTTA = Material((0.5, 0.2, 0.1), roughness=0.7)
SOIL = Material((0.03, 0.02, 0.015))
BARK = Material((0.12, 0.08, 0.04))
ORANGE = Material((0.85, 0.3, 0.02), roughness=0.4)
LEAVES = [Material((0.035 * k, 0.11 * k, 0.02), roughness=0.35) for k in (0.8, 1.3, 1.9)]
COVERS = [
    Material(colour, roughness=0.6)
    for colour in [
        (0.7, 0.65, 0.55),
        (0.03, 0.06, 0.09),
        (0.42, 0.13, 0.06),
        (0.6, 0.4, 0.14),
        (0.75, 0.73, 0.68),
        (0.14, 0.2, 0.17),
    ]
]

OAK = Material((0.9, 0.88, 0.85), roughness=0.38, picture=textures.png(256, 512, textures.wood))
WALNUT = replace(OAK, colour=(0.3, 0.22, 0.19))
PLANKS = [
    replace(OAK, colour=(k, k * k**0.1, k * k**0.2), tiling=2.3 - k)
    for k in (0.6, 0.68, 0.76, 0.84, 0.92)
]

LINEN = Material((0.78, 0.72, 0.63), picture=textures.png(128, 128, textures.weave), tiling=2)
RUST = replace(LINEN, colour=(0.46, 0.12, 0.04), sheen=0.12)
OCHRE = replace(LINEN, colour=(0.66, 0.38, 0.08))
INDIGO = replace(LINEN, colour=(0.04, 0.08, 0.12))
CURTAIN = Material((0.85, 0.82, 0.76))
RUG = Material((0.9, 0.9, 0.9), picture=textures.png(640, 448, textures.rug))
PRINTS = [
    Material((1, 1, 1), picture=textures.png(300, 390, art))
    for art in (textures.dunes, textures.arches)
]

OPAL = Material((1, 0.62, 0.3), glow=14)
DAYLIGHT = Material((0.9, 0.94, 1), glow=3.4)
GARDEN = Material((1, 1, 1), glow=2.2, picture=textures.png(512, 320, textures.garden))
