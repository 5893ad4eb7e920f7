"""Pairs of independent unbiased renders over a picture's patches, and errors against them.

They take as long as the race itself and are not timed, so they are kept. Delete their folder after
a change to a scene, or to what a material looks like.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from cycles_peer import Cycles
from measure import PATCH, Patch, Picture, error, on_patches, patches
from options import USUAL_SCALE, Options
from scenes import Scene, Size, View
from service import Service


@dataclass(frozen=True)
class References:
    a: Picture
    b: Picture

    def mean(self) -> Picture:
        return (self.a + self.b) / 2

    def error(self, picture: Picture) -> float:
        return error(on_patches(picture), self.a, self.b)


@dataclass(frozen=True)
class Subject:
    """A picture that is measured: from the scene's own camera, a held-out one, or a batch's."""

    scene: Scene
    options: Options
    held_out: View | None = None
    flags: tuple[object, ...] = ()  # They pick a frame of a batch,
    label: str = ""  # and this tells its references from others.

    @property
    def size(self) -> Size:
        return self.scene.size(self.options.scale // 2 if self.held_out else self.options.scale)

    def our_references(self, ours: Service) -> References:
        def render(patch: Patch, samples: int, seed: int) -> Picture:
            region = ("--region", f"{patch[0]},{patch[1]},{PATCH},{PATCH}", *self.flags)
            return ours.raw(self.size, "exact", samples, seed, *region, view=self.held_out)[1]

        return self.references("splatlight", render)

    def peer_references(self, cycles: Cycles) -> References:
        """`cycles` is aimed already."""

        def render(patch: Patch, samples: int, seed: int) -> Picture:
            return cycles.render(self.size, samples, seed, patch=patch)[1]

        return self.references(f"cycles-{cycles.version}", render)

    def references(self, renderer: str, render: Callable[[Patch, int, int], Picture]) -> References:
        samples = self.options.reference_samples
        name = f"{self.scene.name}{self.label}-{renderer}"
        if self.options.scale != USUAL_SCALE:
            name += f"-{self.options.scale}x"
        if self.held_out:
            name, samples = f"{name}-held-out", samples // 2
        file = self.options.folder / "references" / f"{name}-{samples}.npy"
        if not file.exists():
            pair = [
                np.concatenate([render(patch, samples, seed) for patch in patches(self.size)])
                for seed in (101, 102)
            ]
            file.parent.mkdir(exist_ok=True)
            np.save(file, pair)
        return References(*np.load(file))
