# Shards merge into what one process would have given.
source "$(dirname "$0")/../support/script.sh"

untimed() { sed 's/"ns_per_step": [^,}]*//g'; }

# shards COMMAND...: runs 0 to 11, as three shards and as one process.
shards() {
    for first in 0 4 8; do "$@" --first-run $first --runs 4 --json --log s.$first.csv >s.$first.json; done
    "$@" --runs 12 --json --log s.csv | untimed >whole
}

test_the_gnu_parallel_recipe() {
    need_program parallel
    sed -n '/^parallel/,/^```$/{/^```/!p}' "$ROOT/docs/studies.md" | HOME=$PWD bash -e
    ppl-pig --runs 40 --steps 500 --json --log one.csv | untimed | cmp - <(untimed <study.json)
    cmp one.csv study.csv
}

test_comparisons_merge_in_any_order() {
    shards ppl-pig --strategy vi-oracle,unembodied --steps 200 --horizon 3
    ppl-report --json s.8.json s.0.json s.4.json | untimed | cmp - whole
    ppl-report --merge m.csv s.{8,4,0}.unembodied.csv
    cmp m.csv s.unembodied.csv
    ppl-report --json --first-run 4 s.4.json s.8.json | cat - s.0.json >both.json
    ppl-report --json both.json | untimed | cmp - whole
}

test_seekers_merge_and_give_the_same_page() {
    shards ppl-learn --agent dirichlet-q --trials 20
    ppl-report --json s.?.json | untimed | cmp - whole
    need_program gnuplot && need_program dot
    ppl-report s.csv --output whole.html
    ppl-report s.8.csv s.0.csv s.4.csv --output shards.html
    cmp whole.html shards.html
}

test_resumed_shards_merge_with_each_runs_rows_together() {
    for first in 0 2; do
        ppl-pig --first-run $first --runs 2 --steps 30 --log s.$first.csv --save s.ppl >/dev/null
        ppl-pig --first-run $first --runs 2 --steps 20 --log s.$first.csv --resume s.ppl >/dev/null
    done
    ppl-pig --runs 4 --steps 50 --log whole.csv >/dev/null
    ppl-report --merge m.csv s.2.csv s.0.csv
    cmp <(cut -d, -f1-8 m.csv) <(cut -d, -f1-8 whole.csv)
    expect_failure 2 "ppl-report --merge" ppl-pig --replay s.0.csv
    expect_equal "$(ppl-pig --replay m.csv --json | jq -c '[.runs, .steps]')" "[4,50]"
    expect_failure 2 "doubled runs: 2-3" ppl-report --merge m.csv s.{0,2,2}.csv
    grep -v ^1,31, s.0.csv >gap.csv
    expect_failure 2 "run 1 stops at step 30" ppl-report --merge m.csv gap.csv
}

test_an_infinite_run_makes_the_merged_mean_unknown() {
    shards ppl-pig --steps 20
    jq '.per_run.loss_bits[1] = "inf"' s.0.json >infinite.json
    ppl-report --json --first-run 0 infinite.json s.4.json >again.json
    expect_equal "$(jq -c '[.loss_bits, .per_run.loss_bits[1]]' again.json)" '[null,"inf"]'
    expect_equal "$(ppl-report --json again.json s.8.json | jq .loss_bits)" null
}

test_missing_and_doubled_runs_are_named() {
    shards ppl-pig --steps 20
    expect_failure 2 "missing runs: 4-7" ppl-report --json s.0.json s.8.json
    expect_failure 2 "missing runs: 0-3; doubled runs: 8-11" ppl-report --json s.{4,8,8}.json
    expect_failure 2 "missing runs: 8-11" ppl-report --merge m.csv --runs 12 s.0.csv s.4.csv
    expect_failure 2 "doubled runs: 4-7" ppl-report --merge m.csv s.4.csv s.csv
    expect_failure 2 "outside the study: 10-11" ppl-report --merge m.csv --runs 10 s.?.csv
    [[ ! -e m.csv ]]
    need_program gnuplot && need_program dot
    expect_failure 2 "s: missing runs: 4-7" ppl-report s.0.csv s.8.csv
    expect_failure 2 "doubled runs: 4-7" ppl-report s.4.csv s.4.csv
}

test_other_studies_and_broken_shards_are_refused() {
    shards ppl-pig --steps 20
    other() { ppl-pig --first-run 4 --runs 4 --json "$@" >other.json; }
    other --steps 20 --seed 2
    expect_failure 2 "differ in seed" ppl-report --json s.0.json other.json
    other --steps 30
    expect_failure 2 "differ in steps" ppl-report --json s.0.json other.json
    other --steps 20 --strategy plan,vi
    expect_failure 2 "what they compare" ppl-report --json s.0.json other.json
    ppl-pig --steps 20 --json >plain.json
    expect_failure 2 "--first-run" ppl-report --json plain.json
    expect_failure 2 "not the output of --json" ppl-report --json s.csv
    : >empty.json
    expect_failure 2 "is empty" ppl-report --json s.0.json empty.json
    ppl-learn --first-run 4 --log light.csv >/dev/null
    expect_failure 2 "different columns" ppl-report --merge m.csv s.0.csv light.csv
    head -c -5 s.4.csv >cut.csv
    expect_failure 2 "middle of a row" ppl-report --merge m.csv s.0.csv cut.csv
    expect_failure 2 "is an input" ppl-report --merge s.0.csv s.?.csv
    expect_failure 2 "does not go with" ppl-report --merge m.csv --output p.html s.?.csv
}

run_tests
