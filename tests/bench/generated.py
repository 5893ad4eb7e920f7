"""Scenes of any size, as .glb files."""

import json
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

EYE = 3.5  # The camera stands here on +Z.
FOV = 0.9
GREY = {
    "doubleSided": True,
    "pbrMetallicRoughness": {"baseColorFactor": [0.7, 0.7, 0.7, 1], "metallicFactor": 0},
}


@dataclass(frozen=True)
class Mesh:
    points: Points
    indices: NDArray[np.int64]
    material: object  # As in glTF.


def ball(rings: int) -> tuple[Points, NDArray[np.int64]]:
    """4 * rings^2 triangles of a unit sphere."""
    polar, turn = np.meshgrid(
        np.linspace(0, np.pi, rings + 1), np.linspace(0, 2 * np.pi, 2 * rings + 1)
    )
    points = np.stack(
        [np.sin(polar) * np.cos(turn), np.cos(polar), np.sin(polar) * np.sin(turn)], 2
    )
    at = np.arange(polar.size).reshape(polar.shape)
    a, b, c, d = at[:-1, :-1], at[1:, :-1], at[1:, 1:], at[:-1, 1:]
    return points.reshape(-1, 3), np.stack([a, b, c, a, c, d], 2).ravel()


def box() -> tuple[Points, NDArray[np.int64]]:
    """From -1 to 1."""
    sides = np.array(
        [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
    )
    return 2.0 * np.array(list(np.ndindex(2, 2, 2))) - 1, sides[:, [0, 1, 2, 0, 2, 3]].ravel()


def write_ball_scene(file: Path, triangles: int, lights: list[list[float]], room: bool) -> Path:
    """A grey unit ball and point lights, in a round room or in the open."""
    meshes = [Mesh(*ball(round((triangles / 4) ** 0.5)), GREY)]
    if room:
        points, indices = ball(12)
        meshes.append(Mesh(4 * points, indices, GREY))
    return write_scene(file, meshes, lights)


def write_scene(file: Path, meshes: list[Mesh], lights: list[list[float]]) -> Path:
    """The lights are points of intensity 1."""
    parts = []
    for mesh in meshes:
        parts += [mesh.points.astype("<f4").tobytes(), mesh.indices.astype("<u4").tobytes()]
    starts = np.cumsum([0, *map(len, parts)]).tolist()
    nodes: list[object] = [{"camera": 0, "translation": [0, 0, EYE]}]
    nodes += [{"mesh": i} for i in range(len(meshes))]
    nodes += [
        {"translation": p, "extensions": {"KHR_lights_punctual": {"light": 0}}} for p in lights
    ]
    document = {
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}},
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "cameras": [{"type": "perspective", "perspective": {"yfov": FOV, "znear": 0.01}}],
        "materials": [mesh.material for mesh in meshes],
        "meshes": [
            {
                "primitives": [
                    {"attributes": {"POSITION": 2 * i}, "indices": 2 * i + 1, "material": i}
                ]
            }
            for i in range(len(meshes))
        ],
        "accessors": [
            {"bufferView": i, "componentType": 5125, "type": "SCALAR", "count": len(part) // 4}
            if i % 2
            else {"bufferView": i, "componentType": 5126, "type": "VEC3", "count": len(part) // 12}
            for i, part in enumerate(parts)
        ],
        "bufferViews": [
            {"buffer": 0, "byteOffset": starts[i], "byteLength": len(part)}
            for i, part in enumerate(parts)
        ],
        "buffers": [{"byteLength": starts[-1]}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    head = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + starts[-1], len(text), b"JSON")
    file.write_bytes(b"".join([head, text, struct.pack("<I4s", starts[-1], b"BIN"), *parts]))
    return file
