#!/usr/bin/env bash
# The long tests. Each sends traffic to loopback only, and stops by itself.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=setup/install.sh
source setup/install.sh
export CCACHE_BASEDIR=$PWD

usage() {
  cat <<'TEXT'
usage: ./run soak [PART...]      default: all but sizing, cluster and container
  crowd          64 clients with mixed scenes and random cancellations
  churn          500 jobs through a memory limit of 1 GiB
  fairness       a draft beside a 4K render
  cancellation   how soon work stops, in each stage
  faults         50 kills of the server and 50 cut connections
  sizing         memory and CPU time of the shared scenes
  asan           the server's tests and the crowd, under ASan and UBSan
  tsan           the cache and the scheduler, under ThreadSanitizer
  fuzz           every fuzzer, for FUZZ_SECONDS (600) each; FUZZERS picks some
  cluster        the Kubernetes manifests against a real API server, and the Compose file
  container      builds the image with buildah, and renders through it; needs root
TEXT
}

# variant NAME [CMAKE OPTIONS]: configures build-NAME.
variant() {
  cmake -B "build-$1" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
    -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=mold -DOpenImageDenoise_ROOT="$denoiser" "${@:2}"
}

run_pytest() {
  PYTHONPATH=tests/end_to_end /usr/bin/python3 -B -m pytest -q -s -p no:cacheprovider \
    "tests/soak/$1_test.py"
}

asan() {
  variant asan -DSPLATLIGHT_SANITIZE=address,undefined
  cmake --build build-asan --target sharing_test server_test load_test
  build-asan/tests/sharing_test --gtest_brief=1
  build-asan/tests/server_test --gtest_brief=1
  build-asan/tests/load_test --gtest_filter=Load.Crowd
}

tsan() {
  variant tsan -DSPLATLIGHT_SANITIZE=thread
  cmake --build build-tsan --target sharing_test
  # The system's TBB is not instrumented, so its own locks are invisible.
  echo called_from_lib:libtbb.so >build-tsan/suppressions
  TSAN_OPTIONS=suppressions=build-tsan/suppressions \
    build-tsan/tests/sharing_test --gtest_brief=1 --gtest_repeat=20
}

fuzz() {
  local name names source
  install_list fuzz
  variant fuzz -DCMAKE_CXX_COMPILER=clang++-16 -DCMAKE_C_COMPILER=clang-16 -DSPLATLIGHT_FUZZ=ON \
    -DSPLATLIGHT_TESTS=OFF -DSPLATLIGHT_SANITIZE=address,undefined
  read -ra names <<<"${FUZZERS:-}"
  if ((${#names[@]} == 0)); then
    for source in tests/fuzz/*_fuzz.cc; do names+=("$(basename "$source" .cc)"); done
  fi
  cmake --build build-fuzz --target "${names[@]}"
  for name in "${names[@]}"; do
    mkdir -p "build-fuzz/corpus/$name"
    "build-fuzz/fuzz/$name" -max_total_time="${FUZZ_SECONDS:-600}" -timeout=60 -verbosity=0 \
      -print_funcs=0 -print_final_stats=1 \
      -artifact_prefix="build-fuzz/$name-" "build-fuzz/corpus/$name"
  done
}

cluster() {
  install_tool etcd
  install_tool kube-apiserver kubernetes-server
  install_tool kubectl kubernetes-client
  install_tool docker-compose
  run_pytest cluster
}

(($#)) || set -- crowd churn fairness cancellation faults asan tsan fuzz
for part in "$@"; do
  echo "== $part"
  case $part in
    crowd | churn | fairness | cancellation) build/tests/load_test --gtest_filter="Load.${part^}" ;;
    faults | sizing) run_pytest "$part" ;;
    asan) asan ;;
    tsan) tsan ;;
    fuzz) fuzz ;;
    cluster) cluster ;;
    container)
      install_list container
      tests/soak/container.sh
      ;;
    *)
      usage >&2
      exit 2
      ;;
  esac
done
