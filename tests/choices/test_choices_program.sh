#!/usr/bin/env bash
# ppl-pig --replay: subjects, groups of files, and the fit of their choices.
source "$(dirname "$0")/../support/script.sh"

# ring SEED NAME...: walks on a ring of 12 places, each of 300 steps at random.
ring() {
    awk -v seed="$1" -v names="${*:2}" 'BEGIN { srand(seed); print "who,place"
        for (i = 1; i <= split(names, who); i++)
            for (step = at = 0; step <= 300; step++) {
                print who[i] "," at
                at = (at + (rand() < 0.5 ? 1 : 11)) % 12
            } }'
}

test_the_strategies_are_told_apart() {
    for pair in greedy:pig plan:planned_pig random:null; do
        ppl-pig --strategy "${pair%:*}" --log run.csv >/dev/null
        ppl-pig --replay - --json <run.csv >out.json
        expect_equal "$(jq -r '.seeks as $seeks | .motives | to_entries |
            map(select(.key | IN($seeks[]))) | min_by(.value.bits).key' out.json)" "${pair#*:}"
        rm run.csv
    done
}

test_subjects_in_one_file_or_several_are_one_group() {
    ring 1 ann bo cy >all.csv
    for who in ann bo cy; do grep "^who\|^$who" all.csv >$who.csv; done
    figures='[.runs, .steps, .choices, .choice_bits, [.motives.novelty.subjects[].weight]]'
    ppl-pig --replay all.csv --state place --subject who --json >one.json
    ppl-pig --replay ann.csv --replay bo.csv --replay cy.csv --state place --log log.csv --json >many.json
    expect_equal "$(jq -c "$figures" one.json)" "$(jq -c "$figures" many.json)"
    expect_equal "$(jq -c '[.steps, .choices, (.motives.pig.subjects | keys)]' one.json)" '[300,900,["ann","bo","cy"]]'
    expect_equal "$(jq -r .replay many.json)" "ann.csv, bo.csv, cy.csv"
    expect_equal "$(ppl-pig --replay log.csv --json | jq .runs)" 3
    expect_failure 2 "same file" ppl-pig --replay ann.csv --replay bo.csv --state place --choice-log ann.csv
    expect_failure 2 "given twice" ppl-pig --replay ann.csv --replay ./ann.csv --state place
    ring 1 ann bo ann >back.csv
    expect_failure 2 'line 604: the subject "ann" comes back' ppl-pig --replay back.csv --state place --subject who
}

# Writes a subject's file, from the states and the actions that it draws on.
wander() {
    awk -v who="$1" -v states="$2" -v actions="$3" 'BEGIN {
        n = split(states, s); m = split(actions, a); print "who,s,a"
        for (i = 0; i < 200; i++) print who "," s[1 + (i * i + int(i / 3)) % n] "," a[1 + int(i * i / 7) % m] }' >"$1.csv"
}

test_files_that_lack_some_states_or_actions_are_still_one_group() {
    for sets in '1 2 3/0 1 2 3/1 2/0 1 2' '0 1 2 3/1 9/left right/up right' '1 9/0 1 2/0 1/go stop'; do
        IFS=/ read -r states others actions more <<<"$sets"
        wander ann "$states" "$actions"
        wander bo "$others" "$more"
        rm -f log.csv
        ppl-pig --replay ann.csv --replay bo.csv --state s --action a --log log.csv --json >files.json
        ppl-pig --replay log.csv --json >log.json
        expect_equal "$(jq .habit_bits log.json)" "$(jq .habit_bits files.json)"
        expect_equal "$(jq '.action_names | length' files.json)" "$(xargs -n1 <<<"$actions $more" | sort -u | wc -l)"
    done
}

test_a_pipe_joins_the_group_as_a_file_does() {
    wander ann '1 2 3' 'left right'
    wander bo '0 1 2 3' 'up right left'
    ppl-pig --replay ann.csv --replay bo.csv --state s --action a --json >files.json
    ppl-pig --replay <(cat ann.csv) --replay <(cat bo.csv) --state s --action a --log log.csv --json >pipes.json
    expect_equal "$(jq .habit_bits pipes.json)" "$(jq .habit_bits files.json)"
}

test_a_later_file_adds_no_numbers_that_nobody_met() {
    wander ann '0 1 2' '0 1'
    wander bo '0 1 9000' '0 1 7'
    ppl-pig --replay ann.csv --replay bo.csv --state s --action a --json >files.json
    expect_equal "$(jq -c '[.states, (.action_names | sort)]' files.json)" '[null,["0","1","7"]]'
}

