# shellcheck shell=bash
# Sourced by every script here: the Debian packages that Midden needs, and how to install them and build.
set -euo pipefail

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
build=$root/build
jobs=$(nproc)

# Three applications and gnuplot are here so that any build can run an experiment.
packages=(
    build-essential autoconf automake libtool pkg-config
    openjdk-17-jdk-headless libjemalloc-dev libhwloc-dev libpapi-dev libpfm4-dev libffi-dev libisal-dev libzydis-dev
    libglib2.0-dev libyajl-dev libinih-dev libgsl-dev libcunit1-dev gnuplot-nox
    libh2-java libxalan2-java libxerces2-java libeclipse-jdt-core-java
)
# shellcheck disable=SC2034 # the scripts that need every workload add these
other_applications=(liblucene8-java libfop-java libbatik-java jython libsunflow-java libzxing-core-java)

# shellcheck disable=SC2034 # the scripts that run them all use it
all_applications=(h2 lucene-index lucene-search xalan fop batik jython sunflow ecj javac zxing)

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# If no package is missing, this needs neither root nor a network.
install_missing_packages() {
    local package missing=()
    for package in "${packages[@]}"; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing ${missing[*]}"
    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
        return 1
    fi
    as_root mkdir -p /usr/share/man/man1 # slim images lack it, and the JDK's package then fails to install
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# configure_in FOLDER CONFIGURE_OPTION...: once a folder is configured, make keeps it and `configure` up to date.
configure_in() {
    [[ -x $root/configure && -f $root/Makefile.in && -d $root/build-aux ]] || autoreconf --install "$root"
    mkdir -p "$1"
    [[ -f $1/Makefile ]] || (cd "$1" && "$(realpath --relative-to=. "$root")/configure" --quiet "${@:2}")
}

build_in() {
    configure_in "$@"
    make_in "$1"
}

make_in() { make --no-print-directory -C "$1" -j"$jobs" "${@:2}"; }

# A new, empty folder for one script's results, so that no earlier ones are lost.
new_result_folder() {
    mkdir -p "$build/results"
    mktemp -d "$build/results/$1-$(date +%Y%m%d-%H%M%S)-XXX"
}
