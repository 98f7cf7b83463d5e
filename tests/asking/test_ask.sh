# ppl-ask, from a user's file to an answer.
source "$(dirname "$0")/../support/script.sh"
WORLDS=$ROOT/examples/worlds

ask() { ppl-ask m.ppl "${@:2}" --json | jq -c "$1"; }
learn() { ppl-pig --save m.ppl "$@" >/dev/null; }

test_a_map_is_asked_by_its_cells_after_it_has_gone() {
    cp "$WORLDS/rooms.txt" . && learn --body rooms.txt && rm rooms.txt && cp m.ppl before.ppl
    expect_equal "$(ask '[.states_seen, .untried_actions, .action_names[1]]')" '[51,0,"east"]'
    expect_equal "$(ask . route --from 1,1 --to 3,1)" \
        '{"actions":[1,1],"states":["1,1","2,1","3,1"],"expected_steps":2,"probability":1}'
    ppl-ask m.ppl route --from 0 --to 2 | grep -q '2 x east  *to 3,1$'
    expect_equal "$(ask '.outcomes[0] | [.state, .probability > 0.99]' predict --from 1,1 --actions east,2)" '["2,2",true]'
    expect_between "$(ask '[.outcomes[].probability] | add' predict --from 1,1 --actions 0)" 0.999999 1.000001
    expect_equal "$(ask '.policy | [length, .[0].value]' policy --to 3,1)" '[50,-2]'
    expect_equal "$(ask '.policy[] | select(.state == "9,2") | [.action, (.value | round)]' policy)" '[0,100]'
    cmp m.ppl before.ppl
}

test_a_recording_that_counts_from_1_is_asked_by_its_own_numbers() {
    printf 's,a\n1,on\n2,on\n3,on\n4,back\n1,on\n' >ring.csv
    learn --replay ring.csv --state s --action a 2>/dev/null
    expect_equal "$(ask .states route --from 1 --to 4)" '["1","2","3","4"]'
    expect_failure 2 'no state "0"' ppl-ask m.ppl route --from 0 --to 2
}

test_each_mistake_has_its_own_message() {
    learn --body "$WORLDS/rooms.txt" --steps 5
    expect_failure 2 "never met the state 9,1" ppl-ask m.ppl route --from 1,6 --to 9,1
    expect_failure 2 "4,1 is a wall" ppl-ask m.ppl route --from 1,6 --to 4,1
    expect_failure 2 "below 51, or a name such as 1,1" ppl-ask m.ppl policy --to 51
    expect_failure 2 'no action "up"' ppl-ask m.ppl predict --from 1,6 --actions north,up
    expect_failure 2 "route needs --to" ppl-ask m.ppl route --from 1,6
    expect_failure 2 "--from does not go with" ppl-ask m.ppl policy --from 1,6
    expect_failure 2 'no question "way"' ppl-ask m.ppl way
    expect_failure 2 "not a checkpoint" ppl-ask "$WORLDS/rooms.txt"

    printf 'states: top floor\nactions: drop\nstart: top\nT: drop : * : floor 1\n' >fall.mdp
    learn --body fall.mdp --steps 9
    expect_equal "$(ask .states route --from top --to floor)" '["top","floor"]'
    expect_failure 2 "no way from floor to top" ppl-ask m.ppl route --from floor --to top
    expect_failure 2 "no way to top" ppl-ask m.ppl policy --to top
    expect_failure 2 "no reward" ppl-ask m.ppl policy

    ppl-learn --trials 2 --save seeker.ppl >/dev/null
    ppl-ask seeker.ppl | grep -q '^agent  *context'
    expect_failure 2 "keeps no model" ppl-ask seeker.ppl policy
}

test_a_recording_is_asked_in_its_own_words() {
    printf 'room,turn\n"say ""hi""",left\nhall,right\n\e[2Jden,left\n"say ""hi""",left\n' >walk.csv
    learn --replay walk.csv --state room --action turn
    expect_equal "$(ask '[.actions, .states[2]]' route --from hall --to 'say "hi"')" '[[1,0],"say \"hi\""]'
    expect_equal "$(ppl-ask m.ppl predict --from hall --actions right | grep -c $'\e')" 0
    expect_failure 2 "never met the state attic" ppl-ask m.ppl policy --to attic

    ppl-pig --log maze.csv >/dev/null && learn --replay maze.csv
    expect_equal "$(ask '.states[-1]' route --from 0,0 --to 5,5)" '"5,5"'
}

test_a_robots_names_are_kept() {
    learn --body "exec:ppl-body serve $WORLDS/rooms.txt" --log m.csv --export live.mdp
    expect_equal "$(ask .actions route --from 1,1 --to 1,2)" '[2]'
    ppl-pig --resume m.ppl --steps 0 --export later.mdp >/dev/null
    grep -qx 'actions: north east south west' later.mdp
    cmp live.mdp later.mdp
}

test_a_large_world_names_only_what_was_met() {
    learn --body maze:1000x1000 --steps 100
    expect_between "$(stat -c %s m.ppl)" 0 20000
    here=$(ppl-ask m.ppl --json | jq -r .last_state)
    [[ $here == *,* ]]
    expect_equal "$(ask '.states' route --from "$here" --to "$here")" "[\"$here\"]"
    expect_failure 2 'no state "999,999" is known' ppl-ask m.ppl policy --to 999,999
}

test_format_1_is_named_by_its_simulation() {
    cp "$ROOT/tests/checkpoint/samples/1/pig-plan.ppl" m.ppl
    expect_equal "$(ask '[.action_names[0], .reward_per_step]')" '["north",null]'
    expect_equal "$(ask .probability route --from 0,0 --to 1,1)" 1
}

test_hidden_states_go_by_observation_and_number() {
    # A reward would make a fifth state, of having just been paid.
    grep -v '^R' "$WORLDS/ring.pomdp" >ring.pomdp
    learn --body ring.pomdp --model hidden --steps 5000
    expect_equal "$(ask '[.policy[].value | round] | sort' policy --to bright)" '[-3,-2,-1]'
    furthest=$(ask '.policy | min_by(.value) | .state' policy --to bright | jq -r .)
    [[ $furthest == dim#[0-3] ]]
    expect_equal "$(ask .actions route --from "$furthest" --to bright)" '[0,0,0]'
    expect_equal "$(ask '.outcomes[0].state' predict --from "${furthest#dim}" --actions 0,0,0)" '"bright"'
    expect_equal "$(ask '.outcomes[0].state' predict --from bright --actions 0,0,0)" '"dim"'
    expect_failure 2 "that number is dim" ppl-ask m.ppl policy --to "bright${furthest#dim}"
    expect_failure 2 "the learner has 4" ppl-ask m.ppl policy --to '#4'
}

# Here the context trees predict best, but their rows have no memory.
test_answers_come_from_the_hidden_states_that_would_be_planned_on() {
    learn --body room:4x3 --noise 0.1 --steps 400
    expect_equal "$(ask '[.model, .states_seen]')" '["hidden",4]'
    expect_equal "$(ask '[.policy[].state | contains("#")] | all' policy --to 1)" true
}

run_tests
