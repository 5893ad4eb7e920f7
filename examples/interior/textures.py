"""Procedural pictures, as PNG files."""

import struct
import zlib
from collections.abc import Callable
from math import floor, hypot, sin
from random import Random

from shapes import Vector, mix

RANDOM = Random(1)
LATTICE = [RANDOM.random() for _ in range(256 * 256)]


def png(width: int, height: int, colour: Callable[[float, float], Vector]) -> bytes:
    """Paints with a function from the unit square to sRGB colours of 0 to 255."""

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = bytearray()
    for y in range(height):
        rows.append(0)
        rows.extend(min(int(c), 255) for x in range(width) for c in colour(x / width, y / height))
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    chunks = header, b"IDAT" + zlib.compress(rows), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def noise(x: float, y: float) -> float:
    """Smooth, from 0 to 1."""
    i, j = floor(x), floor(y)
    s, t = x - i, y - j
    s, t = s * s * (3 - 2 * s), t * t * (3 - 2 * t)
    at = (j * 256 + i) % (len(LATTICE) - 257)
    top = LATTICE[at] + (LATTICE[at + 1] - LATTICE[at]) * s
    bottom = LATTICE[at + 256] + (LATTICE[at + 257] - LATTICE[at + 256]) * s
    return top + (bottom - top) * t


def shade(colour: Vector, factor: float) -> Vector:
    return (colour[0] * factor, colour[1] * factor, colour[2] * factor)


def wood(u: float, v: float) -> Vector:
    rings = (v * 38 + 5 * noise(u * 3, v * 7)) % 1
    grain = 0.35 * rings**3 + 0.35 * noise(u * 9, v * 230) + 0.3 * noise(u * 2, v * 13)
    return mix((226, 192, 150), (160, 116, 76), grain)


def weave(_u: float, _v: float) -> Vector:
    return shade((255, 255, 255), 0.86 + 0.14 * RANDOM.random())


def rug(u: float, v: float) -> Vector:
    """Undyed wool with wavering diamonds."""
    x, y = u * 7 + 0.09 * noise(u * 40, v * 30), v * 4 + 0.09 * noise(u * 40 + 90, v * 30)
    line = abs(abs(x % 1 - 0.5) + abs(y % 1 - 0.5) - 0.5) < 0.008 + 0.02 * RANDOM.random()
    pile = 0.86 + 0.08 * RANDOM.random() + 0.06 * noise(u * 170, v * 130)
    return shade((92, 82, 76) if line else (240, 232, 216), pile)


def dunes(u: float, v: float) -> Vector:
    """A print of a sun above hills."""
    colour: Vector = (214, 110, 58) if hypot(u - 0.62, (v - 0.3) * 1.3) < 0.17 else (236, 222, 198)
    for i, layer in enumerate([(222, 172, 104), (176, 96, 66), (92, 112, 104), (38, 56, 66)]):
        if v > 0.47 + 0.125 * i + 0.06 * sin(u * (4.5 + i) + 2.3 * i):
            colour = layer
    return shade(colour, 0.95 + 0.05 * RANDOM.random())


def arches(u: float, v: float) -> Vector:
    """A print of nested arches."""
    radius = hypot(u - 0.5, min(v - 0.45, 0) * 1.3)
    colours = (38, 56, 66), (222, 172, 104), (176, 96, 66), (214, 190, 160)
    band, within = divmod(radius / 0.1, 1)
    is_inked = band < 4 and within < 0.85 and v < 0.88
    return shade(colours[int(band)] if is_inked else (236, 226, 208), 0.95 + 0.05 * RANDOM.random())


def garden(u: float, v: float) -> Vector:
    """Sky above rows of hazy trees."""
    colour = mix((150, 192, 245), (255, 250, 238), min(v * 1.7, 1))
    leaves = 0.6 * noise(u * 90, v * 60) + 0.4 * noise(u * 230, v * 150)
    for i, green in enumerate([(172, 188, 180), (134, 156, 116), (100, 126, 74)]):
        if v > 0.3 + 0.12 * i + 0.24 * noise(u * (9 + 3 * i), 20 * i) + 0.09 * leaves:
            colour = shade(green, 1 + (0.12 + 0.22 * i) * (leaves - 0.5))
    return colour
