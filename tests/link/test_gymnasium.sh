# The example bridge with the real Gymnasium. $PYTHON names the interpreter.
source "$(dirname "$0")/../support/script.sh"
PYTHON=${PYTHON:-python3}

need_gymnasium() { "$PYTHON" -c 'import gymnasium' 2>/dev/null || skip "gymnasium is absent"; }
bridge() { echo "exec:'$PYTHON' '$ROOT/examples/gymnasium_bridge.py' $1 --seed 1"; }

# learn ENVIRONMENT STEPS ROWS MEAN WORST: bounds on total variation from the true rows.
# A name without its version stands for the latest.
learn() {
    need_gymnasium
    ppl-pig --body "$(bridge "$1")" --timeout 120 --steps "$2" --export model.mdp >/dev/null
    "$PYTHON" "$ROOT/tests/link/compare_with_gymnasium.py" "$1" model.mdp | tee distances.json
    expect_equal "$(jq .rows distances.json)" "$3"
    expect_between "$(jq .mean distances.json)" 0 "$4"
    expect_between "$(jq .worst distances.json)" 0 "$5"
}

test_frozen_lake_is_learned() { learn FrozenLake 20000 44 0.05 0.2; }
test_cliff_walking_is_learned() { learn CliffWalking 2000 148 0.01 0.05; }
test_taxi_is_learned() { learn Taxi 20000 2400 0.01 0.05; }

test_continuous_observations_are_refused() {
    need_gymnasium
    expect_failure 1 "must be Discrete" ppl-pig --body "$(bridge CartPole)" --timeout 120
}

run_tests
