"""Speed at equal error against Mitsuba 3, on the diffuse twins."""

from measure import energy_and_block_error, error
from mitsuba_peer import render_twice
from options import Options
from report import table
from scenes import Scene
from service import serve


def run(scenes: list[Scene], options: Options) -> str:
    """At the size of the twins' own references, which all three renderers must agree with."""
    folder, rows = options.folder, {}
    for scene in scenes:
        twin, size = scene.write_twin(folder), scene.reference_size
        a, b = scene.twin_references()
        with serve(scene, folder, file=twin) as ours:
            ours.call("simplify")
            seconds, picture = ours.raw(size, "splats", 64, 1)
        peer = render_twice(scene, twin, size, 64)
        rows[scene.name] = {
            "Times faster than Mitsuba": peer.cost((a + b) / 2)
            / (seconds.cpu * error(picture, a, b)),
            "Mitsuba's energy error, %": 100 * energy_and_block_error(peer.mean(), (a + b) / 2)[0],
        }
    return table(rows)
