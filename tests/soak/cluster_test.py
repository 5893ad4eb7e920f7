"""The manifests, put to a real kube-apiserver. It has no nodes, so no pod starts."""

import contextlib
import json
import socket
import subprocess
from pathlib import Path

import pytest
from conftest import empty_folder  # noqa: F401
from programs import ROOT, execute, succeed, wait_until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def daemon(name, *flags):
    with open(f"{name}.log", "w") as log, subprocess.Popen([name, *flags], stderr=log) as it:
        try:
            yield it
        finally:
            it.kill()


@pytest.fixture
def kubectl():
    succeed(ROOT / "deploy/credentials.sh", ".")
    token = Path("token").read_text().strip()
    Path("users.csv").write_text(f"{token},admin,1,system:masters\n")
    store, peers = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    port = free_port()
    command = ["kubectl", f"--server=https://127.0.0.1:{port}", f"--token={token}"]
    command += ["--certificate-authority=tls.crt", "--cache-dir=cache", "--kubeconfig=/dev/null"]
    with (
        daemon(
            "etcd",
            f"--listen-client-urls={store}",
            f"--advertise-client-urls={store}",
            f"--listen-peer-urls={peers}",
        ),
        daemon(
            "kube-apiserver",
            f"--etcd-servers={store}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--secure-port={port}",
            "--tls-cert-file=tls.crt",
            "--tls-private-key-file=tls.key",
            "--token-auth-file=users.csv",
            "--service-account-issuer=test",
            "--service-account-key-file=tls.crt",
            "--service-account-signing-key-file=tls.key",
        ) as api,
    ):
        wait_until(lambda: api.poll() or not execute(*command, "get", "--raw=/readyz").returncode)
        assert api.poll() is None, Path("kube-apiserver.log").read_text()
        yield lambda *words: succeed(*command, *words)


def test_manifests_are_accepted_as_restricted_pods(kubectl):
    kubectl("label", "namespace", "default", "pod-security.kubernetes.io/warn=restricted")
    for part in ("service", "batch"):
        folder = ROOT / "deploy/kubernetes" / part
        print(kubectl("apply", "--validate=strict", "--warnings-as-errors", "-k", folder))
    job = json.loads(kubectl("get", "job/splatlight-batch", "-o", "json"))["spec"]
    shard = f"--shard=$(JOB_COMPLETION_INDEX)/{job['completions']}"
    assert shard in job["template"]["spec"]["containers"][0]["args"]
    print(kubectl("version"))


def test_compose_file_is_valid():
    file = ROOT / "deploy/compose.yaml"
    model = json.loads(succeed("docker-compose", "-f", file, "config", "--format=json"))
    assert model["services"]["server"]["read_only"]
