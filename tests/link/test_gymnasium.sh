# The example bridge with the real Gymnasium. $PYTHON names the interpreter.
source "$(dirname "$0")/../support/script.sh"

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

# play ENVIRONMENT STEPS MARGIN: the export's policy, and ppl-ask's, earn within MARGIN of the best.
play() {
    need_gymnasium
    ppl-pig --body "$(bridge "$1")" --timeout 120 --steps "$2" --export m.mdp --save m.ppl \
        --log m.csv --json >results.json
    ppl-ask m.ppl policy --json >asked.json
    "$PYTHON" "$ROOT/tests/link/play_in_gymnasium.py" "$1" m.mdp asked.json | tee returns.json
    expect_between "$(jq '.best - .exported' returns.json)" -1e-9 "$3"
    expect_between "$(jq '.best - .asked' returns.json)" -1e-9 "$3"
    ppl-pig --replay m.csv --states "$(jq .states results.json)" --export replayed.mdp >/dev/null
    cmp m.mdp replayed.mdp
}

test_frozen_lake_is_won_as_often_as_it_can_be() { play FrozenLake 20000 0.02; }
test_taxi_is_driven_optimally() { play Taxi 20000 1e-9; }

# describes ENVIRONMENT LINE...: the body passes its check, which prints each LINE.
describes() {
    need_gymnasium
    ppl-body check "$(bridge "$1")" --timeout 120 --steps 300 >said
    for line in "${@:2}"; do grep -q "$line" said || fail "no '$line' in $(cat said)"; done
}

test_a_box_is_real_sensors() { describes CartPole 'obs0: real, usually -4.8 to 4.8' 'obs1: real$'; }
test_a_tuple_is_discrete_sensors() { describes Blackjack 'obs0: 0 to 31' 'obs2: 0 to 1$'; }
test_a_box_of_actions_is_cut() { describes 'Pendulum --levels 5' 'Actions  *5: -2, -1, 0, 1, 2'; }

test_taxi_is_four_sensors() {
    describes 'Taxi --decode --names row,column,passenger,goal' 'row: 0 to 4' 'goal: 0 to 3'
    expect_failure 1 "4 sensors, and 1 names" ppl-body check "$(bridge 'Taxi --decode --names a')"
}

test_nested_spaces_are_flattened() {
    cat >nested.py <<'END'
import gymnasium
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete

class Nested(gymnasium.Env):
    observation_space = Dict({"arm angle": Box(0, 1, (2, 1)), "gear": Discrete(3, start=-1),
                              "keys": MultiDiscrete([2, 7], start=[5, 1]), "on": MultiBinary(1)})
    action_space = MultiDiscrete([2, 3])

    def reset(self, seed=None, options=None):
        return self.observation_space.sample(), {}

    def step(self, action):
        assert self.action_space.contains(action)
        return self.observation_space.sample(), 0.0, False, False, {}

gymnasium.register("Nested-v0", Nested, disable_env_checker=True)
END
    PYTHONPATH=. describes nested:Nested-v0 'arm angle1: real' 'gear: 0 to 2' 'keys1: 0 to 6' \
        'on: 0 to 1' 'Actions  *6'
}

run_tests
