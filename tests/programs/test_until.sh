# A log knows whose it is, and --until finishes a study as if nothing had happened.
source "$(dirname "$0")/programs.sh"

# Runs a study unbroken in whole/, and gives its results.
whole() { mkdir whole && (cd whole && untimed "$@"); }
expect_files_of_whole() { diff -r --exclude whole . whole; }

test_runs_that_never_started_or_lost_their_rows_are_finished() {
    study=(--body maze:4x4 --seed 7 --prior crp --strategy plan,vi --runs 4 --horizon 2)
    files=(--save m.ppl --log m.csv --export m.mdp)
    expected=$(whole ppl-pig "${study[@]}" "${files[@]}" --steps 900)
    for steps in 250 700; do
        rm -f m.*
        quietly ppl-pig "${study[@]}" "${files[@]}" --steps $steps
        rm m.vi.run*.ppl m.plan.run2.ppl
        { grep -v '^[13],' m.plan.csv && printf 3,1,0; } >cut && mv cut m.plan.csv
        expect_equal "$(untimed ppl-pig "${study[@]}" "${files[@]}" --resume m.ppl --until 900)" "$expected"
        expect_files_of_whole
    done
}

test_a_resumed_study_runs_errands_and_finishes_them() {
    files=(--runs 3 --save m.ppl --log m.csv)
    quietly ppl-pig --body chain:30 --steps 400 "${files[@]}"
    quietly ppl-pig --resume m.ppl --goal 0 "${files[@]}"
    mkdir whole && cp m.* whole
    (cd whole && quietly ppl-pig --resume m.ppl --goal 12 --until 1000 "${files[@]}")
    rows=$(wc -l <m.csv)
    expect_equal "$(wc -l <whole/m.csv)" $((rows + 3 * 12))

    # As if the errand had been interrupted after its first run.
    cp whole/m.run0.ppl . && awk -F, 'NR == 1 || $1 == 0 || $(NF - 1) != id' \
        id="$(tail -n 1 whole/m.csv | awk -F, '{ print $(NF - 1) }')" whole/m.csv >m.csv
    quietly ppl-pig --resume m.ppl --goal 12 --until 1000 "${files[@]}"
    expect_files_of_whole
    expect_failure 2 "no reward" ppl-pig --resume m.ppl --runs 3 --then reward
}

