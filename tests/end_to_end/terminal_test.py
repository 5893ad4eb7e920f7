"""What someone who watches sees, and what a signal does."""

import contextlib
import os
import pty
import signal
import socket
import stat
import struct
from pathlib import Path

import numpy as np
import pytest
from programs import (
    CLI,
    EXACT,
    FEW_RAYS,
    PATIENCE,
    SMALL,
    execute,
    pixels,
    report,
    start,
    wait_until,
)

ENDLESS = ("--mode", "exact", "--size", "640x480", "--time", str(PATIENCE), "-o", "a.png")


def wait_for_render(process):
    assert any(line.startswith("render") for line in process.stderr)


def test_pipe_gets_plain_lines(server, scene):
    done = execute(CLI, "render", scene, *SMALL, *FEW_RAYS, "-o", "a.png")
    assert done.stdout == "" and "\033" not in done.stderr
    assert "render...\n" in done.stderr and "wrote a.png" in done.stderr
    assert execute(CLI, "render", scene, *EXACT, "-o", "a.png", "--quiet").stderr == ""


def test_terminal_gets_a_bar_and_ctrl_c_cancels_on_the_server(server, scene):
    idle = report("status")["running_requests"]
    screen, terminal = pty.openpty()
    process = start("render", scene, *ENDLESS, stderr=terminal)
    os.close(terminal)
    shown = b""
    while b" left" not in shown:
        shown += os.read(screen, 4096)
    assert b"\r\033[Krender  [" in shown
    assert report("status")["running_requests"] > idle
    process.send_signal(signal.SIGINT)
    assert process.wait(PATIENCE) == -signal.SIGINT
    wait_until(lambda: report("status")["running_requests"] == idle)
    assert list(Path().iterdir()) == [scene]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_private_server_is_private_and_ends_with_the_cli(scene, tmp_path, monkeypatch, ending):
    temporary = tmp_path / ("a long name? 100% " * 8)
    temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    process = start("render", scene, *ENDLESS)
    wait_for_render(process)
    (folder,) = temporary.iterdir()
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700 and (folder / "socket").is_socket()
    process.send_signal(ending)
    process.communicate(timeout=PATIENCE)  # The server holds the same pipe until it ends.
    assert process.returncode == -ending
    assert not list(temporary.iterdir())


def view_like_tev(stream):
    """The image that the packets build, and how many pixels they update."""
    image, updated = None, 0
    while length := stream.read(4):
        kind, _focus, *rest = stream.read(struct.unpack("<I", length)[0] - 4)
        name, fields = bytes(rest).split(b"\0", 1)
        assert name == b"a.exr" and kind in (4, 6)
        if kind == 4:
            width, height, count = struct.unpack_from("<3i", fields)
            assert fields[12:] == b"R\0G\0B\0A\0"
            image = np.full((height, width, count), np.nan, np.float32)
            continue
        (count,) = struct.unpack_from("<i", fields)
        *names, fields = fields[4:].split(b"\0", count)
        x, y, w, h, *layout = struct.unpack_from(f"<4i{2 * count}q", fields)
        values = np.frombuffer(fields, "<f4", offset=16 + 16 * count)
        for channel, offset, stride in zip(names, layout[:count], layout[count:], strict=True):
            plane = values[offset::stride].reshape(h, w)
            image[y : y + h, x : x + w, b"RGBA".index(channel)] = plane
        updated += w * h
    return image, updated


def test_display_gets_unfinished_tiles_and_then_the_picture(server, scene):
    with socket.create_server(("127.0.0.1", 0)) as viewer:
        viewer.settimeout(PATIENCE)
        flags = ["--size", "100x70", "--region", "5,3,90,66", "--mode", "exact", "--time", "1"]
        display = f"127.0.0.1:{viewer.getsockname()[1]}"
        process = start("render", scene, *flags, "--display", display, "-o", "a.exr")
        with contextlib.closing(viewer.accept()[0]) as connection:
            image, updated = view_like_tev(connection.makefile("rb"))
    assert process.wait(PATIENCE) == 0
    assert np.array_equal(image[..., :3], pixels("a.exr"))
    assert updated > 90 * 66


def test_absent_display_costs_only_a_warning(server, scene):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        display = f"127.0.0.1:{closed.getsockname()[1]}"
        result = report("render", scene, *EXACT, "--display", display, "-o", "a.png")
    assert result["outputs"] == ["a.png"] and display in result["warnings"][0]
