"""Metal and glass spheres against Mitsuba 3, where the two material models are the same."""

from pathlib import Path

import mitsuba as mi
import numpy as np
from generated import EYE, FOV, write_ball_scene
from measure import Picture, energy_and_block_error
from mitsuba_peer import describe_camera
from report import side_by_side, table
from scenes import Scene
from service import serve

SIZE = (80, 80)
SKY = 0.02
LAMP = [1.5, 2.0, 1.0]
GLASS = {
    "KHR_materials_transmission": {"transmissionFactor": 1},
    "KHR_materials_volume": {"thicknessFactor": 1},
}


def render_peer(metal: bool, roughness: float, samples: int) -> Picture:
    mi.set_variant("scalar_rgb")
    bsdf: dict[str, object] = {"distribution": "ggx", "alpha": roughness**2}
    bsdf |= (
        {"type": "roughconductor"}
        if metal
        else {"type": "roughdielectric", "int_ior": 1.5, "ext_ior": 1.0}
    )
    scene = {
        "type": "scene",
        "integrator": {"type": "path", "max_depth": 64},
        "camera": describe_camera([0, 0, EYE], [0, 0, 0], [0, 1, 0], FOV, SIZE),
        "sky": {"type": "constant", "radiance": SKY},
        "lamp": {"type": "point", "position": LAMP, "intensity": 1.0},
        "ball": {"type": "sphere", "bsdf": bsdf},
    }
    return np.array(mi.render(mi.load_dict(scene), spp=samples), np.float64)


def run(scenes: list[Scene], folder: Path, reference_samples: int) -> str:
    rows, pictures = {}, []
    for metal, roughness in ((True, 0.3), (True, 0.5), (False, 0.3), (False, 0.5)):
        material = {
            "pbrMetallicRoughness": {"metallicFactor": int(metal), "roughnessFactor": roughness},
            "extensions": {} if metal else GLASS,
        }
        file = write_ball_scene(folder / "ball.glb", 300_000, [LAMP], False, material)
        with serve(Scene("ball", environment=(SKY, SKY, SKY)), folder, file=file) as ours:
            picture = ours.raw(SIZE, "exact", reference_samples, 0)[1]
        peer = render_peer(metal, roughness, reference_samples)
        energy, block = energy_and_block_error(picture[10:-10, 10:-10], peer[10:-10, 10:-10])
        name = f"{'Metal' if metal else 'Glass'}, roughness {roughness}"
        rows[name] = {"Energy error, %": 100 * energy, "Block error, %": 100 * block}
        pictures += [picture, peer]
    side_by_side(pictures, folder / "spheres.png")
    return table(rows)
