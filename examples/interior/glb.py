"""Writes a binary glTF file."""

import json
import struct
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from math import atan2, cos, degrees, hypot, radians, sin
from typing import Any

from shapes import Mesh, Vector, minus

Json = dict[str, Any]


@dataclass(frozen=True)
class Material:
    colour: Vector
    roughness: float = 0.9
    metallic: float = 0
    picture: bytes = b""
    tiling: float = 1
    glow: float = 0
    transmission: float = 0
    solid: bool = False
    sheen: float = 0


def quaternion(yaw: float, pitch: float, roll: float) -> Vector:
    (sy, cy), (sp, cp), (sr, cr) = (
        (sin(radians(a / 2)), cos(radians(a / 2))) for a in (yaw, pitch, roll)
    )
    return (
        cy * sp * cr + sy * cp * sr,
        sy * cp * cr - cy * sp * sr,
        cy * cp * sr - sy * sp * cr,
        cy * cp * cr + sy * sp * sr,
    )


class Scene:
    """Angles are in degrees. What is added twice is stored once."""

    def __init__(self) -> None:
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self.indices: dict[object, int] = {}
        self.binary = bytearray()
        self.siblings: list[int] = []

    def add(self, mesh: Mesh, material: Material, at: Vector = (0, 0, 0), **angles: float) -> None:
        if (mesh, material) not in self.indices:
            self.indices[mesh, material] = self._append("meshes", self._mesh(mesh, material))
        self._node({"mesh": self.indices[mesh, material]}, at, **angles)

    @contextmanager
    def group(self, at: Vector, **angles: float) -> Iterator[None]:
        outer, self.siblings = self.siblings, []
        yield
        children, self.siblings = self.siblings, outer
        self._node({"children": children}, at, **angles)

    def camera(self, name: str, at: Vector, target: Vector, fov: float) -> None:
        lens = {"yfov": radians(fov), "aspectRatio": 16 / 9, "znear": 0.05}
        index = self._append("cameras", {"type": "perspective", "perspective": lens})
        self._aim({"name": name, "camera": index}, at, minus(target, at))

    def sun(self, direction: Vector, colour: Vector, irradiance: float) -> None:
        light = {"type": "directional", "color": colour, "intensity": irradiance}
        extension = {"KHR_lights_punctual": {"light": self._append("lights", light)}}
        self._aim({"extensions": extension}, (0, 0, 0), direction)

    def to_bytes(self) -> bytes:
        lists = dict(self.lists)
        used = {name for material in lists["materials"] for name in material["extensions"]}
        document = {
            "asset": {"version": "2.0"},
            "extensionsUsed": sorted({*used, "KHR_lights_punctual", "KHR_texture_transform"}),
            "extensions": {"KHR_lights_punctual": {"lights": lists.pop("lights")}},
            "buffers": [{"byteLength": len(self.binary)}],
            "samplers": [{"wrapS": 33648, "wrapT": 33648}],  # Mirrored, so any picture tiles.
            "scenes": [{"nodes": self.siblings}],
        }
        text = json.dumps(document | lists).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def _append(self, name: str, entry: Json) -> int:
        self.lists[name].append(entry)
        return len(self.lists[name]) - 1

    def _node(
        self, node: Json, at: Vector, yaw: float = 0, pitch: float = 0, roll: float = 0
    ) -> None:
        pose = {"translation": at, "rotation": quaternion(yaw, pitch, roll)}
        self.siblings.append(self._append("nodes", node | pose))

    def _aim(self, node: Json, at: Vector, direction: Vector) -> None:
        x, y, z = direction
        self._node(node, at, degrees(atan2(-x, -z)), degrees(atan2(y, hypot(x, z))))

    def _view(self, data: bytes) -> int:
        if data not in self.indices:
            view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
            self.indices[data] = self._append("bufferViews", view)
            self.binary += data + bytes(-len(data) % 4)
        return self.indices[data]

    def _vectors(self, vectors: list[Vector]) -> int:
        count, width = len(vectors), len(vectors[0])
        view = self._view(struct.pack(f"<{count * width}f", *chain(*vectors)))
        columns = list(zip(*vectors, strict=True))
        accessor = {
            "bufferView": view,
            "componentType": 5126,
            "type": f"VEC{width}",
            "count": count,
        }
        bounds = {"min": list(map(min, columns)), "max": list(map(max, columns))}
        return self._append("accessors", accessor | bounds)

    def _mesh(self, mesh: Mesh, material: Material) -> Json:
        if material not in self.indices:
            self.indices[material] = self._append("materials", self._material(material))
        count = len(mesh.indices)
        view = self._view(struct.pack(f"<{count}I", *mesh.indices))
        indices = {"bufferView": view, "componentType": 5125, "type": "SCALAR", "count": count}
        arrays = {"POSITION": mesh.positions, "NORMAL": mesh.normals, "TEXCOORD_0": mesh.uvs}
        primitive = {
            "attributes": {name: self._vectors(array) for name, array in arrays.items()},
            "indices": self._append("accessors", indices),
            "material": self.indices[material],
        }
        return {"primitives": [primitive]}

    def _texture(self, picture: bytes, tiling: float) -> Json:
        key = "texture", picture
        if key not in self.indices:
            image = self._append(
                "images", {"bufferView": self._view(picture), "mimeType": "image/png"}
            )
            self.indices[key] = self._append("textures", {"source": image, "sampler": 0})
        transform = {"KHR_texture_transform": {"scale": [tiling, tiling]}}
        return {"index": self.indices[key], "extensions": transform}

    def _material(self, source: Material) -> Json:
        pbr: Json = {
            "baseColorFactor": (0, 0, 0, 1) if source.glow else (*source.colour, 1),
            "roughnessFactor": source.roughness,
            "metallicFactor": source.metallic,
        }
        extensions: Json = {}
        material = {"pbrMetallicRoughness": pbr, "doubleSided": True, "extensions": extensions}
        extra: Json = {}
        if source.picture:
            owner, slot = (extra, "emissiveTexture") if source.glow else (pbr, "baseColorTexture")
            owner[slot] = self._texture(source.picture, source.tiling)
        if source.glow:
            extra["emissiveFactor"] = source.colour
            extensions["KHR_materials_emissive_strength"] = {"emissiveStrength": source.glow}
        if source.transmission:
            extensions["KHR_materials_transmission"] = {"transmissionFactor": source.transmission}
        if source.solid:
            extensions["KHR_materials_volume"] = {"thicknessFactor": 0.01}
        if source.sheen:
            sheen = {"sheenColorFactor": [source.sheen] * 3, "sheenRoughnessFactor": 0.5}
            extensions["KHR_materials_sheen"] = sheen
        return material | extra
