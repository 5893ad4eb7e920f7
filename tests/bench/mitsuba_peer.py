"""Mitsuba 3's path tracer, on a diffuse twin."""

import os
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np
from noise import TwoSeeds, two_seeds
from numpy.typing import ArrayLike
from scene_file import Glb, Sheet
from scenes import Scene, Size
from timing import timed


def reflectance(glb: Glb, material: dict[str, Any]) -> dict[str, Any]:
    color = glb.reflectance(material)
    if color.ndim == 1:
        return {"type": "rgb", "value": color.tolist()}
    return {"type": "bitmap", "bitmap": mi.Bitmap(color), "raw": True}


def shape(glb: Glb, sheet: Sheet, bsdfs: list[Any]) -> Any:
    properties = mi.Properties()
    properties["bsdf"] = bsdfs[sheet.material]
    if (emission := glb.emission(glb.json["materials"][sheet.material])).any():
        radiance = {"type": "rgb", "value": emission.tolist()}
        properties["emitter"] = mi.load_dict({"type": "area", "radiance": radiance})
    mesh = mi.Mesh(
        "", len(sheet.points), len(sheet.faces), properties, False, sheet.uvs is not None
    )
    buffers = mi.traverse(mesh)
    buffers["vertex_positions"], buffers["faces"] = sheet.points.ravel(), sheet.faces.ravel()
    if sheet.uvs is not None:
        buffers["vertex_texcoords"] = sheet.uvs.ravel()
    buffers.update()
    return mesh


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
                "side": {"type": "diffuse", "reflectance": reflectance(glb, material)},
            }
        )
        for material in glb.json["materials"]
    ]
    parts: list[Any] = [{"type": "path", "max_depth": 32}]
    if any(scene.environment):
        parts.append({"type": "constant", "radiance": {"type": "rgb", "value": scene.environment}})
    parts += [shape(glb, sheet, bsdfs) for sheet in glb.sheets()]
    for direction, color in glb.suns():
        irradiance = {"type": "rgb", "value": color}
        parts.append({"type": "directional", "direction": direction, "irradiance": irradiance})
    node = next(node for node in glb.json["nodes"] if "camera" in node)
    _, up, back, position = np.reshape(node["matrix"], (4, 4))[:, :3]
    lens = glb.json["cameras"][node["camera"]]["perspective"]
    parts.append(describe_camera(position, position - back, up, lens["yfov"], size))
    return {"type": "scene", **{f"part{i}": part for i, part in enumerate(parts)}}


def render_twice(scene: Scene, twin: Path, size: Size, samples: int) -> TwoSeeds:
    mi.set_variant("scalar_rgb")  # The LLVM variant aborts with Debian 12's LLVM on some CPUs.
    loaded = mi.load_dict(describe(scene, Glb(twin), size))
    return two_seeds(
        lambda seed: timed(
            os.getpid(), lambda: np.array(mi.render(loaded, spp=samples, seed=seed), np.float64)
        )
    )
