"""Speed at equal error against Cycles, in one run on the same cores."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from cycles_peer import Cycles, open_cycles
from denoised import FIRST_SAMPLES, DenoisedHeat
from ladders import Ladder
from noise import two_seeds
from options import Options
from references import Subject
from report import Row, plot, side_by_side, tables
from scenes import Scene, View
from service import Service, serve

NOTES = """\
Ratios are of CPU seconds at equal error, unless they say otherwise.

- **Both denoised** is run: each renderer's time is read off its own runs, on log-log axes. Cycles'
  is extended beyond its longest run where that run's error is above the one raced to.
- **Held-out view** is the same at half the width and height, with the settings found for the first.
- **Cold start** adds each renderer's loading, and our `simplify`, to those times.
- **No denoiser** and **Exact mode** are scaled: Cycles' error is taken to fall as 1 / time from
  that of two seeds at 16 samples.
- In each scene's picture, Cycles (left) and Splatlight sample for equally long, and then denoise.
"""


@dataclass
class Result:
    rows: dict[str, Row]  # By the title of their table.
    ladders: dict[str, Ladder]


def held_out_view(service: Service) -> View:
    """A second camera that nothing is tuned on: a step ahead of the scene's own, turned aside."""
    camera = service.call("inspect")[1]["cameras"][0]
    position = np.array(camera["position"])
    ahead = np.array(camera["target"]) - position
    ahead /= np.linalg.norm(ahead)
    moved = position + 0.7 * ahead
    return View(tuple(moved), tuple(moved + ahead - 0.35 * np.cross(ahead, (0, 1, 0))))


def race(scene: Scene, options: Options, ours: Service, cycles: Cycles) -> Result:
    our_start = ours.call("simplify")[0]
    subject = Subject(scene, options)
    heat = DenoisedHeat(subject, ours, cycles)

    smooth = heat.standard.picture
    peer_raw = two_seeds(partial(cycles.render, subject.size, FIRST_SAMPLES))
    exact = two_seeds(partial(ours.raw, subject.size, "exact", FIRST_SAMPLES))
    our_raw = heat.our_step("--samples", 64, "--no-denoise")
    # Our error is known only on the references' patches.
    peer_to_our_raw = peer_raw.on_patches().cost(heat.our_references.mean()) / our_raw.error

    denoising, first = heat.best_denoising(peer_raw.seconds.cpu / FIRST_SAMPLES)
    heat.climb(denoising, first)
    equal_time = heat.our_step("--time", peer_raw.seconds.wall)
    side_by_side([first.picture, equal_time.picture], options.folder / f"{scene.name}.jpg", 360)
    peer_cold = type(heat.peer_time())(cycles.start.cpu + heat.peer_time())
    memory = cycles.peak_memory() / ours.peak_memory()

    view = held_out_view(ours)
    cycles.aim(view)
    held_out = DenoisedHeat(Subject(scene, options, view), ours, cycles)
    held_out.climb(denoising, held_out.peer_step(FIRST_SAMPLES, denoising))

    rows: dict[str, Row] = {
        f"Times faster than Cycles {cycles.version}": {
            "Both denoised": heat.ratio(),
            "By wall time": heat.ratio("wall"),
            "Held-out view": held_out.ratio(),
            "Cold start": peer_cold / (our_start.cpu + heat.our_time()),
            "No denoiser": peer_to_our_raw / our_raw.seconds.cpu,
            "Exact mode": peer_raw.cost(smooth) / exact.cost(smooth),
            "Blender's peak memory over ours": memory,
        },
        "Both denoised": {"Cycles' settings": str(denoising), **heat.columns()},
        "Held-out view": held_out.columns(),
        "No denoiser": our_raw.columns("64 samples")
        | exact.columns("Exact, 16", smooth)
        | peer_raw.columns("Cycles, 16", smooth),
        "Starts, and the pictures of equal time": our_start.columns("Load and simplify")
        | cycles.start.columns("Cycles' load")
        | equal_time.columns("Our picture")
        | first.columns("Cycles' picture"),
    }
    return Result(rows, {"Splatlight": heat.our_ladder, "Cycles": heat.peer_ladder()})


def run(scenes: list[Scene], options: Options) -> str:
    results = {}
    for scene in scenes:
        with serve(scene, options.folder) as ours, open_cycles(scene, options.folder) as cycles:
            results[scene.name] = race(scene, options, ours, cycles)
        print(tables({scene.name: results[scene.name].rows}), flush=True)
    ladders = {name: result.ladders for name, result in results.items()}
    plot(ladders, options.folder / "error-against-time.png")
    return f"{tables({name: result.rows for name, result in results.items()})}\n{NOTES}"
