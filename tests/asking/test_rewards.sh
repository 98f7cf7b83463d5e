# What a run earned, in its results, its report and its export.
source "$(dirname "$0")/../support/script.sh"
WORLDS=$ROOT/examples/worlds

# A body that counts from 0 or 1 up to 3, where the episode ends. Action 1 moves on.
episodes() {
    cat >body.sh <<'END'
while read -r n verb action; do
    case $verb in
    hello) echo "$n ok ppl-body 1 states=4 actions=2 traits=reward,episodes,simulated" ;;
    reset) s=$((resets++ % 4 == 0)) && echo "$n ok state=$s" ;;
    act) s=$((s + action)) && r=-0.0000001
        ((s == 3)) && r=5000000000
        echo "$n ok state=$s reward=$r end=$((s == 3))" ;;
    *) echo "$n ok" ;;
    esac
done
END
    ppl-pig --body 'exec:bash body.sh' --steps 400 "$@"
}

earned() { jq -c '[.reward_per_step, .return_per_episode, .goal_reached]'; }

test_the_means_are_those_of_the_logs_second_half() {
    episodes --log m.csv --json >m.json
    awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { sum += $at["reward"] }
        $at["step"] > 200 { all += $at["reward"]; if ($at["ended"]) { ended += sum; count++ } }
        $at["ended"] { sum = 0 }
        END { printf "[%.17g, %.17g]", all / 200, ended / count }' m.csv >logged.json
    expect_between "$(jq -s '.[0].reward_per_step / .[1][0]' m.json logged.json)" 0.999999999 1.000000001
    expect_between "$(jq -s '.[0].return_per_episode / .[1][1]' m.json logged.json)" 0.999999999 1.000000001
    expect_equal "$(ppl-pig --replay m.csv --json | earned)" "$(earned <m.json)"
    awk -F, -v OFS=, 'NR == 1 { while ($(++at) != "reward"); } NR == 3 { $at = "(2)" } 1' m.csv >edited.csv
    expect_failure 2 "line 3" ppl-pig --replay edited.csv
    expect_equal "$(ppl-pig --json | earned)" '[null,null,null]'
    episodes | grep -c '^Reward: \|^Return: ' | grep -qx 2
}

test_they_survive_resuming_and_merging_to_the_bit() {
    printf 'states: 2\nactions: 2\nT: * uniform\nR: 0 : * : 0 0.1\nR: 1 : 1 : * -0.37\n' >w.mdp
    study=(--body w.mdp --then reward --json)
    whole=$(ppl-pig "${study[@]}" --runs 2 --steps 2345 | earned)
    [[ $whole == '[0.0'* ]]
    ppl-pig "${study[@]}" --runs 2 --steps 1234 --save m.ppl >/dev/null
    expect_equal "$(ppl-pig --resume m.ppl --steps 1111 --json | earned)" "$whole"
    expect_equal "$(ppl-pig --resume m.ppl --until 2345 --json | earned)" "$whole"
    for run in 0 1; do ppl-pig "${study[@]}" --first-run $run --steps 2345 >s$run.json; done
    expect_equal "$(ppl-report --json s0.json s1.json | earned)" "$whole"
}

test_a_missed_goal_is_said_plainly() {
    ppl-pig --goal 5,5 | grep -qx 'Goal:  *reached'
    ppl-pig --goal 5,5 --steps 20 | grep -q '^Goal:  *NOT reached; it was still exploring'
    printf 'states: 3\nactions: 1\nstart: 0\nT: 0\n0 0.5 0.5\n0 1 0\n0 0 1\n' >fork.mdp
    share=$(ppl-pig --body fork.mdp --goal 1 --runs 10 --json | jq .goal_reached)
    expect_between "$share" 0.1 0.9
    ppl-pig --body fork.mdp --goal 1 --runs 10 | grep -q "NOT reached in $(jq -n "10 - 10 * $share | round") of 10 runs"
    ppl-pig --goal 5,5 --strategy plan,vi | grep -c ' reached$' | grep -qx 2
    expect_failure 2 "4,1 is a wall" ppl-pig --body "$WORLDS/rooms.txt" --goal 4,1
}

