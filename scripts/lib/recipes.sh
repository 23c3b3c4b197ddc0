# shellcheck shell=bash
# How to build and test each real project, in its unchanged source folder, with $CC. A recipe prints
# on standard output what must be the same plain and instrumented, and all else on standard error.
set -euo pipefail

# shellcheck disable=SC2034 # For the scripts that source this file.
all_projects=(lua5.4 zlib cjson sqlite3 libyaml jansson expat libdeflate lz4 fribidi googletest)

# package_of PROJECT prints the source package in which its recipe runs.
package_of() {
    if [[ $1 == googletest ]]; then echo cjson; else echo "$1"; fi
}

ctest_verdicts() {
    ctest --test-dir out | sed -nE 's/.*Test +#[0-9]+: (\S+) [. ]+(\S+).*/\1 \2/p'
}

recipe_lua5.4() {
    make linux CC="$CC -std=gnu99" >&2
    src/lua "${workloads:?}/workload.lua"
}

recipe_zlib() {
    ./configure >&2
    make >&2
    make -s test
    ./minigzip <ChangeLog | cksum
}

recipe_cjson() {
    cmake -B out -DENABLE_CJSON_UTILS=ON >&2
    cmake --build out >&2
    ctest_verdicts
    out/cJSON_test
}

# The benchmark builds it at -O2, which takes minutes.
recipe_sqlite3() {
    ./configure CFLAGS=-O0 --disable-tcl --disable-readline >&2
    make sqlite3 >&2
    ./sqlite3 <"$workloads/workload.sql"
}

recipe_libyaml() {
    { ./bootstrap && ./configure && make; } >&2
    make check | grep -E '^(# )?(PASS|FAIL)'
    tests/run-parser-test-suite examples/global-tag.yaml
    tests/run-dumper examples/*.yaml
}

recipe_jansson() {
    cmake -B out -G Ninja -DJANSSON_BUILD_DOCS=OFF -DCMAKE_BUILD_TYPE=Release >&2
    ninja -C out -j 1 >&2
    ctest_verdicts
}

recipe_expat() {
    cmake -S expat -B out -DEXPAT_BUILD_DOCS=OFF >&2
    cmake --build out >&2
    out/tests/runtests
    out/tests/runtestspp
}

recipe_libdeflate() {
    make all test_programs >&2
    for test in test_checksums test_custom_malloc test_incomplete_codes test_litrunlen_overflow \
        test_overread test_trailing_bytes; do
        LD_LIBRARY_PATH=. "./$test" >&2
        echo "$test passed"
    done
    ./gzip -12 <NEWS.md | cksum
}

recipe_lz4() {
    make check CFLAGS=-O1 >&2
    programs/lz4 -12 <NEWS | cksum
}

recipe_fribidi() {
    meson setup out -Ddocs=false >&2
    ninja -C out -j 1 >&2
    meson test -C out --num-processes 1 --timeout-multiplier 10 |
        sed -nE 's|^ *[0-9]+/[0-9]+ +(\S+) +([A-Z]+).*|\1 \2|p' | sort
}

recipe_googletest() {
    cmake -B out -DENABLE_CJSON_TEST=OFF >&2
    cmake --build out >&2
    g++ -Wall -Wextra -Werror -I. "-I$workloads/../../include" "$workloads/cjson_googletest.cc" \
        -Lout -lcjson -lgtest -pthread -o out/driver >&2
    LD_LIBRARY_PATH=out out/driver --gtest_print_time=0
}

# check_PROJECT REPORT, where there is one, fails if the JSON report lacks what that project shows.
check_googletest() {
    jq -e '[.predicates[] | select(.function == "cJSON_Minify") | .observed_by[]?.tests[]] |
        unique == ["MinifyDeathTest.CountsBeforeAnAbort"]' "$1" >/dev/null
}
