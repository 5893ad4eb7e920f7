"""Smooth triangle meshes. Texture coordinates of boxes are in metres."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise, product
from math import copysign, cos, hypot, pi, sin, tau

Vector = tuple[float, ...]


@dataclass(eq=False)
class Mesh:
    positions: list[Vector] = field(default_factory=list)
    normals: list[Vector] = field(default_factory=list)
    uvs: list[Vector] = field(default_factory=list)
    indices: list[int] = field(default_factory=list)

    def join_grid(self, rows: int, columns: int) -> None:
        """Covers the last rows x columns vertices with triangles."""
        first = len(self.positions) - rows * columns
        for row, column in product(range(rows - 1), range(columns - 1)):
            a = first + row * columns + column
            for triangle in (a, a + columns, a + 1), (a + 1, a + columns, a + columns + 1):
                if len({self.positions[i] for i in triangle}) == 3:
                    self.indices += triangle


def mix(a: Vector, b: Vector, t: float) -> Vector:
    return tuple(x + (y - x) * t for x, y in zip(a, b, strict=True))


def minus(a: Vector, b: Vector) -> Vector:
    return tuple(x - y for x, y in zip(a, b, strict=True))


def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(v: Vector) -> Vector:
    return tuple(x / (hypot(*v) or 1) for x in v)


def along(points: Sequence[Vector], t: float) -> Vector:
    """The point at t, from 0 to 1, of a line through the points."""
    place = t * (len(points) - 1)
    index = min(int(place), len(points) - 2)
    return mix(points[index], points[index + 1], place - index)


def rounded(points: Sequence[Vector], times: int = 3) -> list[Vector]:
    """Cuts a line's corners, again and again."""
    line = list(points)
    for _ in range(times):
        line = [line[0], *(mix(a, b, t) for a, b in pairwise(line) for t in (0.25, 0.75)), line[-1]]
    return line


def surface(point: Callable[[float, float], Vector], rows: int, columns: int) -> Mesh:
    """Samples a function of the unit square."""
    mesh = Mesh()
    for row, column in product(range(rows + 1), range(columns + 1)):
        u, v = row / rows, column / columns
        mesh.positions.append(tuple(round(x, 6) for x in point(u, v)))
        mesh.uvs.append((u, 1 - v))
        u, v = (min(max(t, 2e-3), 1 - 2e-3) for t in (u, v))
        du = minus(point(u + 1e-3, v), point(u - 1e-3, v))
        dv = minus(point(u, v + 1e-3), point(u, v - 1e-3))
        mesh.normals.append(unit(cross(du, dv)))
    mesh.join_grid(rows + 1, columns + 1)
    return mesh


def sheet(width: float, height: float) -> Mesh:
    """Faces +Z."""
    return surface(lambda u, v: ((u - 0.5) * width, (v - 0.5) * height, 0), 1, 1)


@cache
def box(width: float, height: float, depth: float, radius: float = 0.003, puff: float = 0) -> Mesh:
    """Stands on the origin. Its edges have a radius, and its faces swell by `puff`."""
    inner = [side / 2 - radius for side in (width, height, depth)]
    steps = 4 if radius > 0.01 else 1
    stops = []
    for half in inner:
        edge = [half + radius * i / steps for i in range(steps + 1)]
        middle = [half * i / 4 for i in range(-3, 4)] if puff else []
        stops.append([-x for x in reversed(edge)] + middle + edge)
    mesh = Mesh()
    for axis, sign in product(range(3), (1, -1)):
        first, second = (axis + sign) % 3, (axis - sign) % 3
        for s, t in product(stops[first], stops[second]):
            on_cube = {axis: sign * (inner[axis] + radius), first: s, second: t}
            core = tuple(min(max(on_cube[i], -inner[i]), inner[i]) for i in range(3))
            normal = unit(tuple(on_cube[i] - core[i] for i in range(3)))
            a, b = core[first] / inner[first], core[second] / inner[second]
            reach = radius + puff * (1 - a * a) * (1 - b * b)
            x, y, z = (c + reach * n for c, n in zip(core, normal, strict=True))
            tilt = {
                axis: 0,
                first: 2 * puff * a * (1 - b * b) / inner[first] * (abs(a) < 1),
                second: 2 * puff * b * (1 - a * a) / inner[second] * (abs(b) < 1),
            }
            mesh.positions.append((x, y + height / 2, z))
            mesh.normals.append(unit(tuple(normal[i] + tilt[i] for i in range(3))))
            mesh.uvs.append((s, t) if inner[first] > inner[second] else (t, s))
        mesh.join_grid(len(stops[first]), len(stops[second]))
    return mesh


@cache
def lathe(*profile: Vector, flutes: int = 0) -> Mesh:
    """Turns (radius, height) points about +Y, with their corners rounded."""
    line = rounded(profile)

    def point(u: float, v: float) -> Vector:
        radius, y = along(line, v)
        radius *= 1 + 0.025 * sin(tau * u * flutes)
        return (radius * sin(tau * u), y, radius * cos(tau * u))

    mesh = surface(point, 6 * flutes or 40, len(line) - 1)
    mesh.uvs = [(x, y + z) for x, y, z in mesh.positions]
    return mesh


def disc(radius: float, height: float) -> Mesh:
    """Stands on the origin."""
    near = radius - min(height, radius) / 2
    return lathe((0, 0), (near, 0), (radius, 0), (radius, height), (near, height), (0, height))


def ball(radius: float) -> Mesh:
    def point(u: float, v: float) -> Vector:
        ring = radius * sin(pi * v)
        return (ring * sin(tau * u), -radius * cos(pi * v), ring * cos(tau * u))

    return surface(point, 32, 16)


@cache
def tube(radius: float, *path: Vector) -> Mesh:
    line = rounded(path) if len(path) > 2 else list(path)

    def point(u: float, v: float) -> Vector:
        ahead = unit(minus(along(line, min(v + 0.01, 1)), along(line, max(v - 0.01, 0))))
        side = unit(cross(ahead, (0.7, 0.05, 0.71)))
        rim = zip(along(line, v), side, cross(ahead, side), strict=True)
        return tuple(p + radius * (a * cos(tau * u) + b * sin(tau * u)) for p, a, b in rim)

    return surface(point, 10, len(line) - 1)


@cache
def pillow(width: float, height: float, depth: float) -> Mesh:
    """Stands on its lower seam, and faces +Z."""

    def point(u: float, v: float) -> Vector:
        x, y = -cos(tau * u), -cos(pi * v)
        fill = ((1 - x * x) * (1 - y * y)) ** 0.4 * (1 + 0.05 * sin(9 * x * y + 3 * x))
        return (
            width / 2 * x * (0.92 + 0.08 * y * y),
            height / 2 * (1 + y * (0.9 + 0.1 * x * x)),
            copysign(depth / 2 * fill, 0.5 - u),
        )

    return surface(point, 48, 24)


@cache
def leaf(length: float, width: float) -> Mesh:
    """Grows along +Z from a short stalk, and droops."""

    def point(u: float, v: float) -> Vector:
        blade = max(u - 0.12, 0) / 0.88
        x = (v - 0.5) * (width * sin(pi * blade**0.9) ** 0.7 + 0.03 * width * (1 - u))
        return (x, abs(x) * (0.35 + 0.15 * sin(14 * u)) - 0.3 * length * u * u, length * u)

    return surface(point, 16, 4)
