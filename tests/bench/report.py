"""Tables and pictures of results."""

from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from ladders import Ladder
from matplotlib.figure import Figure
from measure import AtLeast, Picture, to_display
from PIL import Image
from scenes import Scene

Row = Mapping[str, float | str]


def mean_of(values: list[float | str]) -> float:
    mean = geometric_mean(map(float, values))
    return AtLeast(mean) if any(isinstance(value, AtLeast) for value in values) else mean


def show(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return f"{'over ' if isinstance(value, AtLeast) else ''}{float(f'{value:.3g}'):g}"


def table(rows: Mapping[str, Row], summarise: bool = False) -> str:
    """Markdown, with a column for each key of the rows."""
    columns = list(next(iter(rows.values())))
    if summarise:
        means = {key: mean_of([row[key] for row in rows.values()]) for key in columns}
        rows = {**rows, "Geometric mean": means}
    lines = [["", *columns], ["---"] * (1 + len(columns))]
    lines += [[name, *(show(row[key]) for key in columns)] for name, row in rows.items()]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def tables(scenes: Mapping[str, Mapping[str, Row]], summarise: bool = True) -> str:
    """From each scene's rows, by their tables' titles. The first, of ratios, may get a mean."""
    return "\n".join(
        f"{title}:\n\n"
        + table(
            {name: rows[title] for name, rows in scenes.items()},
            summarise and i == 0 and len(scenes) > 1,
        )
        for i, title in enumerate(next(iter(scenes.values())))
    )


def for_each_scene(
    scenes: list[Scene], measure: Callable[[Scene], Mapping[str, Row]], summarise: bool = True
) -> str:
    """The tables of all. Each scene's are printed meanwhile, since the next may take minutes."""
    results = {}
    for scene in scenes:
        results[scene.name] = measure(scene)
        if len(scenes) > 1:
            print(tables({scene.name: results[scene.name]}), flush=True)
    return tables(results, summarise)


def plot(ladders: dict[str, dict[str, Ladder]], file: Path) -> None:
    figure = Figure((3.2 * len(ladders), 3.4), layout="constrained")
    panels = figure.subplots(1, len(ladders), sharex=True, sharey=True, squeeze=False)[0]
    for panel, (scene, curves) in zip(panels, ladders.items(), strict=True):
        for name, ladder in curves.items():
            points = [(step.seconds.cpu, step.error) for step in ladder if step.error > 0]
            panel.loglog(*np.transpose(points), "s-", label=f"{name}, denoised")
        panel.set(title=scene, xlabel="CPU seconds")
    panels[0].set_ylabel("error")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    figure.savefig(file, dpi=80)


def side_by_side(pictures: list[Picture], file: Path, crop: int | None = None) -> None:
    """With the exposure of the last. `crop` keeps a square of that side from the middle."""
    shown = [to_display(picture, pictures[-1]) for picture in pictures]
    if crop:
        top, left = ((side - crop) // 2 for side in shown[0].shape[:2])
        shown = [picture[top : top + crop, left : left + crop] for picture in shown]
    Image.fromarray((255 * np.hstack(shown)).round().astype(np.uint8)).save(file, quality=90)
