"""The CLI against a server that keeps dying, over a connection that keeps breaking."""

import contextlib
import random
from pathlib import Path

from conftest import empty_folder  # noqa: F401
from gltf import room
from programs import FEW_RAYS, SMALL, Server, report
from relay import Relay

FRAME_BYTES = 48 * 32 * 16


def test_fifty_kills_and_fifty_cuts():
    batch = ["render", room().save("room.glb"), *SMALL, *FEW_RAYS, "--turntable", "8"]
    report(*batch, "-o", "calm_%d.exr")
    chance = random.Random(1)
    faults = {"kills": 0, "cuts": 0}
    batches = 0

    with contextlib.ExitStack() as servers:
        server = servers.enter_context(Server())

        def on_cut():
            nonlocal server
            kind = chance.choice(list(faults))
            faults[kind] += 1
            if kind == "kills":
                killed, server = server, servers.enter_context(Server())
                relay.server = server.address
                killed.kill()
            # Small amounts end in the upload or the build, large ones among the tiles.
            relay.most = int(FRAME_BYTES * 2 ** chance.uniform(-5, 2))

        relay = Relay(server.address, FRAME_BYTES, on_cut)
        while min(faults.values()) < 50:
            batches += 1
            assert batches < 100
            folder = Path(f"batch_{batches}")
            folder.mkdir()
            report(*batch, "-o", folder / "%d.exr", "--server", relay.address)
            assert sorted(path.name for path in folder.iterdir()) == [f"{i}.exr" for i in range(8)]
            for path in folder.iterdir():
                assert path.read_bytes() == Path(f"calm_{path.name}").read_bytes()
    print(f"{faults}: {8 * batches} pictures, all identical")