test_a_report_draws_them() {
    need_program gnuplot && need_program dot
    episodes --log m.csv >/dev/null
    ppl-report m.csv --figures f >/dev/null
    expect_between "$(tail -n 1 f/return.csv | cut -d, -f3)" 4999999999 5000000000
    expect_between "$(tail -n 1 f/reward.csv | cut -d, -f3)" 1e8 3e9
    ppl-pig --goal 5,5 --steps 20 --report missed.html >/dev/null
    grep -q 'missed its goal' missed.html
}

test_an_export_has_the_ends_rewards_and_starts() {
    episodes --export m.mdp --log m.csv >/dev/null
    for line in 'T: \* : 3 : 3 1' 'R: \* : \* : \* -0.0000001' 'R: 1 : 2 : \* 5000000000.0' \
        'R: \* : 3 : \* 0' 'start: 0.7[0-9]* 0.2[0-9]* 0 0'; do
        grep -qx "$line" m.mdp || fail "no '$line' in $(cat m.mdp)"
    done
    ppl-pig --replay m.csv --export replayed.mdp >/dev/null
    cmp m.mdp replayed.mdp
    expect_between "$(ppl-pig --body m.mdp --json | jq .states_seen)" 3 4
}

# The tokens of pomdp-solve's scanner, and the one form of reward that it takes in a POMDP.
test_a_pomdp_keeps_to_the_strictest_grammar() {
    episodes --export seen.pomdp >/dev/null
    ppl-pig --body "$WORLDS/ring.pomdp" --steps 5000 --export hidden.pomdp >/dev/null
    for file in seen.pomdp hidden.pomdp; do
        expect_equal "$(sed 's/#.*//; s/:/ /g' $file | xargs -n 1000 | tr ' ' '\n' |
            grep -Evx -- '\*|-?[0-9]{1,9}|-?[0-9]+\.[0-9]+|[A-Za-z][A-Za-z0-9_-]*')" ""
        expect_equal "$(grep '^R' $file | awk -F: '{ print NF }' | uniq)" 5
        ppl-pig --body $file --steps 10 >/dev/null
    done
}

# cards DESCRIPTION KEY: action 1 draws a card, up to the fourth, which loses. Action 0 ends the game
# where it stands, and wins as many points as there are cards.
cards() {
    cat >cards.sh <<END
while read -r n verb action; do
    case \$verb in
    hello) echo "\$n ok ppl-body 1 $1 actions=2 traits=reward,episodes,simulated" ;;
    reset) s=0 && echo "\$n ok $2=0" ;;
    act) s=\$((s + action))
        echo "\$n ok $2=\$s reward=\$((action ? 0 : s)) end=\$((!action || s == 4))" ;;
    *) echo "\$n ok" ;;
    esac
done
END
    ppl-pig --body 'exec:bash cards.sh' --steps 1200 --then reward --save m.ppl --json >m.json
    expect_between "$(jq .return_per_episode m.json)" 2.9 3
    ppl-ask m.ppl policy --json | jq -c '.policy | sort_by(.state) | map(.action), .[0].value' >said
    expect_equal "$(head -1 said)" '[1,1,1,0]'
    expect_between "$(tail -1 said)" 2.8 2.92
    ppl-ask m.ppl predict --from 1 --actions 0,1,1 --json >said
    expect_equal "$(jq -r '.outcomes[0].state' said)" 1
}

test_nothing_follows_an_action_that_ends_the_episode_in_place() {
    cards sensor=cards:5 values
    cards states=5 state
    for file in m.mdp m.pomdp; do
        ppl-pig --resume m.ppl --steps 0 --export $file >/dev/null
        grep -qx 'states: 6' $file && grep -Eqx 'T: 0 : 3 : 5 (1|0.99.*)' $file || fail "no end in $file"
        ppl-pig --body $file --steps 10 >/dev/null
    done
}

run_tests
