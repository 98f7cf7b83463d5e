#!/usr/bin/env bash
# ppl-pig --replay and --horizon.
source "$(dirname "$0")/../support/script.sh"

learned() { jq -c '[.runs, .steps, .states_seen, .transitions_seen, .loss_bits]'; }

test_its_own_log_teaches_exactly_what_the_run_learned() {
    ppl-pig --runs 3 --steps 2000 --log run.csv --export run.mdp --json | learned >live
    ppl-pig --replay run.csv --log again.csv --export again.mdp --json | learned >replayed
    cmp live replayed
    cmp run.run2.mdp again.run2.mdp
    cmp <(cut -d, -f1-8 run.csv) <(cut -d, -f1-8 again.csv)
    expect_equal "$(ppl-pig --replay run.csv --episode run --json | jq .steps)" 6000
}

test_labels_stay_text_through_a_log_and_back() {
    printf 'room,turn\n=1+1,@a\n"x,y",-b\n007,@a\n=1+1,-b\n' >rooms.csv
    ppl-pig --replay rooms.csv --state room --action turn --log one.csv --json >out.json
    expect_equal "$(jq -c .action_names out.json)" '["@a","-b"]'
    grep -q "^0,1,'=1+1,0,\"x,y\",.*,'@a$" one.csv || fail "$(cat one.csv)"
    ppl-pig --replay one.csv --log two.csv >/dev/null
    cmp <(cut -d, -f1-8 one.csv) <(cut -d, -f1-8 two.csv)
}

test_two_halves_teach_what_the_whole_does() {
    ppl-pig --steps 2000 --log run.csv --json | learned >live
    head -n 1001 run.csv >first.csv
    sed 2,1001d run.csv >second.csv
    ppl-pig --replay first.csv --states 36 --save half.ppl >/dev/null
    ppl-pig --replay second.csv --resume half.ppl --json | learned | cmp - live
    expect_equal "$(ppl-pig --resume half.ppl --body maze --steps 5 --json | jq .steps)" 1005
    expect_failure 2 "cannot change" ppl-pig --replay second.csv --resume half.ppl --prior crp
}

test_mistakes_end_in_status_2() {
    printf 'a,b\n1,2\n3,4\n' >log.csv
    expect_failure 2 "none.csv" ppl-pig --replay none.csv --state a
    expect_failure 2 "one of a, b" ppl-pig --replay log.csv --state c
    expect_failure 2 "needs --replay" ppl-pig --state a
    expect_failure 2 "no meaning" ppl-pig --replay log.csv --state a --body maze
    expect_failure 2 "same file" ppl-pig --replay log.csv --state a --log log.csv
    expect_failure 2 "no row has an outcome" ppl-pig --replay log.csv --state a --episode b
}

test_the_published_logs() {
    need_shared
    local logs=$SHARED/data/logs mouse
    for mouse in D9a:3469:122 D9b:4444:120 A1b:1565:124; do
        ppl-pig --replay "$logs/mouse-${mouse%%:*}-nodes.csv" --state node --episode bout \
            --memory 0,auto --json >out.json
        expect_equal "$(jq -r '.comparison[0] | "\(.steps):\(.states_seen)"' out.json)" "${mouse#*:}"
        # A mouse tends to run on rather than turn back, which only memory can show.
        expect_between "$(jq '.comparison | .[1].loss_bits / .[0].loss_bits' out.json)" 0.5 0.95
    done

    local robot=(--state 1,2,3,4 --action 5 --bins 3 --json)
    ppl-pig --replay "$logs/sensor_readings_4.data" "${robot[@]}" | learned >clean
    expect_equal "$(jq '.[1]' clean)" 5455
    tr ',.' ';,' <"$logs/sensor_readings_4.data" >german.csv
    ppl-pig --replay german.csv "${robot[@]}" | learned | cmp - clean
}

test_accuracy_falls_with_length_alike_live_and_replayed() {
    ppl-pig --horizon 4 --log run.csv --json | jq -c .accuracy_by_length >live
    jq -e 'length == 4 and .[0] > 0.6 and . == (sort | reverse)' live >/dev/null || fail "$(cat live)"
    ppl-pig --replay run.csv --horizon 4 --json | jq -c .accuracy_by_length | cmp - live
    ppl-pig --horizon 2 | grep -q "actions ahead" || fail "no table"
}

run_tests
