# A checkpoint from this machine goes on under ARM, and the reverse. Run by `make check-arm`.
source "$(dirname "$0")/../support/script.sh"

on_arm() { $EMULATOR "$ROOT/build-arm/bin/$1" "${@:2}"; }

test_an_explorer_crosses_over_and_back() {
    for body in maze dense chain arena:trap; do
        ppl-pig --body $body --steps 300 --save here.ppl >/dev/null
        on_arm ppl-pig --resume here.ppl --steps 0 --save copy.ppl >/dev/null
        cmp here.ppl copy.ppl
        on_arm ppl-pig --resume here.ppl --steps 200 --save arm.ppl --json >arm.json
        ppl-pig --resume arm.ppl --steps 0 --save copy.ppl --json >here.json
        cmp arm.ppl copy.ppl
        expect_equal "$(jq .steps here.json)" 500
        expect_between "$(jq .loss_bits here.json) / $(jq .loss_bits arm.json)" 0.999999 1.000001
    done
}

test_each_sample_of_the_newest_format_is_saved_again_to_the_byte() {
    cp "$(printf '%s\n' "$ROOT"/tests/checkpoint/samples/* | sort -V | tail -1)"/* .
    for sample in {pig,replay}-*.ppl remote.ppl; do
        on_arm ppl-pig --resume "$sample" --steps 0 --save "again-$sample" >/dev/null
        cmp "$sample" "again-$sample"
    done
}

test_a_log_of_sensors_and_its_choices_are_fitted_alike() {
    replay=(--replay "$ROOT/tests/fuzz/seeds/replay/measurements.csv" --state distance,light --action motor --json)
    on_arm ppl-pig "${replay[@]}" >arm.json
    ppl-pig "${replay[@]}" >here.json
    for key in .loss_bits .habit_bits .motives.pig.bits; do
        expect_between "$(jq $key here.json) / $(jq $key arm.json)" 0.9999 1.0001
    done
}

test_a_seeker_saved_on_arm_ends_as_one_that_never_left() {
    for agent in context dirichlet-q; do
        on_arm ppl-learn --agent $agent --trials 20 --save arm.ppl >/dev/null
        expect_equal "$(ppl-learn --resume arm.ppl --trials 25 --json | jq -c .steps_per_trial)" \
            "$(ppl-learn --agent $agent --json | jq -c .steps_per_trial)"
    done
}

run_tests
