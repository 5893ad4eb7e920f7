"""Speed at equal error against Mitsuba 3, on the diffuse twins."""

from pathlib import Path

from measure import energy_and_block_error, error, variance
from mitsuba_peer import render_twice
from report import table
from scenes import Scene
from service import serve


def run(scenes: list[Scene], folder: Path, reference_samples: int) -> str:
    """At the size of the twins' own references, which all three renderers must agree with."""
    rows = {}
    for scene in scenes:
        twin, size = scene.write_twin(folder), scene.reference_size
        a, b = scene.twin_references()
        with serve(scene, folder, file=twin) as ours:
            ours.call("simplify")
            seconds, picture = ours.raw(size, "splats", 64, 1)
        peer_seconds, first, second = render_twice(scene, twin, size, 64)
        peer_cost = peer_seconds * variance(first, second, (a + b) / 2)
        rows[scene.name] = {
            "Times faster than Mitsuba": peer_cost / (seconds * error(picture, a, b)),
            "Mitsuba's energy error, %": 100
            * energy_and_block_error((first + second) / 2, (a + b) / 2)[0],
        }
    return table(rows)
