#!/usr/bin/env bash
# ppl-learn --watch, in a pipe and on a pseudo-terminal.
source "$(dirname "$0")/../support/script.sh"

# on_terminal COLUMNS ROWS COMMAND: saves in `screen` what the command sends to a terminal.
on_terminal() {
    need_program script
    TERM=xterm script -qec "stty cols $1 rows $2; $3" /dev/null </dev/null >screen
}

without_escapes() { sed -E 's/\x1b\[[0-9;]*[A-Za-z]//g; s/\r//g' screen; }

open_floor() { for _ in $(seq "$1"); do printf "%$1s\n" | tr ' ' .; done >floor.txt; }

test_a_pipe_gets_one_plain_frame_a_trial_and_the_results_are_the_same() {
    ppl-learn --watch --json --noise 0.1 >watched 2>frames
    ppl-learn --json --noise 0.1 >plain
    expect_equal "$(jq -c .steps_per_trial watched)" "$(jq -c .steps_per_trial plain)"
    expect_equal "$(grep -c 'found the lamp' frames)" 45
    grep -Eq 'A 2,3 +=+ +100%' frames
    grep -Eq 'B 0,0 +=+ +100%' frames
    if grep -q $'\033' frames; then fail "escapes in a pipe"; fi
}

test_the_papers_agent_shows_its_dirichlet_and_its_chances() {
    ppl-learn --watch --agent dirichlet-q --categories 30 --trials 2 2>frames >/dev/null
    grep -q 'from 25' frames
    grep -q 'Chance of each move' frames
}

test_a_body_with_no_scene_shows_only_the_walls_that_were_seen() {
    ppl-learn --watch --trials 1 --body 'exec:ppl-body serve corridors --lamp 0,0' 2>frames >/dev/null
    grep -q 'at 0,-3' frames
    if grep -q '[#|]' frames; then fail "a wall that the robot never faced"; fi
    ppl-learn --watch --trials 1 --body 'exec:ppl-body serve corridors --start 0,1 --lamp 2,3' 2>frames >/dev/null
    grep -q '|' frames
}

test_a_large_map_fits_the_window_and_no_mode_is_changed() {
    open_floor 100
    on_terminal 60 12 'ppl-learn --watch --body floor.txt --start 50,50 --lamp 50,47 --trials 1 >out'
    expect_equal "$(grep -c Trial screen)" 3
    expect_between "$(without_escapes | wc -L)" 30 59
    expect_between "$(without_escapes | wc -l)" 15 33
    grep -q $'\033\\[[0-9]*A' screen
    if grep -q $'\033\\[?' screen; then fail "a terminal mode was changed"; fi
}

test_a_tiny_window_does_no_harm() {
    on_terminal 2 2 'ppl-learn --watch --trials 1 >out'
    grep -q Excess out
}

run_tests
