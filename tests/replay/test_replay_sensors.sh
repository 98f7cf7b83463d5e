# Sensors in logs, and columns of measurements as sensors.
source "$(dirname "$0")/../support/script.sh"

# A cart on a track, with a lamp that is on past the middle. Every 50th distance is lost.
write_cart() {
    awk -v OFS=, -v x=0 'BEGIN {
        print "distance,lamp,floor,push"
        for (row = 1; row <= 400; row++) {
            push = (row * row * 7 + int(row / 3)) % 5 < 2 + int(row / 20) % 2
            print (row % 50 ? x : ""), (x > 0), (x > 1 ? "rug" : "wood"), (push ? "on" : "back")
            x += push ? 0.37 + x / 100 : -0.37
        }
    }' >cart.csv
}
replay_cart() { ppl-pig --replay cart.csv --state distance,lamp,floor --action push "$@"; }
sensors_in() { head -1 "$1" | grep -o 'sensor:[^,]*' | paste -sd ' '; }

test_measurements_are_sensors_and_a_gap_is_a_missing_reading() {
    write_cart
    replay_cart --json --log steps.csv >out.json 2>said
    grep -q 'read as sensors' said
    expect_equal "$(jq -c '[.steps, .skipped_rows]' out.json)" '[399,0]'
    expect_equal "$(sensors_in steps.csv)" 'sensor:distance:real sensor:lamp:2 sensor:floor:2'
}

test_the_user_has_the_last_word() {
    write_cart
    replay_cart --real distance,lamp --log real.csv >/dev/null
    expect_equal "$(sensors_in real.csv)" 'sensor:distance:real sensor:lamp:real sensor:floor:2'
    replay_cart --states 0 --json --log labels.csv >out.json
    expect_equal "$(jq .skipped_rows out.json)" 8
    expect_equal "$(sensors_in labels.csv || true)" ''
    expect_failure 2 'real: column push is not in the state' replay_cart --real push
    expect_failure 2 'neither --bins' replay_cart --real distance --bins 3
    expect_failure 2 '"floor" are not numbers' replay_cart --real floor
}

test_a_few_fractions_stay_states() {
    seq 300 | awk '{ print $1 * 7 % 20 / 4 "," $1 % 2 }' >levels.csv
    ppl-pig --replay levels.csv --state 1 --action 2 --json >out.json
    expect_equal "$(jq -c '[.states_seen, .sensor_error]' out.json)" '[20,null]'
}

test_an_infinite_reading_is_refused_with_its_line() {
    write_cart
    sed -i '7s/^[^,]*/inf/' cart.csv
    expect_failure 2 'line 7: column "distance" is infinite' replay_cart
}

test_an_infinite_reward_is_refused_with_its_line() {
    printf 'room,pay\nhall,0\nstudy,inf\nhall,1\n' >pay.csv
    expect_failure 2 'line 3: column 2 is infinite' ppl-pig --replay pay.csv --state room --reward pay
}

test_measurements_with_separators_or_units_are_not_taken_for_levels() {
    for form in '"1,%03d.5"' '%d cm'; do
        seq 60 | awk -v form="$form" '{ printf form ",%.2f,%d\n", 7 * $1, sin($1), $1 % 2 }' >sonar.csv
        expect_failure 2 'without units or a thousands separator' \
            ppl-pig --replay sonar.csv --header no --state 1,2 --action 3
    done
}

test_the_log_of_replayed_measurements_teaches_the_same() {
    write_cart
    replay_cart --log steps.csv --json | jq -c '[.steps, .loss_bits]' >first
    ppl-pig --replay steps.csv --json | jq -c '[.steps, .loss_bits]' | diff - first
}

test_a_later_file_has_the_same_sensors() {
    write_cart
    replay_cart --save cart.ppl >/dev/null
    printf 'distance,lamp,floor,push\n2,1,RUG,back\n1,1,wood,on\n' >later.csv
    ppl-pig --replay later.csv --resume cart.ppl --log steps.csv >/dev/null
    tail -1 steps.csv | grep -q ',2,1,1,1,1,0$'
    echo 1,1,tile,on >>later.csv
    expect_failure 2 'line 4: "tile" is one more than the 2 levels' \
        ppl-pig --replay later.csv --resume cart.ppl
}

test_cuts_are_in_the_results() {
    seq 0 99 | awk '{ print $1 * 37 % 100 "," $1 % 2 }' | sed 1ilight,turn >light.csv
    local command=(ppl-pig --replay light.csv --state light --action turn --bins 4)
    expect_equal "$("${command[@]}" --json | jq -c .cuts)" '{"light":[25,50,75]}'
    "${command[@]}" | grep -q 'Cut at: *light: 25 50 75$'
}

# replays_alike BODY OPTION...: a replay of its log foresees each step just as the run did.
replays_alike() {
    ppl-pig --body "$1" --steps 150 --log live.csv --memory 0 >/dev/null
    ppl-pig --replay live.csv --log again.csv --memory 0 "${@:2}" >/dev/null
    expect_equal "$(sensors_in again.csv)" "$(sensors_in live.csv)"
    local first_columns='s/,[a-z]*-1-[0-9a-f.-]*,.*//' # as far as the study
    cmp <(sed "1d;$first_columns" live.csv) <(sed "1d;$first_columns" again.csv)
}

test_a_log_of_sensors_teaches_the_same_learner() {
    cat >body.sh <<'END'
while read -r number request action; do
    x=$((${x:-0} + 2 * ${action:-0} - 1))
    case $request in
    hello) echo "$number ok ppl-body 1 actions=2 traits=simulated" \
        'sensor==x,"y":-9..9 sensor=odd:2 sensor=light:real' ;;
    *) echo "$number ok values=$x.0000000000000107,$((x & 1)),$(((number % 7)) && echo "1e$((x % 3))")" ;;
    esac
done
END
    replays_alike 'exec:bash body.sh'
    sed '1s/.*/\U&/' live.csv >upper.csv
    expect_equal "$(ppl-pig --replay upper.csv --json | jq '.sensor_error | length')" 2
    grep -q '"sensor:=x,""y"":-9..9","next:=x,""y"""' live.csv
}

test_a_log_of_one_discrete_sensor_teaches_the_same_learner() {
    cat >body.sh <<'END'
while read -r number request action; do
    [[ $request == hello ]] && echo "$number ok ppl-body 1 actions=2 traits=simulated sensor=dial:5" ||
        echo "$number ok values=$( ((number % 9)) && echo $(((number + action) % 5)))"
done
END
    replays_alike 'exec:bash body.sh'
}

test_a_log_of_the_arena_teaches_the_same_learner() { replays_alike arena:trap --states 16; }

test_the_wall_follower_needs_no_bins() {
    need_shared
    ppl-pig --replay "$SHARED/data/logs/sensor_readings_4.data" --state 1,2,3,4 --action 5 \
        --steps 300 --log steps.csv >/dev/null
    expect_equal "$(sensors_in steps.csv)" 'sensor:1:real sensor:2:real sensor:3:real sensor:4:real'
}

run_tests
