"""Reads as much of glTF as the benchmark's scenes use: root nodes, and tightly packed accessors."""

import io
import json
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

COMPONENTS = {5121: np.uint8, 5123: np.uint16, 5125: np.uint32, 5126: np.float32}


@dataclass(frozen=True)
class Sheet:
    """Triangles that shine, if at all, to their front alone."""

    points: NDArray[np.float32]
    faces: NDArray[np.uint32]
    uvs: NDArray[np.float32] | None
    material: int


class Glb:
    def __init__(self, file: Path) -> None:
        data = file.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json = json.loads(data[20 : 20 + length])
        self.binary = memoryview(data)[28 + length :]

    def view(self, index: int) -> memoryview:
        view = self.json["bufferViews"][index]
        return self.binary[view.get("byteOffset", 0) :][: view["byteLength"]]

    def array(self, index: int, columns: int) -> NDArray[Any]:
        accessor = self.json["accessors"][index]
        kind = COMPONENTS[accessor["componentType"]]
        return np.frombuffer(self.view(accessor["bufferView"]), kind).reshape(-1, columns)

    def primitives(self, node: dict[str, Any]) -> list[dict[str, Any]]:
        return self.json["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []

    def reflectance(self, material: dict[str, Any]) -> NDArray[np.float32]:
        """Linear: one colour, or rows of them."""
        pbr = material["pbrMetallicRoughness"]
        factor = np.array(pbr["baseColorFactor"][:3], np.float32)
        if "baseColorTexture" not in pbr:
            return factor
        texture = self.json["textures"][pbr["baseColorTexture"]["index"]]
        file = io.BytesIO(self.view(self.json["images"][texture["source"]]["bufferView"]))
        srgb = np.arange(256, dtype=np.float32) / 255
        linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
        return linear[np.asarray(Image.open(file).convert("RGB"))] * factor

    @staticmethod
    def emission(material: dict[str, Any]) -> NDArray[np.float64]:
        extension = material.get("extensions", {}).get("KHR_materials_emissive_strength", {})
        return np.multiply(material.get("emissiveFactor", 0), extension.get("emissiveStrength", 1))

    def sheets(self) -> Iterator[Sheet]:
        """The peers' lamps shine to one side, so a lamp becomes two, a hair apart."""
        for node in self.json["nodes"]:
            for primitive in self.primitives(node):
                attributes, material = primitive["attributes"], primitive["material"]
                points = self.array(attributes["POSITION"], 3)
                faces = self.array(primitive["indices"], 3).astype(np.uint32)
                uvs = (
                    self.array(attributes["TEXCOORD_0"], 2) if "TEXCOORD_0" in attributes else None
                )
                yield Sheet(points, faces, uvs, material)
                if self.emission(self.json["materials"][material]).any():
                    a, b, c = points[faces[0]]
                    normal = np.cross(b - a, c - a)
                    behind = points - 1e-4 * normal / np.linalg.norm(normal)
                    yield Sheet(behind, faces[:, ::-1], uvs, material)

    def suns(self) -> Iterator[tuple[list[float], list[float]]]:
        """The direction that each shines in, and its irradiance."""
        for node in self.json["nodes"]:
            if light := node.get("extensions", {}).get("KHR_lights_punctual"):
                sun = self.json["extensions"]["KHR_lights_punctual"]["lights"][light["light"]]
                direction = [-back for back in node["matrix"][8:11]]
                yield direction, [sun["intensity"] * channel for channel in sun["color"]]
