# shellcheck shell=bash
# For the scripts that try logicov on other people's code. They read these variables:
#   LOGICOV          the program to try; by default build/logicov, which is built first
#   LOGICOV_WORK     where builds and results are kept between runs
#   LOGICOV_SOURCES  where source packages are unpacked, a folder each
#   GCC, CLANG       the compilers whose own MC/DC is the peer
# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

export LC_ALL=C
work=$(realpath -m "${LOGICOV_WORK:-${TMPDIR:-/tmp}/logicov-work-$EUID}")
sources=$(realpath -m "${LOGICOV_SOURCES:-$work/sources}")
export workloads=$repository/scripts/workloads
mkdir -p "$work" "$sources"
# Programs kept there are run again, so nobody else may have put them there.
[[ -O $work ]] || fail "$work belongs to another user; set LOGICOV_WORK"

# Installs the named packages too, and puts logicov on PATH.
prepare() {
    install_packages "${build_packages[@]}" jq xz-utils bzip2 "$@"
    if [[ ! ${LOGICOV:-} ]]; then
        configure "$repository/build" >/dev/null
        cmake --build "$repository/build" --target logicov >&2
    fi
    local program=${LOGICOV:-$repository/build/logicov}
    [[ -x $program ]] || fail "$program is not a program"
    PATH=$(realpath "$(dirname "$program")"):$PATH
}

# apt-get with lists of its own, which hold the system's release as source packages.
apt_for_sources() {
    local state=$work/apt
    apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/parts" \
        -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache" \
        -o "APT::Sandbox::User=$(id -un)" "$@"
}

update_source_lists() {
    local file
    mkdir -p "$work"/apt/{parts,lists/partial,cache/archives/partial}
    touch "$work/apt/sources.list"
    [[ ! -e /etc/apt/sources.list ]] ||
        sed -n 's/^deb /deb-src /p' /etc/apt/sources.list >"$work/apt/sources.list"
    for file in /etc/apt/sources.list.d/{debian,ubuntu}.sources; do
        [[ ! -e $file ]] || sed 's/^Types:.*/Types: deb-src/' "$file" >"$work/apt/parts/${file##*/}"
    done
    apt_for_sources update >&2
}

# Unpacks the upstream archive of a source package into $sources/PACKAGE, unless it is there.
fetch_source() {
    [[ ! -d $sources/$1 ]] || return 0
    echo "Fetching the source package $1" >&2
    update_source_lists
    local download=$sources/.$1.partial
    rm -rf "$download"
    mkdir -p "$download/tree"
    (cd "$download" && apt_for_sources source --only-source --download-only "$1" >&2)
    tar -C "$download/tree" --strip-components=1 -xf "$download"/*.orig.tar.*[z2]
    mv "$download/tree" "$sources/$1"
    rm -rf "$download"
}

# fresh_copy PACKAGE FOLDER makes a project root of it.
fresh_copy() {
    rm -rf "$2"
    mkdir -p "$2/.logicov"
    cp -a "$sources/$1/." "$2"
}

# Sets GCC, CLANG and their coverage tools.
find_peers() {
    local candidate candidates=(gcc gcc-{20..14})
    [[ ! ${GCC:-} ]] || candidates=("$GCC")
    for candidate in "${candidates[@]}"; do
        if "$candidate" -fcondition-coverage -E -x c /dev/null &>/dev/null; then
            GCC=$candidate
            break
        fi
        GCC=
    done
    [[ $GCC ]] || fail "GCC's MC/DC needs GCC 14 or newer. Install one, and set GCC to its path"
    CLANG=${CLANG:-clang-19}
    # shellcheck disable=SC2034 # For the scripts that source this file.
    {
        gcov=${GCC%gcc*}gcov${GCC##*gcc}
        llvm_cov=$("$CLANG" -print-prog-name=llvm-cov)
        llvm_profdata=$("$CLANG" -print-prog-name=llvm-profdata)
        clang_mcdc=(-fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc)
    }
}
