# shellcheck shell=bash disable=SC2034
# Sourced by the other scripts, from the project's root.

build=$(mkdir -p "${CARGO_TARGET_DIR:-target}" && cd "${CARGO_TARGET_DIR:-target}" && pwd)
# Compilers and the like, which outlast `cargo clean`.
shelf=${XDG_DATA_HOME:-$HOME/.local/share}/crabbot
conda=$(command -v micromamba || command -v mamba || command -v conda || true)

# A window without a GPU, and key presses for it.
window_packages=(
    xvfb xauth xdotool mesa-vulkan-drivers libvulkan1
    libx11-6 libxkbcommon0 libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2 libx11-xcb1
)

as_root=()
((EUID == 0)) || as_root=(sudo)

step() { printf '\n== %s\n' "$*"; }

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. This needs the likes of: $*"
        return
    fi
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    "${as_root[@]}" apt-get update
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
}

# Debian 12 has no MicroPython, so there it comes from conda-forge.
install_micropython() {
    command -v micropython >/dev/null && return
    if [[ $conda ]]; then
        [[ -x $shelf/micropython/bin/micropython ]] || "$conda" create -y -q -p "$shelf/micropython" -c conda-forge micropython
        "${as_root[@]}" ln -sf "$shelf/micropython/bin/micropython" /usr/local/bin/micropython
    elif ! install_packages micropython; then
        echo "The tests need MicroPython. Put micropython or micromamba on the PATH, and run this again."
        return 1
    fi
}

install_web_tools() {
    command -v npm >/dev/null || install_packages nodejs npm
    npm --prefix web ci --no-audit --no-fund --loglevel=error
}

# Usage: cross TARGET CARGO-COMMAND [ARGUMENT...]
# Runs cargo for another platform, in a build folder of its own. The standard library comes by rustup,
# or else from conda-forge with the compiler that matches it.
cross() (
    local target=$1 command=$2 version=1.96.0 route=
    export CARGO_TARGET_DIR=$build/cross
    # conda-forge lacks this one. Building it from source would make the others' build scripts run again.
    [[ $target != *-windows-gnu ]] || CARGO_TARGET_DIR=$build/mingw
    if ! rustup target add "$target" >/dev/null 2>&1; then
        if [[ ! $conda ]]; then
            echo "rustup cannot add $target. Mend that, or put micromamba on the PATH, and run this again." >&2
            return 1
        fi
        [[ -x $shelf/rust/bin/cargo ]] || "$conda" create -y -q -p "$shelf/rust" -c conda-forge \
            rust{,-src,-std-{wasm32-unknown-unknown,x86_64-pc-windows-msvc,aarch64-apple-darwin}}="$version"
        PATH=$shelf/rust/bin:$PATH
        [[ $target != *-windows-gnu ]] || { export RUSTC_BOOTSTRAP=1; route=-Zbuild-std; }
    fi
    cargo "$command" ${route:+"$route"} --locked --profile compact --target "$target" "${@:3}"
)