test_an_interrupted_or_killed_study_is_finished_from_its_checkpoints_alone() {
    set -m
    expected=$(whole ppl-pig --body chain:9 --seed 3 --runs 5 --steps 150000 --save m.ppl --log m.csv)
    for signal in INT KILL; do
        rm -f m.*
        ppl-pig --body chain:9 --seed 3 --runs 5 --steps 150000 --save m.ppl --log m.csv \
            --threads 2 --save-every 0 >/dev/null 2>&1 &
        wait_for m.run0.ppl
        kill -$signal $! 2>/dev/null && wait $! 2>/dev/null || true
        rm -f ./*.part*
        expect_equal "$(untimed ppl-pig --resume m.ppl --until 150000 --save m.ppl --log m.csv)" "$expected"
        expect_files_of_whole
    done
}

test_trials_are_finished_and_keep_their_limit() {
    study=(--agent dirichlet-q --max-steps 20 --noise 0.1 --runs 3)
    expected=$(whole ppl-learn "${study[@]}" --save x.ppl --log x.csv)
    quietly ppl-learn "${study[@]}" --trials 1 --save x.ppl --log x.csv
    expect_equal "$(untimed ppl-learn --resume x.ppl --trials 44)" "$expected"
    rm x.run2.ppl
    expect_refusal "x.run2.ppl is missing; --until" ppl-learn --resume x.ppl --save x.ppl --log x.csv
    expect_equal "$(untimed ppl-learn --resume x.ppl --until 45 --save x.ppl --log x.csv)" "$expected"
    expect_files_of_whole
    expect_refusal "45 trials already" ppl-learn --resume x.ppl --until 44
}

test_another_studys_log_or_checkpoint_is_refused() {
    quietly ppl-pig --steps 100 --save n.ppl
    for other in "--seed 9" "--prior crp" "--body maze:4x9" "--first-run 1"; do
        rm -f o.csv
        quietly ppl-pig $other --steps 500 --log o.csv
        expect_refusal "log of another" ppl-pig --resume n.ppl --steps 1000 --log o.csv
    done
    quietly ppl-pig --runs 2 --steps 9 --save m.ppl
    quietly ppl-pig --first-run 1 --seed 2 --steps 9 --save other.ppl && mv other.ppl m.run1.ppl
    expect_refusal "another study" ppl-pig --resume m.ppl --runs 2 --save m.ppl

    for name in a b; do quietly ppl-pig --body "$(robot 99)" --steps 5 --save $name.ppl --log $name.csv 2>&1; done
    expect_refusal "log of another" ppl-pig --body "$(robot 99)" --resume a.ppl --save a.ppl --log b.csv
}

test_one_recordings_learner_does_not_add_to_anothers_log() {
    printf 'state\n0\n1\n0\n' >a.csv && printf 'state\n1\n1\n0\n' >b.csv
    for name in a b; do quietly ppl-pig --replay $name.csv --state 1 --save $name.ppl --log $name.log; done
    expect_refusal "log of another" ppl-pig --replay b.csv --resume a.ppl --log b.log
    quietly ppl-pig --replay b.csv --resume a.ppl --log a.log
    expect_equal "$(cut -d, -f2 a.log | xargs)" "step 1 2 3 4"
}

test_resuming_some_runs_does_not_forget_the_others() {
    quietly ppl-pig --runs 3 --steps 9 --save m.ppl
    quietly ppl-pig --resume m.ppl --runs 2 --steps 1 --save m.ppl
    quietly ppl-pig --resume m.run0.ppl --steps 1 --save m.run0.ppl
    expect_equal "$(ppl-pig --resume m.ppl --until 20 --json | jq .runs)" 3
}

test_a_checkpoint_may_come_through_a_pipe_and_a_missing_one_is_explained() {
    quietly ppl-pig --steps 9 --strategy plan,vi --save m.ppl
    expect_equal "$(steps_in <(cat m.vi.ppl))" 9
    expect_refusal "lists, and a shard's --first-run, must be given" ppl-pig --resume m.ppl --until 20
}

test_a_study_that_is_killed_at_once_has_a_checkpoint() {
    ppl-pig --steps 1000000000000 --seed 4 --save m.ppl --save-every 1000 &
    trap "kill -KILL $! && wait" EXIT
    wait_for m.ppl
    expect_equal "$(ppl-pig --resume m.ppl --steps 0 --json | jq -r .seed)" 4
}

test_shards_of_unequal_length_are_named() {
    for k in 0 1; do
        quietly ppl-pig --first-run $k --steps 5$k --log steps$k.csv
        quietly ppl-learn --first-run $k --trials 1$k --log trials$k.csv
        quietly ppl-learn --agent dirichlet-q --first-run $k --trials 3 --log even$k.csv
    done
    expect_failure 0 "length 50, but run 1 in steps1.csv of 51" ppl-report --merge a.csv steps?.csv
    expect_failure 0 "length 10, but run 1 in trials1.csv of 11" ppl-report --merge b.csv trials?.csv
    expect_equal "$(ppl-report --merge c.csv even?.csv 2>&1)" ""
}

test_a_checkpoint_with_flips_but_one_lamp_goes_on() {
    cp "$ROOT/tests/programs/one-lamp-0.1.0.ppl" old.ppl
    expect_equal "$(ppl-learn --resume old.ppl --trials 4 --json | jq '.steps_per_trial | length')" 6
}

test_a_study_is_the_same_however_it_is_spelt() {
    printf 'S..\n.#.\n' >a.txt && printf 'S..\r\n.#.\r\n' >b.txt
    quietly ppl-pig --body a.txt --first-run 0 --steps 9 --log s0.csv --slip 0.1 --prior crp
    quietly ppl-pig --prior crp --slip 0.1 --strategy plan --body b.txt --first-run 1 --steps 9 --log s1.csv
    ppl-report --merge all.csv s0.csv s1.csv
}

test_a_gap_is_filled_or_else_named() {
    quietly ppl-pig --steps 300 --log whole.csv
    quietly ppl-pig --steps 100 --save m.ppl --log m.csv
    quietly ppl-pig --resume m.ppl --steps 100 --save m.ppl
    quietly ppl-pig --resume m.ppl --steps 100 --log m.csv
    cmp m.csv whole.csv

    on_robot=(ppl-pig --body "$(robot 99)" --steps 5)
    quietly "${on_robot[@]}" --save r.ppl --log r.csv 2>&1
    quietly "${on_robot[@]}" --resume r.ppl --save later.ppl --log r.csv 2>&1
    expect_failure 0 "already has steps 6 to 10" "${on_robot[@]}" --resume r.ppl --save r.ppl --log r.csv
    head -n 4 r.csv >short.csv
    expect_failure 0 "lacks steps 4 to 10" "${on_robot[@]}" --resume r.ppl --save r.ppl --log short.csv
}

test_a_log_of_format_1_goes_on_with_its_columns() {
    cp "$ROOT"/tests/checkpoint/samples/1/pig-plan.{csv,ppl} .
    quietly ppl-pig --resume pig-plan.ppl --steps 5 --save pig-plan.ppl --log pig-plan.csv
    quietly ppl-pig --resume pig-plan.ppl --steps 5 --log pig-plan.csv
    expect_equal "$(grep -c sim- pig-plan.csv) $(ppl-pig --replay pig-plan.csv --json | jq .steps)" "0 40"
    quietly ppl-pig --body maze:3x2 --steps 30 --save new.ppl
    expect_refusal "log of another" ppl-pig --resume new.ppl --log pig-plan.csv
}

run_tests
