"""How much a surface changes from one frame of the walk to the next, as users get them."""

import json
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR
from batches import Batch, shared_batch
from numpy.typing import NDArray
from options import Options
from PIL import Image
from report import Row, for_each_scene
from scene_file import Glb
from scenes import Scene

NOTES = """
Each of a run of frames is warped onto the next by depth, bicubically. A pixel's difference is that
of its worst channel. Pixels within two of an object's edge or a crease are left out. *Matte* is
opaque, no metal and no lamp, with a roughness of 0.5 or more or no highlight; *plain* has no
texture either, which resampling alone would change. The worst pair's differences are in
`steadiness-SCENE.png`, white at 8 levels.
"""
FRAMES = 32

Plane = NDArray[Any]


@dataclass(frozen=True)
class Frame:
    levels: Plane
    depth: Plane
    object_id: Plane
    smooth: Plane  # Where all around is one object, without a crease.
    camera: dict[str, Any]


def is_matte(material: dict[str, Any]) -> bool:
    pbr, extensions = material["pbrMetallicRoughness"], material.get("extensions", {})
    has_highlight = extensions.get("KHR_materials_specular", {}).get("specularFactor", 1) > 0
    return (
        pbr.get("metallicFactor", 1) == 0
        and (pbr.get("roughnessFactor", 1) >= 0.5 or not has_highlight)
        and not extensions.keys() & {"KHR_materials_transmission", "KHR_materials_clearcoat"}
        and material.get("alphaMode", "OPAQUE") == "OPAQUE"
        and not Glb.emission(material).any()
    )


def is_plain(material: dict[str, Any]) -> bool:
    return is_matte(material) and "baseColorTexture" not in material["pbrMetallicRoughness"]


def object_ids(scene: Scene) -> dict[str, list[int]]:
    """Of each kind of surface. An object's id is its node's index plus 1."""
    glb = Glb(scene.file)
    materials = {
        index + 1: [glb.json["materials"][part["material"]] for part in glb.primitives(node)]
        for index, node in enumerate(glb.json["nodes"])
    }
    return {
        kind: [number for number, used in materials.items() if all(map(test, used))]
        for kind, test in (("Matte", is_matte), ("Plain", is_plain))
    }


def read_frame(batch: Batch, number: int) -> Frame:
    layers = Path(batch.output("exr") % number)
    channels = OpenEXR.File(str(layers), separate_channels=True).channels()
    object_id = channels["id"].pixels
    normal = np.stack([channels[f"normal.{axis}"].pixels for axis in "XYZ"], 2)
    smooth = np.zeros(object_id.shape, bool)
    smooth[2:-2, 2:-2] = True
    for shift in np.subtract(list(np.ndindex(5, 5)), 2):
        smooth &= np.roll(object_id, shift, (0, 1)) == object_id
        smooth &= (np.roll(normal, shift, (0, 1)) * normal).sum(2) > 0.95
    levels = np.asarray(Image.open(batch.output() % number), float)
    camera = json.loads(layers.with_suffix(".json").read_text())
    return Frame(levels, channels["Z"].pixels, object_id, smooth, camera)


def seen_from(earlier: Frame, later: Frame, rows: Plane, columns: Plane) -> tuple[Plane, ...]:
    """The row, column and depth that these pixels of the later frame have in the earlier one."""
    lens, depth = later.camera["intrinsics"], later.depth[rows, columns]
    x = (columns + 0.5 - lens["cx"]) / lens["fx"] * depth
    y = (lens["cy"] - rows - 0.5) / lens["fy"] * depth
    move = np.linalg.inv(earlier.camera["camera_to_world"]) @ later.camera["camera_to_world"]
    x, y, z, _ = move @ np.array([x, y, -depth, np.ones_like(x)])
    lens = earlier.camera["intrinsics"]
    return lens["cy"] + lens["fy"] * y / z - 0.5, lens["cx"] - lens["fx"] * x / z - 0.5, -z


def bicubic(picture: Plane, rows: Plane, columns: Plane) -> Plane:
    """Catmull-Rom. The places lie at least a pixel and a half within the picture."""

    def taps(places: Plane) -> list[tuple[Plane, Plane]]:
        whole, t = np.floor(places).astype(int), places % 1
        weights = [-t * (1 - t) ** 2, 2 - t * t * (5 - 3 * t), t * (1 + t * (4 - 3 * t))]
        weights.append(-t * t * (1 - t))
        return [(whole + i - 1, weight[:, None] / 2) for i, weight in enumerate(weights)]

    across = taps(columns)
    return np.sum([u * v * picture[y, x] for y, v in taps(rows) for x, u in across], 0)


def difference(earlier: Frame, later: Frame) -> Plane:
    """For each pixel of the later frame; NaN unless both frames see its surface clearly."""
    rows, columns = np.nonzero(later.smooth & np.isfinite(later.depth))
    y, x, depth = seen_from(earlier, later, rows, columns)
    height, width = earlier.depth.shape
    nearest = np.rint(y).clip(0, height - 1).astype(int), np.rint(x).clip(0, width - 1).astype(int)
    seen = earlier.smooth[nearest] & (abs(earlier.depth[nearest] / depth - 1) < 0.02)
    seen &= earlier.object_id[nearest] == later.object_id[rows, columns]
    result, place = np.full(later.depth.shape, np.nan), (rows[seen], columns[seen])
    result[place] = abs(bicubic(earlier.levels, y[seen], x[seen]) - later.levels[place]).max(1)
    return result


def percentile(differences: Plane) -> float:
    return float(np.nanpercentile(differences, 99)) if np.isfinite(differences).any() else 0


def measure(scene: Scene, options: Options) -> dict[str, Row]:
    batch = shared_batch(scene, options, "walk")
    numbers = batch.run_from(batch.frame_at(0.5), FRAMES)
    with batch.serve() as ours:
        batch.save(ours, frames=numbers)
        flags = ("--mode", "exact", "--samples", 1, "--no-denoise", "--layers", "--write-cameras")
        batch.save(ours, *flags, frames=numbers, extension="exr")
    frames = [read_frame(batch, number) for number in numbers]
    changes = np.array([difference(*pair) for pair in pairwise(frames)])
    ids = np.array([frame.object_id for frame in frames[1:]])
    row: dict[str, float] = {}
    for kind, objects in object_ids(scene).items():
        chosen = np.where(np.isin(ids, objects), changes, np.nan)
        by_pair = list(map(percentile, chosen))
        worst = int(np.argmax(by_pair))
        row |= {
            f"{kind}, all pairs": percentile(chosen),
            f"{kind}, worst pair": by_pair[worst],
            f"{kind}, % of pixels": 100 * float(np.isfinite(chosen).mean()),
        }
        if kind == "Matte":
            row["Worst at frame"] = numbers[worst + 1]
            shown = (32 * np.nan_to_num(chosen[worst])).clip(0, 255).astype(np.uint8)
            Image.fromarray(shown).save(options.folder / f"steadiness-{scene.name}.png")
    return {f"99th percentile in levels of 255, frames {numbers[0]} to {numbers[-1]}": row}


def run(scenes: list[Scene], options: Options) -> str:
    return for_each_scene(scenes, lambda scene: measure(scene, options), summarise=False) + NOTES
