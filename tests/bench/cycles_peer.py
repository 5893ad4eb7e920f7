"""Blender's Cycles at its best: persistent data, light tree, default clamping, ample bounces.

Blender is a process of its own, so that its time and its memory can be measured.
"""

import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from measure import PATCH, Patch, Picture, block_means, read_exr
from scenes import Scene, Size, View
from service import peak_memory
from timing import Seconds, timed

BOUNCES = 32
# What the denoiser does to albedo and normal first. The default, the first, can blur fine textures.
PREFILTERS = ("ACCURATE", "FAST")


@dataclass(frozen=True)
class Denoising:
    prefilter: str
    zoom: int  # At 2, a quarter of the samples are denoised at twice the size, and then halved.

    def __str__(self) -> str:
        return f"{self.zoom}x size, {self.prefilter.lower()} prefilter"


def start() -> tuple[int, str]:
    """Blender's process id and version."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    import bpy

    bpy.ops.wm.read_factory_settings(use_empty=True)
    return os.getpid(), bpy.app.version_string


def load(scene: Scene) -> None:
    import bpy

    bpy.ops.import_scene.gltf(filepath=str(scene.file), export_import_convert_lighting_mode="RAW")
    stage = bpy.context.scene
    stage.camera = next(item for item in stage.objects if item.type == "CAMERA")
    stage.world = bpy.data.worlds.new("sky")
    stage.world.node_tree.nodes["Background"].inputs[0].default_value = (*scene.environment, 1)
    stage.render.engine = "CYCLES"
    stage.render.use_persistent_data = True
    stage.render.image_settings.file_format = "OPEN_EXR"
    stage.render.image_settings.exr_codec = "NONE"
    stage.cycles.pixel_filter_type = "BOX"
    stage.cycles.use_adaptive_sampling = False
    for kind in ("max", "diffuse", "glossy", "transmission", "transparent_max"):
        setattr(stage.cycles, f"{kind}_bounces", BOUNCES)


def aim(view: View) -> None:
    import bpy
    from mathutils import Matrix, Vector

    position, target = (Vector((x, -z, y)) for x, y, z in (view.position, view.target))
    turn = (target - position).to_track_quat("-Z", "Y")
    bpy.context.scene.camera.matrix_world = Matrix.LocRotScale(position, turn, None)


def render(
    output: Path,
    size: Size,
    samples: int,
    seed: int,
    denoising: Denoising | None,
    patch: Patch | None,
) -> Picture:
    import bpy

    stage = bpy.context.scene
    zoom = denoising.zoom if denoising else 1
    stage.render.resolution_x, stage.render.resolution_y = zoom * size[0], zoom * size[1]
    stage.render.use_border = stage.render.use_crop_to_border = patch is not None
    if patch:
        # Blender counts from the bottom, and rounds down.
        left, bottom = patch[0] + 0.25, size[1] - patch[1] - PATCH + 0.25
        stage.render.border_min_x, stage.render.border_max_x = (
            left / size[0],
            (left + PATCH) / size[0],
        )
        stage.render.border_min_y, stage.render.border_max_y = (
            bottom / size[1],
            (bottom + PATCH) / size[1],
        )
    stage.render.filepath = str(output)
    stage.cycles.samples, stage.cycles.seed = samples // zoom**2, seed
    stage.cycles.use_denoising = denoising is not None
    if denoising:
        stage.cycles.denoising_prefilter = denoising.prefilter
    bpy.ops.render.render(write_still=True)
    return block_means(read_exr(output), zoom)


class Cycles:
    def __init__(self, blender: ProcessPoolExecutor, scene: Scene, output: Path) -> None:
        self.blender, self.output = blender, output
        self.pid, self.version = blender.submit(start).result()
        loading, _ = timed(self.pid, lambda: blender.submit(load, scene).result())
        # To import the file and prepare it for tracing, Blender's own start left out.
        self.start = loading + self.warm_up()

    def warm_up(self) -> Seconds:
        return self.render((16, 16), 1, 0, Denoising("FAST", 1))[0]

    def render(
        self,
        size: Size,
        samples: int,
        seed: int,
        denoising: Denoising | None = None,
        patch: Patch | None = None,
    ) -> tuple[Seconds, Picture]:
        """`samples` are those of a finished pixel."""
        arguments = (self.output, size, samples, seed, denoising, patch)
        return timed(self.pid, lambda: self.blender.submit(render, *arguments).result())

    def aim(self, view: View) -> None:
        self.blender.submit(aim, view).result()
        self.warm_up()

    def peak_memory(self) -> int:
        return peak_memory(self.pid)


@contextmanager
def open_cycles(scene: Scene, folder: Path) -> Iterator[Cycles]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as blender:
        yield Cycles(blender, scene, folder / "cycles.exr")
