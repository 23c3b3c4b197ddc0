# shellcheck shell=bash
# What every script starts with.
set -euo pipefail

repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=scripts/lib/packages.sh
source "$repository/scripts/lib/packages.sh"

fail() {
    echo "${0##*/}: $*" >&2
    exit 2
}

# Prints the comment that opens the script, and exits with the given status.
usage() {
    sed -n '2,/^[^#]/s/^# \?//p' "$0"
    exit "$1"
}

# configure FOLDER [CMAKE_OPTION...]. A folder that exists keeps its generator.
configure() {
    local folder=$1 generator=()
    shift
    [[ -e $folder/CMakeCache.txt ]] || generator=(-G Ninja)
    cmake -S "$repository" -B "$folder" "${generator[@]}" --log-level=WARNING "$@"
}
