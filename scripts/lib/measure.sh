# shellcheck shell=bash
# Timing for the benchmark.

median() {
    printf '%s\n' "$@" | sort -g | awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'
}

# calculate DECIMALS EXPRESSION, in awk's arithmetic.
calculate() {
    awk "BEGIN { printf \"%.$1f\", ($2) }"
}

geometric_mean() {
    printf '%s\n' "$@" | awk '{ sum += log($1) } END { printf "%.3f", exp(sum / NR) }'
}

# Prints how many seconds a line of shell takes. Leaves its output in $work/output, and its
# processor time, as a sum, in $work/processor.
seconds() {
    local start=$EPOCHREALTIME TIMEFORMAT='%U + %S'
    { time { (eval "$1") >"$work/output" 2>"$work/errors"; }; } 2>"${work:?}/processor" ||
        fail "$1: $(head -n 5 "$work/errors")"
    calculate 6 "$EPOCHREALTIME - $start"
}

# race RUNS COMMAND... sets `times` to each command's median, and `bests` to its least time, which
# a shared host disturbs less. The commands take turns, so that a slow spell of the machine falls on
# all of them. $before runs before each, and is not timed.
race() {
    local commands=("${@:2}") samples=() round i
    for ((round = 0; round < $1; round++)); do
        for i in "${!commands[@]}"; do
            eval "${before:-}"
            samples[i]+=" $(seconds "${commands[i]}")"
        done
    done
    times=() bests=()
    for i in "${!commands[@]}"; do
        # shellcheck disable=SC2086 # It is a list of numbers.
        times+=("$(median ${samples[i]})")
        # shellcheck disable=SC2086
        bests+=("$(printf '%s\n' ${samples[i]} | sort -g | sed -n 1p)")
    done
}

same_output() {
    local command
    seconds "$1" >/dev/null
    mv "$work/output" "$work/expected"
    for command in "${@:2}"; do
        seconds "$command" >/dev/null
        cmp -s "$work/output" "$work/expected" || fail "the output of $command differs from that of $1"
    done
}

# Prints the most megabytes that any one process of a command held.
peak_megabytes() {
    /usr/bin/time -f %M -o "$work/peak" "$@" >/dev/null
    calculate 0 "$(<"$work/peak") / 1024"
}

# row NAME FIGURE [AT_MOST [DETAIL]]
row() {
    local verdict=
    if [[ ${3:-} ]]; then
        verdict="at most $3: missed"
        [[ $(calculate 0 "$2 <= $3") == 0 ]] || verdict="at most $3: met"
    fi
    printf '  %-42s %8s  %-22s %s\n' "$1" "$2" "$verdict" "${4:-}"
}

# ratio_row NAME OURS THEIRS AT_MOST UNIT
ratio_row() {
    row "$1" "$(calculate 3 "$2 / $3")" "$4" "$(calculate 3 "$2") $5 against $(calculate 3 "$3") $5"
}
