"""The installed tree, moved elsewhere, and other programs built on it."""

import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from gltf import cube
from programs import BUILD, FEW_RAYS, ROOT, pixels, report, succeed


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    succeed("cmake", "--install", BUILD, "--prefix", folder / "first")
    yield (folder / "first").rename(folder / "moved")
    shutil.rmtree(folder)


def test_programs_render_with_their_own_libraries(prefix, scene):
    cli = prefix / "bin/splatlight"
    succeed(cli, "render", scene, *FEW_RAYS, "--size", "48x32", "-o", "installed.png")
    report("render", scene, *FEW_RAYS, "--size", "48x32", "-o", "built.png")
    assert Path("installed.png").read_bytes() == Path("built.png").read_bytes()
    assert report("status")["version"] in succeed(cli, "--version")
    if report("status")["denoiser"]:
        assert f"{prefix}/bin/../lib/splatlight/libOpenImageDenoise" in succeed("ldd", f"{cli}d")
        assert (prefix / "share/doc/splatlight/OpenImageDenoise/LICENSE.txt").is_file()


def test_cpp_and_python_examples(prefix, server):
    scene = cube().save("cube.glb")
    succeed("cmake", "-S", ROOT / "examples/cpp", "-B", "cpp", f"-DCMAKE_PREFIX_PATH={prefix}")
    succeed("cmake", "--build", "cpp")
    succeed("cpp/render", server.address, scene, "cpp.png")

    plugin = f"--plugin=protoc-gen-grpc_python={shutil.which('grpc_python_plugin')}"
    protos = sorted(prefix.glob("include/splatlight/v1/*.proto"))
    succeed(
        "protoc", f"-I{prefix}/include", plugin, "--python_out=.", "--grpc_python_out=.", *protos
    )
    example = [sys.executable, ROOT / "examples/python/render.py", server.address, scene]
    succeed(*example, "python.npy", env=os.environ | {"PYTHONPATH": "."})

    for name in ("cli.png", "cli.exr"):
        assert report("render", scene, "--size", "320x180", "-o", name)["cached"]
    assert Path("cpp.png").read_bytes() == Path("cli.png").read_bytes()
    assert np.array_equal(np.load("python.npy")[..., :3], pixels("cli.exr"))


@pytest.mark.skipif(not shutil.which("grpcurl"), reason="grpcurl is not installed")
def test_grpcurl_calls_through_reflection(server):
    method = "splatlight.v1.RenderService/GetStatus"
    answer = json.loads(succeed("grpcurl", "-plaintext", server.address, method))
    assert answer["threads"] == report("status")["threads"]


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("splatlight re", ["render"]),
        ("splatlight jobs d", ["delete"]),
        ("splatlight render a.glb --look", ["--look-at", "--look-from"]),
        ("splatlight render --ser", ["--server"]),
        ("splatlight render --mode sp", ["splats", "splats-only"]),
        ("splatlight render --views r", []),
        ("splatlightd --lis", ["--listen"]),
    ],
)
def test_completion(prefix, line, offered):
    script = """source "$0/share/bash-completion/completions/$1"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _splatlight "$0/bin/$1" "${@: -1}" "${@: -2:1}"
        echo "${COMPREPLY[@]}"
    """
    assert succeed("bash", "-c", script, prefix, *line.split()).split() == offered
