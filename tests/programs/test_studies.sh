# ppl-pig and ppl-learn: their results, their options, and runs shared among threads.
source "$(dirname "$0")/programs.sh"

test_with_no_options_each_prints_a_summary() {
    [[ $(ppl-pig) == *"36 of 36"*"Missing information:"*"at the start"* ]]
    [[ $(ppl-learn) == *context*"Last trial:     3 steps, where 3 would do"* ]]
    [[ $(ppl-pig --version) == "ppl-pig (libppl) 0."* && $(ppl-learn --help) == *Examples:* ]]
}

test_the_json_and_the_log_agree() {
    ppl-pig --body chain:7 --steps 500 --runs 3 --log a.csv --json >a.json
    expect_equal "$(jq -c '[.states, .actions, .steps, .runs, .states_seen]' a.json)" "[7,2,500,3,7]"
    [[ $(head -1 a.csv) == run,step,state,action,next,probability,predicted_bits,actual_bits,* ]]
    loss=$(awk -F, 'NR > 1 && $2 > 250 { sum -= log($6) / log(2) } END { printf "%.12g", sum / 750 }' a.csv)
    expect_between "$(jq .loss_bits a.json) / $loss" 0.99999 1.00001

    ppl-learn --agent dirichlet-q --trials 20 --log b.csv --json >b.json
    expect_equal "$(jq '.steps_per_trial | add + 1' b.json)" "$(wc -l <b.csv)"
    expect_equal "$(jq '(.steps_per_trial | add) - (.optimal_per_trial | add) == .excess_steps' b.json)" true
}

test_what_is_unknown_is_null() {
    expect_equal "$(ppl-pig --body arena:circle --steps 50 --json | jq -c '[.missing_bits, .has_memory]')" \
        "[null,true]"
}

test_a_run_is_the_same_whatever_the_threads_and_the_other_runs() {
    for program in "ppl-pig --steps 900" "ppl-learn --agent dirichlet-q --noise 0.1"; do
        expect_equal "$(untimed $program --runs 7 --threads 1 --log one.csv)" \
            "$(untimed $program --runs 7 --threads 4 --log four.csv)"
        cmp one.csv four.csv
        $program --first-run 5 --log fifth.csv >/dev/null
        expect_equal "$(tail -n +2 fifth.csv)" "$(grep '^5,' one.csv)"
        [[ $(untimed $program --seed 2 | jq .steps,.missing_bits) != $(untimed $program | jq .steps,.missing_bits) ]]
    done
}

test_a_comparison_gives_each_variant_what_it_gets_alone() {
    ppl-pig --strategy vi-oracle,unembodied --prior crp:0.25,eb-crp --steps 400 --runs 4 --log c.csv --json >c.json
    expect_equal "$(jq '.comparison[1].missing_bits' c.json)" \
        "$(ppl-pig --strategy unembodied --prior crp:0.25 --steps 400 --runs 4 --json | jq .missing_bits)"
    expect_equal "$(jq -c '.comparison[3].curve_steps' c.json)" "[0,100,200,300,400]"
    expect_between "$(jq .embodiment_index c.json)" 0.05 1
    expect_equal "$(wc -l <c.vi-oracle-eb-crp.csv)" 1601
    [[ $(ppl-pig --strategy plan,random --runs 3) == *"random"*"+/-"*"Missing bits after steps"* ]]
}

test_a_goal_can_be_named_and_a_run_can_stop_early() {
    printf 'S...\n.##.\n....\n' >room.txt
    ppl-pig --body room.txt --then state --goal 3,2 --steps 900 --log g.csv >/dev/null
    [[ $(tail -1 g.csv) == *',"3,2",'[ens]* ]]
    expect_between "$(ppl-pig --then stop --gain-threshold 0.05 --runs 4 --curve --json | jq .steps)" 100 3000
}

test_a_report_is_one_option_away() {
    need_program gnuplot
    mkdir scratch
    export TMPDIR=$PWD/scratch
    ppl-pig --strategy plan,random --steps 300 --runs 2 --log pig.csv --report pig.html >/dev/null
    ppl-pig --replay pig.plan.csv --report replay.html >/dev/null
    ppl-learn --trials 16 --report learn.html >/dev/null
    expect_equal "$(grep -l '<figure' ./*.html | wc -l)" 3
    grep -q random pig.html
    expect_equal "$(ls scratch)" ""
}

test_an_export_is_a_body() {
    ppl-pig --body dense:5x3 --export m.mdp >/dev/null
    expect_equal "$(ppl-pig --body m.mdp --json | jq -c '[.states, .actions]')" "[5,3]"
}

test_mistakes_get_status_2_and_the_valid_choices() {
    expect_failure 2 "not a whole number from 0" ppl-pig --steps 10x
    expect_failure 2 "plan, vi, greedy" ppl-pig --strategy gready
    expect_failure 2 "eb-crp" ppl-pig --prior crap
    expect_failure 2 "corridors" ppl-pig --body maise
    expect_failure 2 "--steps" ppl-pig --st 3
    expect_failure 2 "needs a value" ppl-pig --seed
    expect_failure 2 "whole number" ppl-pig --seed -1
    expect_failure 2 "unexpected" ppl-pig maze
    expect_failure 2 "twice" ppl-pig --strategy vi,vi
    expect_failure 2 '"slip" does not apply' ppl-pig --slip 0.1
    expect_failure 2 "--trials times --runs" ppl-learn --trials 10000000 --runs 100
    expect_failure 2 "context, dirichlet-q" ppl-learn --agent q
    expect_failure 2 "option of --agent dirichlet-q" ppl-learn --gain 3
    printf 'type octile\nheight 2\nwidth 2\nmap\n..\n.\n' >bad.map
    expect_failure 2 "bad.map:6" ppl-pig --body bad.map
}

test_no_output_destroys_an_input_or_is_lost_in_silence() {
    echo 'S..' >room.txt
    expect_failure 2 "same file" ppl-pig --body room.txt --log ./room.txt
    expect_failure 2 "same file" ppl-pig --save new --export ./new
    echo kept >old.csv
    expect_failure 2 "gready" ppl-pig --strategy gready --log old.csv
    expect_equal "$(cat room.txt old.csv)" $'S..\nkept'
    for option in log save export report; do
        expect_failure 2 "no/such" ppl-pig --steps 1000000000000 --$option no/such
    done
    expect_failure 1 "No space" sh -c 'ppl-pig >/dev/full'
}

test_an_unreachable_lamp_ends_the_run() {
    printf 'S.#.\n' >walled.txt
    for agent in context dirichlet-q; do
        expect_failure 1 "reach" ppl-learn --agent $agent --body walled.txt --lamp 3,0
    done
    expect_equal "$(ppl-learn --max-steps 2 --trials 3 --json | jq -c '[.steps_per_trial, .trials_given_up]')" \
        "[[2,2,2],3]"
}

test_a_terminal_gets_a_progress_bar() {
    need_program script
    script -qec 'timeout -s INT 2 ppl-pig --steps 1000000000000' /dev/null >seen || true
    grep -q '\[ *\] *0%' seen
}

test_the_defaults_meet_every_cell_of_the_real_maps() {
    need_shared
    for map in "$SHARED"/data/{movingai,micromouse,grid}/*; do
        expect_equal "$map $(ppl-pig --body "$map" --json |
            jq '.states_seen == .states and (.steps == 3200 or .steps == 20 * .states)')" "$map true"
    done
}

run_tests
