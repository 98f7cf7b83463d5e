# Hidden states through the programs: what is exported, replayed and resumed.
source "$(dirname "$0")/programs.sh"

ROOM=(--body room:4x3 --seed 3)
declared() { sed -n "s/^$1: //p" "$2"; }

test_an_mdp_and_the_counts_are_of_the_observations() {
    ppl-pig "${ROOM[@]}" --strategy random --steps 600 --export auto.mdp --json >auto.json
    ppl-pig "${ROOM[@]}" --strategy random --steps 600 --export none.mdp --json --memory 0 >none.json
    cmp auto.mdp none.mdp
    expect_equal "$(jq -c '[.states_seen, .transitions_seen]' auto.json)" \
        "$(jq -c '[.states_seen, .transitions_seen]' none.json)"
    expect_between "$(jq .hidden_states auto.json)" 11 14
    expect_equal "$(jq -c '[has("hidden_states"), .hidden_states]' none.json)" '[true,null]'
}

test_a_pomdp_is_written_whichever_part_leads() {
    local steps
    for steps in 20 600; do
        ppl-pig "${ROOM[@]}" --steps $steps --export room.pomdp >summary
        grep -q "^Hidden states: *$(declared states room.pomdp)$" summary
        expect_equal "$(declared observations room.pomdp)" 4
        expect_equal "$(ppl-pig --body room.pomdp --steps 10 --json | jq -c '[.states, .actions]')" '[4,4]'
    done
}

test_a_pomdp_without_hidden_states_is_refused_at_once() {
    quietly ppl-pig "${ROOM[@]}" --steps 50 --log run.csv
    expect_refusal "--memory auto" ppl-pig "${ROOM[@]}" --memory history --log new.csv --export x.pomdp
    expect_refusal "--memory auto" ppl-pig --replay run.csv --memory 0 --save x.ppl --export x.pomdp
}

test_several_actions_ahead_are_scored_on_the_observations() {
    ppl-pig "${ROOM[@]}" --strategy random --steps 1600 --horizon 5 --json >scores.json
    expect_between "$(jq '.accuracy_by_length[4]' scores.json)" 0.98 1
}

test_a_map_that_is_unfinished_or_does_not_lead_still_predicts_ahead() {
    ppl-pig --body room --steps 300 --horizon 3 --json >early.json
    expect_between "$(jq '.loss_bits_by_length[2]' early.json)" 0 12
    walls=(--body maze:8x8 --robot walls --seed 3 --steps 6000 --horizon 3 --json)
    expect_between "$(ppl-pig "${walls[@]}" | jq '.accuracy_by_length[2]')" 0.55 1
}

test_a_failed_graph_that_sleeps_is_not_taken_for_the_map() {
    expect_between "$(ppl-pig --memory auto --seed 3 --steps 3000 --json | jq .hidden_states)" 20 45
}

test_a_goal_is_an_observation() {
    ppl-pig --body room:4x3 --colours 0 --goal south-east --steps 50000 --log run.csv --json >run.json
    expect_equal "$(jq .goal_reached run.json)" 1
    tail -n 1 run.csv | grep -q south-east
}

test_a_replay_learns_hidden_states() {
    quietly ppl-pig "${ROOM[@]}" --steps 600 --log run.csv
    ppl-pig --replay run.csv --memory auto --export room.pomdp --json >replay.json
    expect_between "$(jq .hidden_states replay.json)" 11 14
    expect_between "$(jq .loss_bits replay.json)" 0 0.1
    expect_equal "$(declared states room.pomdp)" "$(jq .hidden_states replay.json)"
}

test_a_resumed_run_is_the_same_run() {
    local noise steps
    for noise in 0 0.05; do
        rm -f ./*.csv ./*.ppl
        quietly ppl-pig "${ROOM[@]}" --noise $noise --steps 700 --log whole.csv --export whole.pomdp
        quietly ppl-pig "${ROOM[@]}" --noise $noise --steps 37 --log parts.csv --save parts.ppl
        for steps in 170 613 700; do
            quietly ppl-pig --resume parts.ppl --until $steps --log parts.csv --save parts.ppl \
                --export parts.pomdp
        done
        cmp whole.csv parts.csv
        cmp whole.pomdp parts.pomdp
    done
}

test_rewards_are_exported_whichever_part_leads() {
    local file steps
    for file in ring.mdp ring.pomdp; do
        for steps in 100 600; do
            quietly ppl-pig --body "$ROOT/examples/worlds/ring.pomdp" --steps $steps --export $file
            grep -q '^R: [0-9]' $file
        done
    done
}

# shape FILE: the distinct columns, rows and poses in a map's table.
shape() { awk -F, 'NR > 1 {x += !X[$3]++; y += !Y[$4]++; p += !P[$3, $4, $5]++} END {print x, y, p}' "$1"; }

test_a_room_is_drawn_as_a_room_from_a_checkpoint_or_a_log() {
    need_program dot
    quietly ppl-pig "${ROOM[@]}" --steps 600 --save saved.ppl
    quietly ppl-pig "${ROOM[@]}" --steps 2500 --slip 0.05 --noise 0.05 --log logged.csv
    quietly ppl-pig --body maze:3x2 --steps 200 --log plain.csv
    quietly ppl-report saved.ppl logged.csv plain.csv --most-states 1 --figures f
    expect_equal "$(shape f/map.saved.csv) and $(shape f/map.logged.csv)" "4 3 12 and 4 3 12"
    expect_equal "$(cut -d, -f2- f/map.saved.csv | sort -u | wc -l)" 13
    [[ ! -e f/map.plain.svg ]]
}

test_a_robot_that_turns_has_four_states_in_a_cell() {
    need_program dot
    printf '%s\n' 'S..' '#.#' '#..' >bend.txt
    quietly ppl-pig --body bend.txt --robot walls --steps 800 --save walls.ppl
    quietly ppl-report walls.ppl --most-states 1 --figures f
    expect_equal "$(shape f/map.walls.csv)" "3 3 24"
}

run_tests
