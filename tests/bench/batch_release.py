"""Whole batches, shards and cold pictures against the release."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import cos, sin, tau
from pathlib import Path
from statistics import mean

from batches import FURTHER_FRAMES, Batch, Cost, our_cost, scaled_cost, shared_batch
from generated import write_ball_scene
from kept import build_id, kept
from measure import PATCH, Picture
from options import Options
from references import Subject
from release import release_programs
from report import Row, for_each_scene, tables
from scenes import Scene
from service import BIN, serve

NOTES = """
Our whole batch is run, to PNG, from a fresh server. The release's is **scaled**: its start, plus
the mean of two sampled frames for each view. Errors are the mean over those two frames.
"""
SHARDS = 8
TURNTABLE_VIEWS = 24


def against_release(batch: Batch, cost: Callable[[Batch], Cost] = our_cost) -> dict[str, Row]:
    new, old = cost(batch), scaled_cost(batch, release_programs(batch.options))
    return {
        f"The release's CPU seconds over ours, {len(batch.views)} views": {
            "Whole batch": old.whole / new.whole,
            "A further frame": old.further_frame / new.further_frame,
        },
        "CPU seconds, errors and memory": {
            "Our batch": new.whole,
            "Release's, scaled": old.whole,
            "Our further frame": new.further_frame,
            "Release's frame": old.further_frame,
            "Our error": mean(batch.errors(new.sampled)),
            "Release's error": mean(batch.errors(old.sampled)),
            "Our server's peak, MiB": new.peak_memory / 2**20,
        },
    }


def walk(scenes: list[Scene], options: Options, filter: str = "tent") -> str:
    def measure(scene: Scene) -> dict[str, Row]:
        return against_release(shared_batch(scene, options, "walk", filter))

    return for_each_scene(scenes, measure) + NOTES


def box_walk(scenes: list[Scene], options: Options) -> str:
    return walk(scenes, options, "box")


def scattered(scenes: list[Scene], options: Options) -> str:
    def measure(scene: Scene) -> dict[str, Row]:
        batch = shared_batch(scene, options, "scattered", "box")
        return against_release(batch, partial(scaled_cost, programs=BIN))

    return (
        for_each_scene(scenes, measure) + "\nThese views keep no light, so both are **scaled**.\n"
    )


def large_walk(scenes: list[Scene], options: Options) -> str:
    """Of one scene. The patches of its references are a quarter as much of the picture."""
    return walk([scenes[len(scenes) // 2]], replace(options, scale=2 * options.scale))


def turntable(_: list[Scene], options: Options) -> str:
    count = min(TURNTABLE_VIEWS, options.most_views or TURNTABLE_VIEWS)
    places = [[4 * sin(tau * i / count), 1.4, 4 * cos(tau * i / count)] for i in range(count)]
    views = [{"position": place, "target": [0, 0, 0]} for place in places]
    file = write_ball_scene(options.folder / "ball.glb", 150_000, [], room=False)
    batch = Batch(Scene("ball", environment=(1, 1, 1)), options, "turntable", views, file)
    return tables({"A lone ball": against_release(batch)}) + NOTES


def shard(scenes: list[Scene], options: Options) -> str:
    def measure(scene: Scene) -> dict[str, Row]:
        batch = shared_batch(scene, options, "walk")
        with batch.serve() as ours:
            flags = ("--shard", f"{SHARDS // 2}/{SHARDS}")
            part, reply = batch.save(ours, *flags)
            peak, first = ours.peak_memory(), reply["frames"][0]["frame"]
            frames = batch.run_from(first, min(FURTHER_FRAMES, len(reply["frames"])))
            full = batch.save(ours, frames=frames)[0].cpu
            region = f"{batch.size[0] // 2},{batch.size[1] // 2},{PATCH},{PATCH}"
            crop = batch.save(ours, "--region", region, frames=frames)[0].cpu
            call = ours.call("simplify", *batch.flags())[0].cpu
        whole = our_cost(batch)
        return {
            "Shares of the CPU seconds, %": {
                f"The middle one of {SHARDS} shards, of the walk": 100 * part.cpu / whole.whole,
            },
            f"A {PATCH}x{PATCH} region once the light is there, without the CLI's start": {
                "CPU ms": 1000 * (crop - call) / len(frames),
                "Of a frame's time, %": 100 * (crop - call) / (full - call),
                "Of its area, %": 100 * PATCH**2 / (batch.size[0] * batch.size[1]),
            },
            "From a fresh server": {
                "Shard, CPU s": part.cpu,
                "Walk, CPU s": whole.whole,
                "Shard's peak, MiB": peak / 2**20,
                "Walk's peak, MiB": whole.peak_memory / 2**20,
            },
        }

    return for_each_scene(scenes, measure)


def cold(scenes: list[Scene], options: Options) -> str:
    def measure(scene: Scene) -> dict[str, Row]:
        subject = Subject(scene, options)

        def first_picture(programs: Path, *flags: object) -> tuple[float, Picture]:
            with serve(scene, options.folder, programs=programs) as service:
                seconds, picture = service.render(subject.size, *flags)
            return seconds.cpu, picture

        release = release_programs(options)
        name = f"{scene.name}-cold-{options.scale}-{build_id(release)}"
        old, old_picture = kept(options, name, lambda: first_picture(release))
        new, new_picture = first_picture(BIN)
        region = f"{subject.size[0] // 2},{subject.size[1] // 2},{PATCH},{PATCH}"
        with serve(scene, options.folder) as judge:
            references = subject.our_references(judge)
        return {
            "The release's CPU seconds over ours": {"One picture from a fresh server": old / new},
            "CPU seconds and errors": {
                "Ours": new,
                "Release": old,
                f"Our {PATCH}x{PATCH} region alone": first_picture(BIN, "--region", region)[0],
                "Our error": references.error(new_picture),
                "Release's error": references.error(old_picture),
            },
        }

    return for_each_scene(scenes, measure)
