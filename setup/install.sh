# shellcheck shell=bash
# Installs what the lists beside this file name. Sourced from the project's root.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/splatlight
denoiser=$cache/denoiser
python_bin=$cache/python/bin

# install_packages PACKAGE...: installs those of Debian's packages that are missing.
install_packages() {
  local package missing=() sudo=()
  if ! command -v dpkg-query >/dev/null; then
    echo "Not Debian: install the equivalents of these yourself: $*" >&2
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends "${missing[@]}"
}

# install_list NAME...: installs the packages of each setup/NAME.apt.
install_list() {
  local name packages=()
  for name in "$@"; do mapfile -t -O "${#packages[@]}" packages <"setup/$name.apt"; done
  install_packages "${packages[@]}"
}

# install_python NAME: installs setup/NAME.pip into the project's virtual environment.
install_python() {
  install_packages python3-venv
  [[ -x $python_bin/pip ]] || /usr/bin/python3 -m venv "$cache/python"
  "$python_bin/pip" install --quiet --disable-pip-version-check -r "setup/$1.pip"
}

# conda_create PREFIX PACKAGE...: installs conda-forge's packages, and fails if it cannot.
conda_create() {
  local tool
  tool=$(command -v micromamba || command -v mamba || command -v conda) || return
  "$tool" create --yes --quiet --prefix "$1" --override-channels -c conda-forge "${@:2}" >&2
}

# install_tool PROGRAM [PACKAGE]: puts a program that Debian lacks on PATH, from conda-forge.
# Where that cannot be reached, the tests that need the program skip.
install_tool() {
  local prefix=$cache/tools/${2:-$1}
  PATH=$PATH:$prefix/bin
  command -v "$1" >/dev/null || conda_create "$prefix" "${2:-$1}" ||
    echo "Cannot get $1 from conda-forge: the tests that need it will skip." >&2
}

# Keeps only Open Image Denoise's own files, which then run on the system's libstdc++ and TBB.
# Without it the build goes on, and CMake says how to get it.
fetch_denoiser() {
  [[ -d $denoiser ]] && return
  mkdir -p "$cache"
  (cd "$cache" && cmake --find-package -DNAME=OpenImageDenoise -DCOMPILER_ID=GNU -DLANGUAGE=CXX \
    -DMODE=EXIST >/dev/null 2>&1) && return
  local work
  work=$(mktemp -d "$cache/fetch.XXXXXX")
  if conda_create "$work/all" 'openimagedenoise>=2.3'; then
    mkdir "$work/kept"
    (cd "$work/all" && cp -a --parents include/OpenImageDenoise lib/libOpenImageDenoise* \
      lib/cmake/OpenImageDenoise* share/doc/OpenImageDenoise/*.txt ../kept)
    mv "$work/kept" "$denoiser"
  fi
  rm -rf "$work"
}
