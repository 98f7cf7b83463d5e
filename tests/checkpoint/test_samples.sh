# Checkpoints of every released format version still open, whole, and go on.
source "$(dirname "$0")/../support/script.sh"

samples=$ROOT/tests/checkpoint/samples
present=$(awk '$2 == "PPL_ARCHIVE_VERSION" { print $3 }' "$ROOT/include/ppl/archive.h")
plugins=(--plugin "$BUILD/examples/plugins/prior.so" --plugin "$BUILD/examples/plugins/strategy.so")

# A sample names its world's file, which lies beside it.
resume() { (cd "$(dirname "$1")" && ppl-pig "${plugins[@]}" --resume "$@" --json); }
explorers_in() { find "$1" -name '*.ppl' ! -name 'learn-*'; }

test_each_explorer_has_learned_what_it_had_and_goes_on() {
    mapfile -t all < <(explorers_in "$samples")
    for sample in "${all[@]}"; do
        resume "$sample" --steps 0 >now.json
        jq -es 'def near(f): (.[0] | f // 0) - (.[1] | f // 0) | fabs < 1e-9;
            near(.steps) and near(.transitions_seen) and near(.missing_bits) and near(.loss_bits)' \
            now.json "${sample%.ppl}.json" >/dev/null || fail "$sample: $(cat now.json)"
        case $(basename "$sample") in
        replay-*) more=(--replay walk.csv) ;;
        remote*) more=(--steps 100 --body "exec:ppl-body serve maze:3x2") ;;
        *) more=(--steps 100) ;;
        esac
        resume "$sample" "${more[@]}" | jq -e ".steps > $(jq .steps now.json)" >/dev/null
    done
}

test_those_of_the_present_format_are_saved_again_to_the_byte() {
    mapfile -t all < <(explorers_in "$samples/$present")
    ((${#all[@]} > 0))
    for sample in "${all[@]}"; do
        resume "$sample" --steps 0 --save "$PWD/again.ppl" >/dev/null
        cmp "$sample" again.ppl
        rm again.ppl
    done
}

test_the_present_format_has_a_sample_of_every_type() {
    for topic in strategies priors models; do
        names=$(ppl-pig --help $topic | grep -oP '^  \K[\w-]+')
        for name in $names; do
            [[ -e $samples/$present/pig-$name.ppl ]] || fail "no sample of $name: see make samples"
        done
    done
}

test_each_seeker_has_its_trials_and_goes_on() {
    for sample in "$samples"/*/learn-*.ppl; do
        ppl-learn --resume "$sample" --trials 15 --json >now.json
        expect_equal "$(jq -c '.steps_per_trial[:16]' now.json)" "$(jq -c .steps_per_trial "${sample%.ppl}.json")"
        expect_equal "$(jq '.steps_per_trial[-3:] | min' now.json)" 3
    done
}

run_tests
