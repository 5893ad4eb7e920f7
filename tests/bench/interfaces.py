"""Frames of the walk through the CLI, the library and raw gRPC, once their light is there."""

import importlib
import json
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import grpc
import numpy as np
from batches import Batch, shared_batch
from options import Options
from report import Row, table
from scenes import ROOT, Scene
from service import BIN
from timing import cpu_seconds

FRAMES = 16


def make_stubs(folder: Path) -> tuple[Any, Any]:
    """The modules of the messages and of the calls."""
    protos = sorted((ROOT / "proto").glob("splatlight/v1/*.proto"))
    flags = [f"-I{ROOT}/proto", f"--python_out={folder}", f"--grpc_python_out={folder}"]
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", *flags, *protos], check=True)
    sys.path.append(str(folder))
    messages = importlib.import_module("splatlight.v1.service_pb2")
    return messages, importlib.import_module("splatlight.v1.service_pb2_grpc")


def place(tile: Any, picture: np.ndarray) -> None:
    rect = tile.rect
    if tile.rgba:
        colors = np.frombuffer(tile.rgba, "<f4").reshape(rect.height, rect.width, 4)[..., :3]
    else:
        mantissas = np.frombuffer(tile.mantissas, "<u2").reshape(rect.height, rect.width, 3)
        exponents = np.frombuffer(tile.exponents, "u1").reshape(rect.height, rect.width, 1)
        colors = np.ldexp(mantissas.astype("f4"), exponents.astype("i4") - 127)
    picture[rect.y : rect.y + rect.height, rect.x : rect.x + rect.width] = colors


class RawClient:
    """Python, with nothing but the generated stubs. Its frames end in a NumPy array."""

    def __init__(self, batch: Batch, frames: range, address: str, job: str) -> None:
        self.api, calls = make_stubs(batch.options.folder)
        self.stub = calls.RenderServiceStub(grpc.insecure_channel(address))
        self.settings = {"job": job, "width": batch.size[0], "height": batch.size[1]}
        self.picture = np.zeros((batch.size[1], batch.size[0], 3), "f4")
        self.cameras = [
            {key: dict(zip("xyz", view[key], strict=True)) for key in ("position", "target")}
            | {"fov_degrees": view["fov"]}
            for view in (batch.views[frame] for frame in frames)
        ]

    def take(self, reply: Any) -> None:
        if reply.HasField("tile"):
            place(reply.tile, self.picture)

    def batch(self, encoding: str) -> None:
        settings = self.settings | {"encoding": encoding}
        request = self.api.RenderBatchRequest(settings=settings, cameras=self.cameras)
        for message in self.stub.RenderBatch(request):
            self.take(message.reply)

    def one_by_one(self) -> None:
        for camera in self.cameras:
            for reply in self.stub.Render(self.api.RenderRequest(camera=camera, **self.settings)):
                self.take(reply)


def per_frame(server: int, frames: int, work: Callable[[], object]) -> Row:
    def clocks() -> np.ndarray:
        own = os.times()
        in_children = own.children_user + own.children_system
        client = own.user + own.system + in_children
        return np.array([cpu_seconds(server) - in_children, client, own.elapsed])

    before = clocks()
    work()
    in_server, in_client, wall = 1000 * (clocks() - before) / frames
    return {
        "CPU ms a frame": in_server + in_client,
        "Of which the client's": in_client,
        "Wall ms a frame": wall,
    }


def run(scenes: list[Scene], options: Options) -> str:
    batch = shared_batch(scenes[len(scenes) // 2], options, "walk")
    frames = batch.run_from(batch.sampled[0], FRAMES)
    views = options.folder / "views.json"
    views.write_text(json.dumps([batch.views[frame] for frame in frames]))
    with batch.serve() as ours:
        job = batch.save(ours, frames=frames)[1]["job"]
        raw = RawClient(batch, frames, ours.address, job)
        library = [BIN / "library_batch", ours.address, job, views, *batch.size, batch.output() % 0]
        ways: dict[str, Callable[[], object]] = {
            "CLI, to PNG": partial(batch.save, ours, frames=frames),
            "CLI, to EXR": partial(batch.save, ours, frames=frames, extension="exr"),
            "Library, to PNG": partial(subprocess.run, list(map(str, library)), check=True),
            "RenderBatch, compact": partial(raw.batch, "ENCODING_COMPACT"),
            "RenderBatch, floats": partial(raw.batch, "ENCODING_UNSPECIFIED"),
            "Render, floats": raw.one_by_one,
        }
        rows = {name: per_frame(ours.pid, len(frames), way) for name, way in ways.items()}
    return (
        f"{len(frames)} frames of {batch.name}, with each client's start. "
        f"Filling the light costs the same through all.\n\n{table(rows)}"
    )