test_the_logs_of_several_subjects_match_their_actions_by_name() {
    wander ann '0 1 2' 'left right right'
    wander bo '0 1 2' 'right left right'
    for who in ann bo; do ppl-pig --replay $who.csv --state s --action a --log $who.log >/dev/null; done
    expect_equal "$(ppl-pig --replay ann.log --replay bo.log --json | jq '.habit_bits * 1e6 | round')" \
        "$(ppl-pig --replay ann.csv --replay bo.csv --state s --action a --json | jq '.habit_bits * 1e6 | round')"
}

test_files_with_other_columns_share_no_log() {
    printf 's,a\n0,0\n1,1\n0,0\n' >numbers.csv
    seq 0 99 | awk 'BEGIN { print "s,a" } { print 5 * sin($1) "," $1 % 2 }' >readings.csv
    expect_failure 2 "other columns" ppl-pig --replay numbers.csv --replay readings.csv --state s --action a --log log.csv
}

test_the_options_log_and_the_report_agree_with_the_results() {
    ring 2 '=ann' '<bo>' >'a&b.csv'
    ppl-pig --replay 'a&b.csv' --state place --subject who --choice-log options.csv --report page.html --json >out.json
    expect_equal "$(awk -F, '$5 == 1 { bits -= log($6) / log(2); n++ } END { printf "%.6f", bits / n }' options.csv)" \
        "$(printf %.6f "$(jq .choice_bits out.json)")"
    grep -q "^'=ann,1,0," options.csv || fail "$(head -3 options.csv)"
    grep -q "The choices in a&[a-z#0-9]*;b.csv" page.html || fail "the file is not named"
    grep -q "<td>habit<td>$(printf %.4f "$(jq .habit_bits out.json)")" page.html || fail "no comparison"
    ! grep -q '<bo>' page.html || fail "a name became markup"
}

test_the_limit_is_shared_and_told() {
    ring 3 ann bo >walk.csv
    read=(ppl-pig --replay walk.csv --state place --subject who)
    expect_equal "$("${read[@]}" --choices 200 --json | jq -c '[.steps, .steps_not_fitted]')" '[300,400]'
    "${read[@]}" --choices 50 >said
    grep -q "too little data" said && grep -q "Not fitted: *550 steps" said || fail "$(cat said)"
    expect_equal "$("${read[@]}" --choices 0 --json | jq -c '[.steps, .seeks]')" '[300,null]'
    expect_failure 2 "needs --replay" ppl-pig --choices 5
}

# Two arms pay at random, and each player leans to the better mean so far.
test_a_reward_column_gives_a_term() {
    awk 'BEGIN { srand(4); print "who,room,arm,pay"
        for (who = 0; who < 12; who++) for (i = n[0] = n[1] = mean[0] = mean[1] = 0; i < 60; i++) {
            arm = rand() < 1 / (1 + exp(3 * (mean[0] - mean[1]))); pay = 2 * rand() - 1
            mean[arm] += (pay - mean[arm]) / ++n[arm]; print who ",0," arm "," pay } }' >arms.csv
    ppl-pig --replay arms.csv --subject who --state room --action arm --reward pay --json >out.json
    expect_equal "$(jq -c .seeks out.json)" '["reward"]'
    expect_between "$(jq .motives.reward.weight out.json)" 1.8 4.5
}

test_a_plug_in_adds_a_term() {
    ring 5 ann bo >walk.csv
    ppl-pig --plugin "$BUILD/examples/plugins/term.so" --replay walk.csv --state place --subject who --json >out.json
    expect_between "$(jq .motives.home.weight out.json)" -0.5 0.5
}

test_the_total_gain_is_the_logs_sum_even_after_resuming() {
    ring 6 ann >walk.csv
    ppl-pig --replay walk.csv --state place --log one.csv --save ann.ppl >/dev/null
    ppl-pig --replay walk.csv --resume ann.ppl --log two.csv --json >out.json
    expect_equal "$(printf %.6f "$(jq .total_gain_bits out.json)")" \
        "$(awk -F, '{ sum += $7 } END { printf "%.6f", sum }' one.csv two.csv)"
}

test_the_mice_held_out() {
    need_shared
    ppl-pig --replay "$SHARED/data/logs/mice-first-night.csv" --state node --subject mouse --json >out.json
    expect_equal "$(jq -c '[.runs, .choices]' out.json)" '[19,6118]'
    expect_between "$(jq .choice_bits out.json)" 1.2 1.237
}

run_tests
