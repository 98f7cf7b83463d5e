#!/usr/bin/env bash
# Logs as people and their programs save them: small cases, and one long walk saved in many ways.
source "$(dirname "$0")/../support/script.sh"

CASES=$ROOT/tests/replay/cases

# expect_steps 'STATE,ACTION,NEXT ...' CASE OPTION...
expect_steps() {
    rm -f steps.csv
    ppl-pig --replay "$CASES/$2" "${@:3}" --log steps.csv --json >out.json 2>said
    expect_equal "$(tail -n +2 steps.csv | cut -d, -f3-5 | xargs)" "$1"
}

expect_sizes() { expect_equal "$(jq -c '[.states, .actions, .skipped_rows]' out.json)" "$1"; }

test_episodes() {
    expect_steps "a,0,a b,0,b c,0,c d,0,d" blocks-restart.csv --state choice --episode block
    expect_equal "$(cat said)" ""
    expect_steps "a,0,a b,0,b c,0,c d,0,d" blocks-restart.csv --state choice --episode subject,block
    expect_steps "0,1,1 1,0,2 0,1,1 1,0,2" done-flag.csv --state state --action action --episode "done"
    expect_steps "0|0,0,1|0 1|0,1,1|1 1|1,0,0|1" next-pair.csv --state x,y --action a --next nx,ny
}

test_tables_of_other_programs() {
    expect_steps "0,1,1 1,0,2 2,1,0" numpy-exponent.csv --state state --action action
    expect_steps "2,1,1 1,0,0 0,1,2 2,0,1" pandas-unnamed.csv --state 2 --action 3
    expect_steps "0,0,1 1,1,2 2,0,0 0,1,1 1,0,2 2,1,0" one-based.csv --state state --action action
    expect_sizes "[3,2,0]"
    expect_steps "1,0,0 0,1,1 1,1,0 0,0,1 1,0,0" monitor-stamps.txt --state 1 --action 2
    expect_steps "0,0,1 1,0,2 2,0,0 0,0,1" spaces.txt --state 1
    expect_steps "hall,0,den den,1,hall" r-table.txt --state room --action turn
}

test_cells_that_are_not_what_they_seem() {
    expect_steps "0,1,1 1,0,2 0,0,1 1,1,2" status-line.csv --state state --action action
    expect_sizes "[3,2,1]"
    expect_steps "red,0,blue blue,1,red" no-response.csv --state cue --action key
    expect_sizes "[null,2,2]"
    expect_steps "hall,0,den den,1,hall hall,0,den" cut-last-row.csv --state room --action turn
    expect_sizes "[null,2,1]"
    expect_steps "hall,0,den den,1,hall hall,0,den den,0,hall" case-of-label.csv --state room --action turn
    expect_sizes "[null,2,0]"
    expect_steps "0|1,0,1|1 1|1,1,1|0 1|0,0,1|1 1|1,1,0|0 0|0,0,1|0 1|0,1,0|1" mixed-bins.csv \
        --state mm,light --action turn --bins 2
}

test_a_report_reads_numbers_as_a_replay_does() {
    need_program gnuplot
    local log file
    for log in whole point-zero; do
        ppl-report "log=$CASES/log-$log.csv" --figures $log
    done
    for file in whole/*.csv; do cmp "$file" "point-zero/${file#*/}"; done
}

# 44 people in 20 blocks of 10 trials, among 7 states with 3 actions.
people() {
    awk 'BEGIN { for (n = 0; n < 8800; n++) {
        seed = (seed * 75 + 74) % 65537; action = seed % 3
        print int(n / 200) + 1, int(n / 10) % 20 + 1, n % 10, state + 0, action
        state = (state + action + (seed % 5 == 0)) % 7 } }'
}

learned() { ppl-pig --replay "$@" --json | jq -c '[.steps, .states, .actions, .loss_bits]'; }

# expect_same HEADER ROW OPTION...: the people, printed by these awk statements, teach the same.
expect_same() {
    awk "BEGIN { $1 } { $2 }" people.txt >saved.txt
    expect_equal "$(learned saved.txt "${@:3}")" "$(cat clean)"
}

# shellcheck disable=SC2016
test_a_long_study_teaches_the_same_however_it_is_saved() {
    people >people.txt
    learned people.txt --state 4 --action 5 --episode 1,2 >clean
    expect_equal "$(jq -c '.[:3]' clean)" "[7920,7,3]"
    local named=(--state s --action a --episode b) numbered=(--state 2 --action 3 --episode 1)
    expect_same 'print "b,s,a"' 'print $2 "," $4 "," $5' "${named[@]}"
    expect_same 'print "# b s a"' 'printf "%.18e %.18e %.18e\n", $2, $4, $5' "${named[@]}"
    expect_same '' 'printf "%16.7e%16.7e%16.7e\r\n", $2, $4 + 1, $5 + 1' "${numbered[@]}"
    expect_same 'print "\"b\" \"s\" \"a\""' 'print "\"" NR "\"", $2, $4, $5' "${named[@]}"
    expect_same 'print ",0,1,2"' 'printf "%d,%d,%.1f,%d\n", NR - 1, $2, $4, $5' --state 3 --action 4 --episode 2
    expect_same 'print "Ready"' 'printf "10:00:%06.3f -> %d, %d, %d\r\n", NR / 200, $2, $4, $5' "${numbered[@]}"
    expect_same 'print "b;s;a"' 'print $2 ";" $4 ",00;" $5; if ($3 == 9) print "Subtotal;31;9"' "${named[@]}"
    expect_same 'print "s,a,b"' 'print $4 "," $5 "," ($3 == 9 ? "True" : "False")' "${named[@]}"
    expect_same 'print "s,a,b"' 'print $4 "," $5 "," ($3 == 9)' --state s --action a --end b

    sort -s -k3,3n people.txt >woven.txt
    local woven=(woven.txt --state 4 --action 5 --episode "1,2")
    expect_equal "$(learned "${woven[@]}" --interleaved | jq '.[0]')" 7920
    expect_failure 2 --interleaved ppl-pig --replay "${woven[@]}"
}

run_tests
