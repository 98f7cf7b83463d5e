# Checkpoints of every released format version still open, whole, and go on.
source "$(dirname "$0")/../support/script.sh"

test_each_explorer_has_learned_what_it_had() {
    for sample in "$ROOT"/tests/checkpoint/samples/*/pig-*.ppl; do
        ppl-pig --resume "$sample" --steps 0 --json >now.json
        jq -es 'def near(f): (.[0] | f // 0) - (.[1] | f // 0) | fabs < 1e-9;
            near(.steps) and near(.transitions_seen) and near(.missing_bits) and near(.loss_bits)' \
            now.json "${sample%.ppl}.json" >/dev/null || fail "$sample: $(cat now.json)"
        ppl-pig --resume "$sample" --steps 100 --json | jq -e ".steps > $(jq .steps now.json)" >/dev/null
    done
}

test_each_seeker_has_its_trials_and_goes_on() {
    for sample in "$ROOT"/tests/checkpoint/samples/*/learn-*.ppl; do
        ppl-learn --resume "$sample" --trials 15 --json >now.json
        expect_equal "$(jq -c '.steps_per_trial[:16]' now.json)" "$(jq -c .steps_per_trial "${sample%.ppl}.json")"
        expect_equal "$(jq '.steps_per_trial[-3:] | min' now.json)" 3
    done
}

run_tests
