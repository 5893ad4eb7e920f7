"""Renders a .glb on a server into a NumPy array: render.py SERVER SCENE.glb OUT.npy

It needs grpcio, NumPy and stubs made from the .proto files, as docs/library.md shows.
"""

import hashlib
import sys
from pathlib import Path

import grpc
import numpy as np
from splatlight.v1 import service_pb2 as api
from splatlight.v1.service_pb2_grpc import RenderServiceStub

CHUNK = 1 << 20


def render(server: str, scene: Path, width: int, height: int) -> np.ndarray:
    """Linear radiance and alpha, as height x width x 4 floats."""
    service = RenderServiceStub(grpc.insecure_channel(server))
    data = scene.read_bytes()
    digest = hashlib.sha256(data).hexdigest()
    service.UploadFile(
        api.UploadFileRequest(digest=digest, size=len(data), data=data[at : at + CHUNK])
        for at in range(0, len(data), CHUNK)
    )
    files = api.SceneFiles(main=api.File(name=scene.name, digest=digest))
    job = service.CreateJob(api.CreateJobRequest(scene=files)).job

    image = np.zeros((height, width, 4), np.float32)
    for reply in service.Render(api.RenderRequest(job=job.id, width=width, height=height)):
        if reply.HasField("tile"):
            r = reply.tile.rect
            pixels = np.frombuffer(reply.tile.rgba, "<f4").reshape(r.height, r.width, 4)
            image[r.y : r.y + r.height, r.x : r.x + r.width] = pixels
    return image


if __name__ == "__main__":
    np.save(sys.argv[3], render(sys.argv[1], Path(sys.argv[2]), 320, 180))
