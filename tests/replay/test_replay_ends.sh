#!/usr/bin/env bash
# The ends of episodes, in recordings with rewards and no --next.
source "$(dirname "$0")/../support/script.sh"

# Going on from home by the shop pays -1 and then 10; leaving at once pays -3.
write_trips() {
    printf '%s\n' trip,place,move,pay,done 1,home,go,-1,0 1,shop,back,-1,0 1,home,back,-3,1 \
        2,home,go,-1,0 2,shop,go,10,1 >flagged.csv
    cut -d, -f1-4 flagged.csv | sed -e '4a 1,gone,,' -e '6a 2,paid,,' >closed.csv
    sed 's/home/0/; s/shop/1/' flagged.csv >numbered.csv
}

learn() {
    ppl-pig --replay "$@" --state place --action move --reward pay --save a.ppl --json >out.json 2>said
}

expect_the_best_policy() {
    expect_equal "$(jq -c '[.steps, .skipped_rows]' out.json)" '[5,0]'
    expect_equal "$(ppl-ask a.ppl policy --json | jq -c '[.policy[].value * 100 | round]')" '[890,1000]'
}

expect_said() { grep -q -- "$1" said || fail "$(cat said)"; }

test_a_last_row_with_a_state_alone_is_an_end() {
    write_trips
    learn closed.csv --episode trip
    expect_the_best_policy
    expect_equal "$(cat said)" ''
    awk 'BEGIN { split("1 2 6 3 7 4 8 5", order) } { row[NR] = $0 }
        END { for (i = 1; i <= NR; i++) print row[order[i]] }' closed.csv >mixed.csv
    learn mixed.csv --episode trip --interleaved
    expect_the_best_policy
}

test_a_flagged_row_is_a_final_step() {
    write_trips
    learn flagged.csv --end 'done'
    expect_the_best_policy
    sed -i '1a ,,,EUR,' flagged.csv
    learn flagged.csv --end 'done'
    expect_equal "$(jq .steps out.json)" 5
    learn numbered.csv --end 'done'
    expect_the_best_policy
    expect_said 'state 2 stands for the end'
}

# A time limit cuts three trips off at the shop, and falls on the last step of one that ends.
test_a_truncated_episode_has_no_end() {
    printf '%s\n' place,move,to,pay,won,done,late home,go,shop,-1,0,1,1 home,go,shop,-1,0,1,1 \
        home,go,shop,-1,0,1,1 home,go,shop,-1,0,0,0 shop,go,paid,10,1,1,0 >trips.csv
    values() { ppl-ask a.ppl policy --json | jq -c '[.policy[].value * 100 | round][:2]'; }
    for flag in won 'done'; do
        learn trips.csv --next to --end $flag --truncated late --log steps.csv
        expect_equal "$(values)" '[890,1000]'
    done
    ppl-pig --replay steps.csv --save a.ppl >out
    expect_equal "$(values)" '[890,1000]'
    sed -i '$s/0$/1/' trips.csv
    learn trips.csv --next to --end won --truncated late --log steps.csv
    expect_equal "$(awk -F, 'NR == 1 { while ($++at != "ended"); next } { printf $at }' steps.csv)" 22201
}

test_a_later_file_keeps_the_state_for_the_end() {
    write_trips
    learn numbered.csv --end 'done'
    expect_equal "$(ppl-pig --replay numbered.csv --resume a.ppl --json | jq .steps)" 10
    echo 3,2,go,0,0 >>numbered.csv
    expect_failure 2 'no number from 0 to 1' ppl-pig --replay numbered.csv --resume a.ppl
}

test_measurements_are_missing_at_the_end() {
    printf '%s\n' place,move,pay,done 0.5,go,-1,0 1.5,go,10,1 0.25,back,-3,1 >real.csv
    learn real.csv --end 'done' --real place --log steps.csv
    expect_equal "$(jq -c '[.steps, .return_per_episode]' out.json)" '[3,3]'
    expect_equal "$(sed 1d steps.csv | grep -o ',[^,]*,[^,]*$' | xargs)" ',0.5,1.5 ,1.5, ,0.25,'
}

test_ends_that_cannot_be_known_are_told_of() {
    write_trips
    learn flagged.csv --episode trip
    expect_said 'last action has no outcome.*give --end or --next'
    sed -i '3s/back//' closed.csv
    learn closed.csv --episode trip
    expect_said 'line 3 has no action, yet its episode goes on'
    learn numbered.csv --end 'done' --states 2
    expect_said 'one more in --states'
}

test_without_rewards_a_flagged_row_is_no_step() {
    write_trips
    expect_equal "$(ppl-pig --replay flagged.csv --state place --action move --end 'done' --json | jq .steps)" 3
}

run_tests
