"""How true the default, denoised picture is to exact mode with no denoiser."""

from batches import shared_batch
from kept import kept
from measure import block_means, energy_and_block_error
from options import Options
from references import Subject
from report import Row, for_each_scene
from scenes import LARGE, Scene
from service import Service, serve

NOTES = """
The default picture has its usual size, and is averaged down to the scene's reference size. *Noise*
is the block error that the references alone would give to a true picture.
"""


def judge(subject: Subject, ours: Service) -> Row:
    options, size = subject.options, subject.scene.reference_size
    samples = options.reference_samples
    a, b = kept(
        options,
        f"{subject.scene.name}{subject.label}-exact-{samples}",
        lambda: [ours.raw(size, "exact", samples, seed, *subject.flags)[1] for seed in (1, 2)],
    )
    picture = block_means(ours.render(subject.size, *subject.flags)[1], options.scale)
    energy, block = energy_and_block_error(picture, (a + b) / 2)
    return {
        "Energy error, %": 100 * energy,
        "Block error, %": 100 * block,
        "Noise, %": 100 * energy_and_block_error(a, (a + b) / 2)[1],
    }


def run(scenes: list[Scene], options: Options) -> str:
    def single_view(scene: Scene) -> dict[str, Row]:
        with serve(scene, options.folder) as ours:
            return {"The default picture against exact mode": judge(Subject(scene, options), ours)}

    def walk_frame(scene: Scene) -> dict[str, Row]:
        batch = shared_batch(scene, options, "walk")
        frame = batch.sampled[0]
        with batch.serve() as ours:
            return {f"The same for frame {frame} of the walk": judge(batch.subject(frame), ours)}

    parts = [for_each_scene(scenes, single_view, summarise=False)]
    if walked := [scene for scene in scenes if scene in LARGE]:
        parts.append(for_each_scene(walked, walk_frame, summarise=False))
    return "\n".join(parts) + NOTES
