"""Mitsuba 3's path tracer, on a diffuse twin."""

import io
import json
import os
import struct
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np
from noise import TwoSeeds, two_seeds
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from scenes import Scene, Size
from timing import timed

COMPONENTS = {5121: np.uint8, 5123: np.uint16, 5125: np.uint32, 5126: np.float32}


class Glb:
    """Reads as much of glTF as the twins use: root nodes, and tightly packed accessors."""

    def __init__(self, file: Path) -> None:
        data = file.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json, self.binary = json.loads(data[20 : 20 + length]), data[28 + length :]

    def view(self, index: int) -> bytes:
        view = self.json["bufferViews"][index]
        return self.binary[view.get("byteOffset", 0) :][: view["byteLength"]]

    def array(self, index: int) -> NDArray[Any]:
        accessor = self.json["accessors"][index]
        return np.frombuffer(
            self.view(accessor["bufferView"]), COMPONENTS[accessor["componentType"]]
        )

    def reflectance(self, material: dict[str, Any]) -> dict[str, Any]:
        pbr = material["pbrMetallicRoughness"]
        factor = pbr["baseColorFactor"][:3]
        if "baseColorTexture" not in pbr:
            return {"type": "rgb", "value": factor}
        source = self.json["images"][
            self.json["textures"][pbr["baseColorTexture"]["index"]]["source"]
        ]
        srgb = (
            np.asarray(Image.open(io.BytesIO(self.view(source["bufferView"]))).convert("RGB")) / 255
        )
        linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4) * factor
        return {"type": "bitmap", "bitmap": mi.Bitmap(linear.astype(np.float32)), "raw": True}

    def shapes(self, primitive: dict[str, Any], bsdfs: list[Any]) -> list[Any]:
        """Mitsuba's lamps shine to one side, so a lamp becomes two, a hair apart."""
        material = self.json["materials"][primitive["material"]]
        extension = material["extensions"].get("KHR_materials_emissive_strength", {})
        emission = np.multiply(
            material.get("emissiveFactor", 0), extension.get("emissiveStrength", 1)
        )
        points = self.array(primitive["attributes"]["POSITION"]).reshape(-1, 3)
        faces = self.array(primitive["indices"]).reshape(-1, 3).astype(np.uint32)
        sides = [(points, faces)]
        if emission.any():
            a, b, c = points[faces[0]]
            normal = np.cross(b - a, c - a)
            sides.append((points - 1e-4 * normal / np.linalg.norm(normal), faces[:, ::-1]))
        uvs = primitive["attributes"].get("TEXCOORD_0")
        meshes = []
        for vertices, triangles in sides:
            properties = mi.Properties()
            properties["bsdf"] = bsdfs[primitive["material"]]
            if emission.any():
                radiance = {"type": "rgb", "value": emission.tolist()}
                properties["emitter"] = mi.load_dict({"type": "area", "radiance": radiance})
            mesh = mi.Mesh("", len(vertices), len(triangles), properties, False, uvs is not None)
            buffers = mi.traverse(mesh)
            buffers["vertex_positions"], buffers["faces"] = vertices.ravel(), triangles.ravel()
            if uvs is not None:
                buffers["vertex_texcoords"] = self.array(uvs)
            buffers.update()
            meshes.append(mesh)
        return meshes


def describe_camera(
    position: ArrayLike, target: ArrayLike, up: ArrayLike, fov: float, size: Size
) -> dict[str, Any]:
    return {
        "type": "perspective",
        "fov": np.degrees(fov),
        "fov_axis": "y",
        "to_world": mi.ScalarTransform4f().look_at(position, target, up),
        "sampler": {"type": "multijitter"},
        "film": {"type": "hdrfilm", "width": size[0], "height": size[1], "filter": {"type": "box"}},
    }


def describe(scene: Scene, glb: Glb, size: Size) -> dict[str, Any]:
    bsdfs = [
        mi.load_dict(
            {
                "type": "twosided",
                "side": {"type": "diffuse", "reflectance": glb.reflectance(material)},
            }
        )
        for material in glb.json["materials"]
    ]
    parts: list[Any] = [{"type": "path", "max_depth": 32}]
    if any(scene.environment):
        parts.append({"type": "constant", "radiance": {"type": "rgb", "value": scene.environment}})
    for node in glb.json["nodes"]:
        _, up, back, position = np.reshape(node.get("matrix", np.eye(4)), (4, 4))[:, :3]
        if "mesh" in node:
            for primitive in glb.json["meshes"][node["mesh"]]["primitives"]:
                parts += glb.shapes(primitive, bsdfs)
        elif "camera" in node:
            lens = glb.json["cameras"][node["camera"]]["perspective"]
            parts.append(describe_camera(position, position - back, up, lens["yfov"], size))
        elif "extensions" in node:
            sun = glb.json["extensions"]["KHR_lights_punctual"]["lights"][0]
            irradiance = {"type": "rgb", "value": [sun["intensity"] * c for c in sun["color"]]}
            parts.append(
                {"type": "directional", "direction": (-back).tolist(), "irradiance": irradiance}
            )
    return {"type": "scene", **{f"part{i}": part for i, part in enumerate(parts)}}


def render_twice(scene: Scene, twin: Path, size: Size, samples: int) -> TwoSeeds:
    mi.set_variant("scalar_rgb")  # The LLVM variant aborts with Debian 12's LLVM on some CPUs.
    loaded = mi.load_dict(describe(scene, Glb(twin), size))
    return two_seeds(
        lambda seed: timed(
            os.getpid(), lambda: np.array(mi.render(loaded, spp=samples, seed=seed), np.float64)
        )
    )
