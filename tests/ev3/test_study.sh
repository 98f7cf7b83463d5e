#!/usr/bin/env bash
# A slice of the study of whole experiments. Its clock is simulated, so each run is the same.
source "$(dirname "$0")/../support/script.sh"

# Runs SEEDS AGENT ROOM..., all of whose runs must be valid.
expect_valid() {
    "$BUILD/bench/ev3-study" "$1" 1 "${@:2}" >table
    expect_equal "$(column 3 | sort -u)" "$1"
}

column() { awk -F' [|] ' -v n="$1" 'NR > 2 { print $n + 0 }' table; }

test_context_finishes_in_a_real_room_with_few_steps_and_corrections() {
    expect_valid 5 context room=real
    expect_between "$(column 7)" 135 165
    expect_between "$(column 8)" 0.1 1.1
}

test_the_papers_agent_finishes_in_a_real_room() {
    expect_valid 2 dirichlet-q room=real
    expect_between "$(column 8)" 0.1 0.7
}

test_a_gyro_or_a_slow_link_does_no_harm() {
    expect_valid 1 context room=real,gyro=yes room=real,link=60
}

test_a_wrong_track_and_changing_light_are_borne() {
    expect_valid 1 both track-mm=123.6 /track-mm=123.6 /dark-percent=25 /lamp-percent=54 \
        /lamp-percent=144 dark-percent=25/dark-percent=2
}

test_the_study_sees_a_run_go_wrong() {
    "$BUILD/bench/ev3-study" 1 1 context /placing-degrees=30 /lamp-percent=0 >table 2>causes
    expect_equal "$(column 3 | xargs)" "0 0"
    expect_equal "$(column 5 | xargs)" "1 0"
    grep -q 'lamp is unreachable' causes
}

run_tests
