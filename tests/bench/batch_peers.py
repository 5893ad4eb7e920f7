"""The walk against Cycles and LuxCore, all denoised, at our error on one sampled frame."""

from dataclasses import replace
from importlib.metadata import version

import luxcore_peer
from batches import Batch, our_cost, shared_batch
from cycles_peer import Denoising, open_cycles
from denoised import FIRST_SAMPLES, LEAST_ERROR, climb
from kept import kept
from ladders import Ladder, Step, forecast, time_to_reach
from measure import AtLeast, energy_and_block_error, on_patches
from options import Options
from report import Row, for_each_scene
from scenes import Scene

NOTES = """
Our whole walk is run. The peer's is **scaled**: its start, plus for each view its time to our error
on one sampled frame, read off its runs on log-log axes. *Over* marks a peer that did not get there.
"""
# What `--only race` finds best. Elsewhere that is the fast prefilter at twice the size.
CYCLES_SETTINGS = {"staircase": Denoising("ACCURATE", 2), "veach-ajar": Denoising("ACCURATE", 1)}
MOST_SAMPLES = 96


def our_error(batch: Batch) -> float:
    return batch.errors(our_cost(batch).sampled[:1])[0]


def target_error(batch: Batch) -> float:
    return max(our_error(batch), LEAST_ERROR)


def peer_walk(batch: Batch, start: float, ladder: Ladder) -> float:
    frame = time_to_reach(target_error(batch), ladder)
    return type(frame)(start + len(batch.views) * frame)


def summary(ladder: Ladder) -> str:
    return "; ".join(f"{step.seconds.cpu:.3g} s, error {step.error:.2g}" for step in ladder)


def compare(
    batch: Batch, peer: str, settings: object, start: float, ladder: Ladder
) -> dict[str, Row]:
    ours, theirs = our_cost(batch).whole, peer_walk(batch, start, ladder)
    return {
        f"Times faster than {peer}": {f"{len(batch.views)} views": theirs / ours},
        "CPU seconds and errors": {
            "Our walk": ours,
            "Our error": our_error(batch),
            "Raced to": target_error(batch),
            "The peer's walk, scaled": theirs,
            "Its settings": str(settings),
            "Its start": start,
            "Its runs": summary(ladder),
        },
    }


def cycles(scenes: list[Scene], options: Options) -> str:
    peer_name = f"Cycles {version('bpy')}"

    def measure(scene: Scene) -> dict[str, Row]:
        batch = shared_batch(scene, options, "walk", "box")
        frame, target = batch.sampled[0], target_error(batch)
        denoising = CYCLES_SETTINGS.get(scene.name, Denoising("FAST", 2))
        with open_cycles(scene, options.folder) as peer:
            peer.aim(batch.view(frame))
            references = batch.subject(frame).peer_references(peer)

            def step(samples: int) -> Step:
                seconds, picture = kept(
                    options,
                    f"{batch.name}-{peer_name}-{denoising}-{samples}",
                    lambda: peer.render(batch.size, samples, 3, denoising),
                )
                return Step(seconds, references.error(picture), picture)

            steps = climb(step, step(FIRST_SAMPLES), target, MOST_SAMPLES)
        ladder = [steps[samples] for samples in sorted(steps)]
        return compare(batch, peer_name, denoising, peer.start.cpu, ladder)

    return for_each_scene(scenes, measure) + NOTES


def luxcore(scenes: list[Scene], options: Options) -> str:
    peer_name = f"LuxCore {version('pyluxcore')}"

    def measure(scene: Scene) -> dict[str, Row]:
        twin = scene.write_twin(options.folder)
        batch = replace(shared_batch(scene, options, "walk", "box"), kind="twin-walk", file=twin)
        frame = batch.sampled[0]
        references = batch.references(frame)

        def trial(settings: luxcore_peer.Settings, most_samples: int) -> tuple[float, Ladder]:
            shot = luxcore_peer.Shot(scene, twin, batch.views[frame], batch.size)
            start, runs = kept(
                options,
                f"{batch.name}-{peer_name}-{settings}-{most_samples}",
                lambda: luxcore_peer.render(shot, settings, most_samples),
            )
            return start.cpu, [Step(s, references.error(picture), picture) for s, picture in runs]

        trials = {each: trial(each, luxcore_peer.TRIAL_SAMPLES) for each in luxcore_peer.CANDIDATES}
        best = min(trials, key=lambda each: forecast(target_error(batch), trials[each][1]))
        start, ladder = trials[best]
        if isinstance(peer_walk(batch, start, ladder), AtLeast):
            start, ladder = trial(best, luxcore_peer.MOST_SAMPLES)
        energy = energy_and_block_error(on_patches(ladder[-1].picture), references.mean(), 8)[0]
        return compare(batch, peer_name, best, start, ladder) | {
            f"The peer's energy error, and its trials at {luxcore_peer.TRIAL_SAMPLES} samples": {
                "Against our exact mode, %": 100 * energy
            }
            | {str(each): summary(steps[-1:]) for each, (_, steps) in trials.items()}
        }

    return (
        for_each_scene(scenes, measure)
        + NOTES
        + "LuxCore's cache is built for that frame's view alone, and charged once for the walk.\n"
    )
