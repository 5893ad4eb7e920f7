#!/usr/bin/env bash
# Builds deploy/Dockerfile with buildah over a debootstrap base, so that it needs neither a Docker
# engine nor a registry. Then starts the image as the Compose file does, in a chroot, on loopback.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=setup/install.sh
source setup/install.sh

# Every mount then ends with this script.
[[ ${1:-} == --inside ]] || exec unshare --mount tests/soak/container.sh --inside
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
buildah() { command buildah --root "$cache/images" --runroot "$work/run" "$@"; }

# import_image NAME FOLDER
import_image() {
  local container
  container=$(buildah from scratch)
  buildah add --quiet "$container" "$2" /
  buildah commit --quiet --rm "$container" "$1"
}

make_bases() {
  debootstrap --variant=minbase bookworm "$work/debian"
  import_image base "$work/debian"
  install -D "$(command -v micromamba)" "$work/micromamba/bin/micromamba"
  import_image micromamba "$work/micromamba"
}

# This machine's denoiser saves fetching it, and its compiler cache makes a second run quick.
build_image() {
  buildah build --isolation chroot --format docker --layers --pull-never --tag splatlight \
    --build-arg BASE=localhost/base --build-arg MICROMAMBA=localhost/micromamba \
    --volume "$(ccache --get-config cache_dir):/root/.cache/ccache" \
    --volume "$denoiser:/root/.cache/splatlight/denoiser:ro" --file deploy/Dockerfile .
}

setting() { buildah inspect --type image splatlight | jq -r ".Docker.config.$1"; }

# Sets `in_image` to the words that run a command as the image's user, on its read-only root.
mount_image() {
  local root variables
  root=$(buildah mount "$(buildah from splatlight)")
  mkdir "$work/credentials"
  chown --reference "$root/credentials" "$work/credentials"
  mount -o remount,bind,ro "$root"
  mount --bind "$work/credentials" "$root/credentials"
  mount -t proc proc "$root/proc"
  mount --rbind /dev "$root/dev"
  mapfile -t variables < <(setting 'Env[]')
  in_image=(env -i PATH=/usr/local/bin:/usr/bin "${variables[@]}"
    SPLATLIGHTD_LISTEN=127.0.0.1:50951 SPLATLIGHTD_HEALTH_LISTEN=127.0.0.1:50952
    "$(command -v chroot)" "--userspec=$(setting User)" "$root")
}

check_image() {
  local entry health server
  mapfile -t entry < <(setting 'Entrypoint[]')
  mapfile -t health < <(setting 'Healthcheck.Test[1:][]')
  [[ $("${in_image[@]}" id -u) != 0 ]]
  "${in_image[@]}" sh -c '! command -v g++ && ! touch /tmp/file'
  "${in_image[@]}" splatlight-credentials /credentials
  if "${in_image[@]}" "${health[@]}"; then return 1; fi

  "${in_image[@]}" timeout 300 "${entry[@]}" --tls-cert /credentials/tls.crt \
    --tls-key /credentials/tls.key --tokens /credentials/token &
  server=$!
  timeout 60 sh -c 'until "$@"; do sleep 0.2; done' - "${in_image[@]}" "${health[@]}"

  printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >"$work/credentials/triangle.obj"
  local client=("${in_image[@]}" env SPLATLIGHT_SERVER=127.0.0.1:50951
    SPLATLIGHT_TLS_CA=/credentials/tls.crt SPLATLIGHT_TOKEN_FILE=/credentials/token splatlight)
  "${client[@]}" status --json | jq -e .denoiser
  "${client[@]}" render /credentials/triangle.obj --size 64x64 -o /credentials/picture.png
  [[ -s $work/credentials/picture.png ]]
  kill -TERM "$server"
  wait "$server"
}

buildah inspect micromamba >/dev/null 2>&1 || make_bases
buildah rm --all >/dev/null
build_image
mount_image
check_image
buildah images
echo "The image rendered as a plain user on a read-only root, and stopped cleanly."
