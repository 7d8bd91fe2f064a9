# shellcheck shell=bash
# Sourced by the checks beside it, which then work in an empty folder.

project=$(cd "$(dirname "$0")/../.." && pwd)
pictures=$project/target/screenshots
mkdir -p "$pictures"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

# Usage: expect PATTERN COMMAND...
expect() {
    local printed=
    if [[ $1 ]] && printed=$("${@:2}" 2>&1) && grep -q -- "$1" <<<"$printed"; then
        echo "ok: ${*:3}"
    else
        printf 'FAILED: %s\nIt was to succeed and print %s, and printed:\n%s\n' "${*:2}" "$1" "$printed"
        return 1
    fi
}
