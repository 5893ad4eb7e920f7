"""LuxCore's path tracer with its PhotonGI cache and its denoiser, on a diffuse twin."""

import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from measure import Picture, block_means
from scene_file import Glb
from scenes import Scene, Size
from timing import Seconds, timed

BOUNCES = 32
PHOTONS = 4_000_000
FIRST_SAMPLES = 8
TRIAL_SAMPLES = 16
MOST_SAMPLES = 64


@dataclass(frozen=True)
class Settings:
    cached: bool
    zoom: int  # At 2, a quarter of the samples are denoised at twice the size, and then halved.

    def __str__(self) -> str:
        return f"{'PhotonGI' if self.cached else 'no cache'}, {self.zoom}x size"


# The cache's bias can keep it from ever reaching an error that LuxCore reaches without it.
CANDIDATES = (Settings(True, 2), Settings(False, 2))


@dataclass(frozen=True)
class Shot:
    scene: Scene
    twin: Path
    view: dict[str, Any]
    size: Size


# The start, with the import and the cache, and then each denoised picture with its whole time.
Runs = tuple[Seconds, list[tuple[Seconds, Picture]]]


def properties(values: dict[str, Any], prefix: str = "") -> Any:
    import pyluxcore

    result = pyluxcore.Properties()
    for key, value in values.items():
        result.Set(pyluxcore.Property(prefix + key, np.atleast_1d(value).tolist()))
    return result


def add_materials(stage: Any, glb: Glb) -> None:
    for index, material in enumerate(glb.json["materials"]):
        name, color = f"material{index}", glb.reflectance(material)
        if color.ndim == 3:
            height, width, _ = color.shape
            stage.DefineImageMap(f"{name}-map", color.ravel(), 1.0, 3, width, height)
            texture = {"type": "imagemap", "file": f"{name}-map", "gamma": 1.0}
            stage.Parse(properties(texture, f"scene.textures.{name}-color."))
        matte: dict[str, Any] = {
            "type": "matte",
            "kd": f"{name}-color" if color.ndim == 3 else color,
        }
        if (emission := glb.emission(material)).any():
            matte["emission"] = emission
        stage.Parse(properties(matte, f"scene.materials.{name}."))


def load(shot: Shot, zoom: int) -> Any:
    import pyluxcore

    glb, stage = Glb(shot.twin), pyluxcore.Scene()
    aspect = shot.size[0] / shot.size[1]
    row = 2 / (zoom * shot.size[1])  # LuxCore's rays are off by one row.
    parts: dict[str, Any] = {
        "camera.lookat.orig": shot.view["position"],
        "camera.lookat.target": shot.view["target"],
        "camera.up": (0.0, 1.0, 0.0),
        "camera.fieldofview": shot.view["fov"],
        "camera.screenwindow": (-aspect, aspect, -1 - row, 1 - row),
    }
    add_materials(stage, glb)
    for index, sheet in enumerate(glb.sheets()):
        uvs = None if sheet.uvs is None else [sheet.uvs.copy()]
        stage.DefineMeshExt(f"mesh{index}", sheet.points.copy(), sheet.faces.copy(), uvs=uvs)
        parts[f"objects.object{index}.shape"] = f"mesh{index}"
        parts[f"objects.object{index}.material"] = f"material{sheet.material}"
    if any(shot.scene.environment):
        parts |= {"lights.sky.type": "constantinfinite", "lights.sky.color": shot.scene.environment}
    for direction, irradiance in glb.suns():
        parts |= {
            "lights.sun.type": "sharpdistant",
            "lights.sun.direction": direction,
            "lights.sun.color": irradiance,
        }
    stage.Parse(properties(parts, "scene."))
    return stage


def configuration(size: Size, settings: Settings) -> dict[str, Any]:
    return {
        "renderengine.type": "PATHCPU",
        "native.threads.count": len(os.sched_getaffinity(0)),
        "sampler.type": "SOBOL",
        "sampler.sobol.adaptive.strength": 0.0,
        "path.pathdepth.total": BOUNCES,
        "path.pathdepth.diffuse": BOUNCES,
        "path.photongi.indirect.enabled": settings.cached,
        "path.photongi.photon.maxcount": PHOTONS,
        "path.photongi.photon.maxdepth": 16,
        "film.width": settings.zoom * size[0],
        "film.height": settings.zoom * size[1],
        "film.filter.type": "NONE",
        "film.imagepipelines.0.0.type": "INTEL_OIDN",
        "film.imagepipelines.0.0.prefilter.enable": False,
        "film.imagepipelines.0.0.sharpness": 0.0,  # By default some noise is mixed back in.
        "film.outputs.0.type": "RGB_IMAGEPIPELINE",
        "film.outputs.0.filename": "unused.exr",
        "film.outputs.1.type": "ALBEDO",
        "film.outputs.1.filename": "unused.exr",
        "film.outputs.2.type": "AVG_SHADING_NORMAL",
        "film.outputs.2.filename": "unused.exr",
    }


def render_here(shot: Shot, settings: Settings, most_samples: int) -> Runs:
    for log in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), log)
    import pyluxcore

    pyluxcore.Init()
    alive = []  # LuxCore's objects do not own those that they are made from.

    def start() -> Any:
        alive.append(load(shot, settings.zoom))
        alive.append(
            pyluxcore.RenderConfig(properties(configuration(shot.size, settings)), alive[0])
        )
        started = pyluxcore.RenderSession(alive[1])
        started.Start()
        return started

    def sample_up_to(samples: int) -> None:
        if session.IsInPause():
            session.Resume()
        while session.GetStats().Get("stats.renderengine.pass").GetInt() < samples:
            time.sleep(0.05)
            session.UpdateStats()
        session.Pause()
        session.UpdateStats()

    def denoise() -> Picture:
        pixels = np.zeros((settings.zoom * shot.size[1], settings.zoom * shot.size[0], 3), "f4")
        session.GetFilm().GetOutputFloat(pyluxcore.FilmOutputType.RGB_IMAGEPIPELINE, pixels)
        return block_means(pixels[::-1].astype(np.float64), settings.zoom)

    starting, session = timed(os.getpid(), start)
    sampling, runs, samples = Seconds(0, 0), [], FIRST_SAMPLES
    while samples <= most_samples:
        sampling += timed(os.getpid(), partial(sample_up_to, samples // settings.zoom**2))[0]
        denoising, picture = timed(os.getpid(), denoise)
        runs.append((sampling + denoising, picture))
        samples *= 2
    session.Stop()
    return starting, runs


def render(shot: Shot, settings: Settings, most_samples: int) -> Runs:
    """One render, denoised each time that its samples double. LuxCore gets a process of its own,
    since it replaces the allocator."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(render_here, shot, settings, most_samples).result()
