"""Error measures for pictures, which are float arrays of shape (height, width, 3)."""

from pathlib import Path

import numpy as np
import OpenEXR
from numpy.typing import NDArray

Picture = NDArray[np.float64]

PATCH = 32
Patch = tuple[int, int]  # The top left corner of a square of that side.


def patches(size: tuple[int, int], count: int = 21) -> list[Patch]:
    """Spread evenly over the picture. References over them alone can afford many more samples."""
    columns, rows = size[0] // PATCH, size[1] // PATCH
    places = [((i + 0.5) / count, (0.3 + i * 0.618) % 1) for i in range(count)]
    return [(int(x * columns) * PATCH, int(y * rows) * PATCH) for x, y in places]


def on_patches(picture: Picture) -> Picture:
    corners = patches((picture.shape[1], picture.shape[0]))
    return np.concatenate([picture[y : y + PATCH, x : x + PATCH] for x, y in corners])


def read_exr(path: Path) -> Picture:
    channels = OpenEXR.File(str(path)).channels()
    return (channels.get("RGB") or channels["RGBA"]).pixels[..., :3].astype(np.float64)


def level(picture: Picture) -> float:
    """The mean, without the lamps."""
    return float(np.minimum(picture, np.percentile(picture, 95)).mean())


def blur(picture: Picture) -> Picture:
    padded = np.pad(picture, ((1, 1), (1, 1), (0, 0)), mode="edge")
    height, width, _ = picture.shape
    return np.mean([padded[y : y + height, x : x + width] for y, x in np.ndindex(3, 3)], 0)


def block_means(picture: Picture, side: int) -> Picture:
    height, width, _ = picture.shape
    return picture.reshape(height // side, side, width // side, side, 3).mean((1, 3))


def relative_mean(product: Picture, reference: Picture) -> float:
    """The mean of a product of two differences over brightness squared, less its outliers."""
    smooth = blur(reference)
    pixels = (product / (smooth**2 + (0.2 * level(smooth)) ** 2)).mean(2).ravel()
    return float(pixels[np.argsort(abs(pixels))[: int(0.999 * len(pixels))]].mean())


def error(picture: Picture, a: Picture, b: Picture) -> float:
    """Squared relative error, given two independent unbiased renders, whose noise cancels."""
    return relative_mean((picture - a) * (picture - b), (a + b) / 2)


def bias(first: Picture, second: Picture, a: Picture, b: Picture) -> float:
    """The error that samples do not remove, given two seeds, whose noise cancels too."""
    product = (first - a) * (second - b) + (first - b) * (second - a)
    return relative_mean(product / 2, (a + b) / 2)


def variance(first: Picture, second: Picture, reference: Picture) -> float:
    """The error of an unbiased renderer, given two seeds."""
    return relative_mean((first - second) ** 2 / 2, reference)


def energy_and_block_error(
    picture: Picture, reference: Picture, side: int = 10
) -> tuple[float, float]:
    """The mean and the 95th percentile of relative differences over square blocks."""
    blocks, expected = block_means(picture, side), block_means(reference, side)
    relative = (blocks - expected) / (expected + 0.2 * level(reference))
    return float(relative.mean()), float(np.percentile(abs(relative), 95))


class AtLeast(float):
    """A figure of which only a lower bound was measured."""

    def __truediv__(self, other: float) -> "AtLeast":
        return AtLeast(float(self) / other)


def to_display(picture: Picture, reference: Picture) -> Picture:
    exposed = picture * 0.3 / level(reference)
    return np.clip(exposed / (1 + exposed / 2), 0, 1) ** (1 / 2.2)
