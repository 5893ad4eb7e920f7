"""Metal and glass against Mitsuba 3, where the two material models are the same."""

from dataclasses import dataclass, field
from typing import Any

import mitsuba as mi
import numpy as np
from generated import EYE, FOV, Mesh, ball, box, write_scene
from measure import Picture, energy_and_block_error
from mitsuba_peer import describe_camera
from options import Options
from report import side_by_side, table
from scenes import Point, Scene
from service import serve

SIZE = (80, 80)
SKY = 0.02


@dataclass(frozen=True)
class Material:
    gltf: dict[str, Any]
    mitsuba: dict[str, Any]  # A shape's children.


def metal(roughness: float) -> Material:
    return Material(
        {"pbrMetallicRoughness": {"roughnessFactor": roughness}},
        {"bsdf": {"type": "roughconductor", "distribution": "ggx", "alpha": roughness**2}},
    )


def glass(roughness: float) -> Material:
    bsdf = {"distribution": "ggx", "alpha": roughness**2, "int_ior": 1.5, "ext_ior": 1.0}
    return Material(
        {
            "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": roughness},
            "extensions": {
                "KHR_materials_transmission": {"transmissionFactor": 1},
                "KHR_materials_volume": {"thicknessFactor": 1},
            },
        },
        {"bsdf": {"type": "roughdielectric", **bsdf}},
    )


def diffuse(albedo: float, radiance: float = 0) -> Material:
    emitter = {"emitter": {"type": "area", "radiance": radiance}} if radiance else {}
    return Material(
        {
            "pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [albedo] * 3 + [1]},
            "emissiveFactor": [1, 1, 1],
            "extensions": {
                "KHR_materials_specular": {"specularFactor": 0},
                "KHR_materials_emissive_strength": {"emissiveStrength": radiance},
            },
        },
        {"bsdf": {"type": "diffuse", "reflectance": albedo}, **emitter},
    )


@dataclass(frozen=True)
class Thing:
    kind: str  # Mitsuba's "sphere" or "cube".
    material: Material
    centre: Point = (0, 0, 0)
    radii: Point = (1, 1, 1)

    def mesh(self) -> Mesh:
        points, indices = ball(274) if self.kind == "sphere" else box()
        return Mesh(points * self.radii + self.centre, indices, self.material.gltf)

    def shape(self) -> dict[str, Any]:
        to_world = mi.ScalarTransform4f().translate(self.centre).scale(self.radii)
        return {"type": self.kind, "to_world": to_world, **self.material.mitsuba}


@dataclass(frozen=True)
class Stage:
    things: list[Thing]
    points: list[list[float]] = field(default_factory=list)  # Lights of intensity 1.
    judged: tuple[slice, slice] = np.s_[:, :]


def lone_ball(material: Material) -> Stage:
    return Stage([Thing("sphere", material)], [[1.5, 2.0, 1.0]], np.s_[10:-10, 10:-10])


def backlit(thing: Thing) -> Stage:
    """Slight roughness shows only as a lamp's halo, and in the light that reaches the floor."""
    floor = Thing("cube", diffuse(0.5), (0, -1.15, 0), (6, 0.1, 6))
    lamp = Thing("cube", diffuse(0, 50), (0, 1, -3), (0.2, 0.2, 0.2))
    return Stage([thing, floor, lamp])


def stages() -> dict[str, Stage]:
    result = {f"Metal ball, roughness {r}": lone_ball(metal(r)) for r in (0.3, 0.5)}
    result |= {f"Glass ball, roughness {r}": lone_ball(glass(r)) for r in (0.3, 0.5)}
    for name, kind, radii in (("ball", "sphere", (1, 1, 1)), ("slab", "cube", (1.4, 1, 0.1))):
        # The splat modes take glass of up to 0.2 for smooth, and exact mode must not.
        for roughness in (0.05, 0.1, 0.2, 0.3):
            thing = Thing(kind, glass(roughness), radii=radii)
            result[f"Backlit glass {name}, roughness {roughness}"] = backlit(thing)
    return result


def render_peer(stage: Stage, samples: int, seed: int) -> Picture:
    mi.set_variant("scalar_rgb")
    mi.set_log_level(mi.LogLevel.Error)  # It warns when it rounds the samples up.
    parts = [
        {"type": "path", "max_depth": 64},
        describe_camera([0, 0, EYE], [0, 0, 0], [0, 1, 0], FOV, SIZE),
        {"type": "constant", "radiance": SKY},
        *({"type": "point", "position": point, "intensity": 1.0} for point in stage.points),
        *(thing.shape() for thing in stage.things),
    ]
    scene = mi.load_dict({"type": "scene", **{f"part{i}": part for i, part in enumerate(parts)}})
    return np.array(mi.render(scene, spp=samples, seed=seed), np.float64)


def run(scenes: list[Scene], options: Options) -> str:
    folder, samples = options.folder, options.reference_samples
    rows, pictures = {}, []
    for name, stage in stages().items():
        meshes = [thing.mesh() for thing in stage.things]
        file = write_scene(folder / "ball.glb", meshes, stage.points)
        with serve(Scene("ball", environment=(SKY, SKY, SKY)), folder, file=file) as ours:
            picture = ours.raw(SIZE, "exact", 2 * samples, 0)[1]
        a, b = (render_peer(stage, samples, seed) for seed in (1, 2))
        peer = (a + b) / 2
        energy, block = energy_and_block_error(picture[stage.judged], peer[stage.judged])
        noise = energy_and_block_error(a[stage.judged], b[stage.judged])[1]
        rows[name] = {
            "Energy error, %": 100 * energy,
            "Block error, %": 100 * block,
            "The same between Mitsuba's two halves, %": 100 * noise,
        }
        pictures.append(np.vstack([picture, peer]))
    side_by_side(pictures, folder / "spheres.png")
    return table(rows)
