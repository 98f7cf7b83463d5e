#!/usr/bin/env bash
# The coin example and the study, which use nothing but the public API.
source "$(dirname "$0")/../support/script.sh"

# The mean excess steps in all trials, without noise.
excess_of() { awk -F' [|] ' -v name="| \`$1\`" '$1 == name { print $5 + 0 }' table; }

test_the_first_coin_is_recognised() {
    "$BUILD/examples/coin" >said
    grep -q 'was recognised' said
}

test_the_context_agent_wastes_40_times_fewer_steps_than_the_papers() {
    "$BUILD/examples/light_study/study" 30 >table
    expect_between "$(excess_of context)" 0 10
    expect_between "$(excess_of dirichlet-q) / $(excess_of context)" 40 1000
    expect_between "$(excess_of epsilon-greedy)" 50 1000
    expect_between "$(excess_of dyna-q+)" 20 1000
}

test_a_bad_number_of_runs_is_refused() {
    expect_failure 2 "number of runs" "$BUILD/examples/light_study/study" 10x
}

run_tests
