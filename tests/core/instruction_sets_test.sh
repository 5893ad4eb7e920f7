#!/usr/bin/env bash
# Fails if an object that was compiled for a wider instruction set holds a function that the linker
# could give to other callers, or that runs when the program starts.
set -euo pipefail
stray=$(nm --demangle --defined-only "$@" | grep -E ' [TW] |_GLOBAL__sub_I' | grep -v 'splatlight::N_' || true)
[[ -z $stray ]] || {
  echo "$stray"
  exit 1
}
