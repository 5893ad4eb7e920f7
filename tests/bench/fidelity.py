"""How true the simplified scene and its pictures are."""

import default_picture
import numpy as np
from measure import bias, energy_and_block_error
from options import Options
from report import table
from scenes import Scene
from service import serve


def run(scenes: list[Scene], options: Options) -> str:
    folder, samples = options.folder, options.reference_samples
    sets, real = {}, {}
    twins: dict[str, dict[str, float]] = {}
    for scene in scenes:
        size = scene.reference_size
        with serve(scene, folder) as ours:
            built = ours.call("simplify")[1]
            sets[scene.name] = {
                "Splats, thousands": built["splats"] / 1e3,
                "MB": built["bytes"] / 1e6,
            }
            for rays in ("first_rays", "unseen_rays"):
                sets[scene.name] |= {f"{rays} {k}, %": 100 * v for k, v in built[rays].items()}
            a, b = (ours.raw(size, "exact", samples, seed)[1] for seed in (1, 2))
            first, second = (ours.raw(size, "splats", samples, seed)[1] for seed in (3, 4))
            energy, _ = energy_and_block_error((first + second) / 2, (a + b) / 2)
            real[scene.name] = {"Energy error, %": 100 * energy, "Bias": bias(first, second, a, b)}

        truth = np.mean(scene.twin_references(), 0)
        twins[scene.name] = {}
        with serve(scene, folder, file=scene.write_twin(folder)) as ours:
            for mode in ("splats", "exact"):
                energy, block = energy_and_block_error(ours.raw(size, mode, samples, 1)[1], truth)
                twins[scene.name] |= {
                    f"{mode}: energy, %": 100 * energy,
                    f"{mode}: block, %": 100 * block,
                }
        print(scene.name, sets[scene.name], real[scene.name], twins[scene.name], flush=True)
    return (
        f"{table(sets)}\nReal materials against exact mode:\n\n{table(real)}\n"
        f"Diffuse twins against Cycles:\n\n{table(twins)}\n{default_picture.run(scenes, options)}"
    )
