"""Threads, large inputs and open scenes."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
from generated import write_ball_scene
from options import Options
from report import table
from scenes import Scene
from service import serve

Figures = dict[str, float]


def threads(scene: Scene, folder: Path) -> Figures:
    def seconds(count: int) -> tuple[float, float]:
        with serve(scene, folder, "--threads", count) as ours:
            simplify = ours.call("simplify")[1]["seconds"]
            return simplify, ours.raw(scene.size(4), "splats", 16, 0)[0].wall

    one, two = np.median([[seconds(1), seconds(2)] for _ in range(3)], 0)
    simplify, render = one / two
    return {"Two threads over one, simplify": simplify, "Two threads over one, render": render}


def first_tile(scene: Scene, folder: Path) -> Figures:
    """Timed where a viewer would get it."""

    def arrival(viewer: socket.socket) -> float:
        with viewer.accept()[0].makefile("rb") as stream:
            stream.read(4096)  # More than the headers that come before any pixels.
            seconds = time.perf_counter()
            stream.read()
        return seconds

    with (
        serve(scene, folder) as ours,
        socket.create_server(("127.0.0.1", 0)) as viewer,
        ThreadPoolExecutor() as pool,
    ):
        ours.call("simplify")
        viewer.settimeout(60)
        arrived, start = pool.submit(arrival, viewer), time.perf_counter()
        whole = ours.render(scene.size(8), "--display", f"127.0.0.1:{viewer.getsockname()[1]}")[0]
        return {
            "First tile, % of a standard 1280x720": 100 * (arrived.result() - start) / whole.wall
        }


def service_costs(scene: Scene, folder: Path) -> Figures:
    with serve(scene, folder) as ours:
        ours.call("simplify")
        flags = ("-o", folder / "splatlight.exr", "--no-denoise", "--size")
        small, reply = ours.call("render", *flags, "1280x720", "--samples", 8)
        large, _ = ours.call("render", *flags, "3840x2160", "--samples", 1)
        return {
            "CLI's time beyond core's, 8 samples at 1280x720, %": 100
            * (small.wall / reply["seconds"]["render"] - 1),
            "Time a sample, 3840x2160 over 1280x720": large.cpu / 9 / (small.cpu / 8),
            "Server's peak memory at 3840x2160, MB": ours.peak_memory() / 1e6,
        }


def open_scene(scene: Scene, folder: Path) -> Figures:
    file = write_ball_scene(folder / "ball.glb", 150_000, [], room=False)
    with serve(replace(scene, environment=(1, 1, 1)), folder, file=file) as ours:
        ours.call("simplify")
        runs = [
            [ours.raw((640, 360), mode, 64, 0)[0].cpu for mode in ("splats", "exact")]
            for _ in range(3)
        ]
    splats, exact = np.median(runs, 0)
    return {"Open scene, time of splats over exact": splats / exact}


def large_input(scene: Scene, folder: Path, triangles: int, lights: int) -> Figures:
    places = np.random.default_rng(1).uniform((-2, 1.2, -2), (2, 2.5, 2), (lights, 3)).tolist()
    file = write_ball_scene(folder / "ball.glb", triangles, places, room=True)
    with serve(scene, folder, file=file) as ours:
        load = ours.call("inspect")[0].wall
        built = ours.call("simplify")[1]
        return {
            "Load, s": load,
            "Simplify, s": built["seconds"],
            "Splats, MB": built["bytes"] / 1e6,
            "8 samples at 640x360, s": ours.raw((640, 360), "splats", 8, 0)[0].wall,
            "Peak memory, MB": ours.peak_memory() / 1e6,
        }


def run(scenes: list[Scene], options: Options) -> str:
    scene, folder = scenes[len(scenes) // 2], options.folder
    figures: Figures = {}
    for part in (threads, first_tile, service_costs, open_scene):
        figures |= part(scene, folder)
    sizes = [(150_000, 10), (1_500_000, 10), (15_000_000, 10), (150_000, 1000), (150_000, 10_000)]
    large = {f"{t:,} triangles, {n:,} lights": large_input(scene, folder, t, n) for t, n in sizes}
    return (
        table({name: {scene.name: value} for name, value in figures.items()}) + "\n" + table(large)
    )
