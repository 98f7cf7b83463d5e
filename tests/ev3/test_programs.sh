#!/usr/bin/env bash
# The programs on an emulated EV3, as a user would run them.
source "$(dirname "$0")/../support/script.sh"

# Starts an emulator, and sets spec.
emulate() {
    rm -f spec.pipe && mkfifo spec.pipe
    ppl-body emulate ev3 "$@" >spec.pipe 2>emulator.txt &
    emulator=$!
    trap 'kill $emulator 2>/dev/null || true' EXIT
    read -r -t 20 spec <spec.pipe
}

# Ends the emulator, whose last words must hold these.
expect_summary() {
    kill "$emulator"
    wait "$emulator" || true
    grep -q -- "$1" emulator.txt || fail "the emulator said: $(cat emulator.txt)"
}

test_the_experiment_takes_the_same_steps_as_in_the_simulation() {
    emulate
    for agent in context dirichlet-q; do
        ppl-learn --body "$spec" --agent $agent --seed 3 --unattended --json >robot.json
        ppl-learn --body corridors --agent $agent --seed 3 --json >simulation.json
        expect_equal "$(jq '.steps_per_trial | length' robot.json)" 45
        expect_equal "$(jq -c .steps_per_trial robot.json)" \
            "$(jq -c .steps_per_trial simulation.json)"
    done
    expect_summary "0 collisions, 0 hazards; the motors are stopped"
}

test_it_can_report_distance_and_light_as_numbers() {
    emulate
    ppl-pig --body "$spec" --raw-readings --steps 100 --unattended --json --log steps.csv >pig.json
    expect_equal "$(jq -c '.sensor_error | keys' pig.json)" '["distance","light"]'
    # The robot is blocked just where the distance is short.
    awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = NF - i; next }
        { cm = $(NF - at["next:distance"]); blocked = $(NF - at["blocked"]); met[blocked]++
          if (blocked ? cm > 30 : cm < 20 || cm > 255) exit 1 }
        END { if (!met[0] || !met[1]) exit 1 }' steps.csv
    expect_summary "0 collisions, 0 hazards"
}

test_ppl_pig_explores_it() {
    emulate --pty
    ppl-pig --body "$spec" --steps 200 --unattended --json >pig.json
    expect_equal "$(jq .states pig.json)" null
    expect_between "$(jq .states_seen pig.json)" 18 21
    expect_summary "0 collisions, 0 hazards"
}

test_check_shows_ports_sensors_and_battery() {
    emulate --ev3dev sys
    ppl-body check "$spec" --unattended >check.txt
    grep -q 'ultrasonic sensor' check.txt
    grep -q '7\.5' check.txt
    expect_summary "0 collisions"
    [[ ! -e sys ]]
}

test_a_person_is_asked_before_each_trial() {
    emulate
    printf '\n\n\n' | ppl-learn --body "$spec" --trials 2 --flip 2 >/dev/null 2>asked.txt
    expect_equal "$(grep -c Enter asked.txt)" 3
    grep -q 'Trial 2: switch' asked.txt
}

test_a_resumed_run_keeps_the_lamps_on_schedule() {
    emulate
    ppl-learn --body "$spec" --trials 3 --flip 2,5 --unattended --save run.ppl >/dev/null
    printf '\n\n\n' | ppl-learn --body "$spec" --resume run.ppl --trials 2 >/dev/null 2>asked.txt
    grep -q 'Trial 4: light lamp 2' asked.txt
    grep -q 'Trial 5: switch' asked.txt
}

# How often a process has waited, which measures its progress however busy the machine is.
waits_of() { awk '/^voluntary_ctxt/ { sum += $2 } END { print sum }' /proc/"$1"/task/*/status; }

# The robot is slow, so its first move is still under way when the signal comes.
stops_on() {
    emulate --speed 1
    printf 'speed-percent = 5\ntrack-mm = 480\n' >slow.conf
    mkfifo keys asked
    ppl-learn --body "$spec" --config slow.conf <keys 2>asked >/dev/null &
    local learner=$! status=0
    exec 3>keys 4<asked
    read -r -t 20 <&4
    # It waits about 25 times before it moves, and then once or twice for each poll of the wheels.
    local moving=$(($(waits_of $learner) + 80))
    echo >&3
    while (($(waits_of $learner) < moving)); do sleep 0.1; done
    kill -"$1" $learner
    wait $learner || status=$?
    expect_equal $status 130
    expect_summary " 1 moves, 0 collisions, 0 hazards; the motors are stopped"
}

test_motors_are_stopped_on_sigint() { stops_on INT; }
test_motors_are_stopped_on_sigterm() { stops_on TERM; }

test_a_fault_ends_the_run_with_its_cause() {
    emulate --fault hang-up@5
    expect_failure 1 "closed the connection" ppl-learn --body "$spec" --unattended
    expect_summary " 5 moves"
}

test_calibrate_writes_a_config_that_works() {
    emulate --dark-percent 20 --lamp-percent 36 --cell-mm 400
    ppl-body calibrate "$spec" --cell-mm 400 --unattended >/dev/null
    grep -qx 'light-thresholds = 47 35 30.5 22.3' ev3.conf
    expect_equal "$(ppl-learn --body "$spec" --config ev3.conf --unattended --json --trials 16 |
        jq -c .steps_per_trial)" "$(ppl-learn --json --trials 16 | jq -c .steps_per_trial)"
}

test_a_real_room_is_calibrated_and_the_emulator_tells_where_trials_end() {
    emulate --room real --seed 2
    ppl-body calibrate "$spec" --unattended >/dev/null
    ppl-learn --body "$spec" --config ev3.conf --unattended --trials 4 --flip 3 >/dev/null
    expect_summary " 0 collisions, 0 hazards"
    expect_equal "$(grep -c 'at the lit lamp' emulator.txt)" 6
    grep -q 'trial 6 ended in 0,0' emulator.txt
}

test_a_trial_that_cannot_end_stops_the_run_and_keeps_what_was_learned() {
    emulate --lamp-percent 0
    expect_failure 1 "not found the lamp in 20 steps" ppl-learn --body "$spec" --unattended \
        --agent dirichlet-q --trial-steps 20 --save run.ppl
    expect_summary "0 collisions"
    emulate
    ppl-learn --body "$spec" --resume run.ppl --trial-steps 1000 --trials 1 --unattended --json >run.json
    expect_between "$(jq '.steps_per_trial[0]' run.json)" 23 1020
}

test_a_report_compares_agents_by_their_steps() {
    need_program gnuplot && need_program dot
    emulate
    ppl-learn --body "$spec" --agent dirichlet-q,context --trials 2 --unattended --report r.html --json >r.json
    grep -qF "$(jq -r '.comparison | "In 2 trials, <b>context</b> took \(.[1].steps) steps, against \(.[0].steps) "' r.json)" r.html ||
        fail "$(grep '"result' r.html)"
}

test_a_report_counts_the_attempts_at_a_trial_as_one() {
    need_program gnuplot && need_program dot
    emulate
    for limit in "--trial-steps 30" "--max-steps 10"; do
        ppl-learn --body "$spec" --agent dirichlet-q --trials 6 $limit --log r.csv --save r.ppl --json \
            < <(yes '') >r.json 2>>asked.txt
        ppl-report r.csv r.ppl --figures f
        expect_equal "$(tail -n +2 f/steps.csv | cut -d, -f2,3 | xargs)" \
            "$(jq -r '.steps_per_trial | keys[] as $i | "\($i + 1),\(.[$i])"' r.json | xargs)"
    done
    grep -q "is broken off" asked.txt
}

test_calibrate_never_destroys_a_file() {
    emulate --lamp-percent 0
    echo 'wheel-mm = 56' >ev3.conf
    echo 'my thesis' >notes.txt
    expect_failure 1 "no lamp stands out" ppl-body calibrate "$spec" --unattended
    expect_failure 2 "notes.txt:1" ppl-body calibrate "$spec" --unattended --config notes.txt
    expect_failure 2 "no/such" ppl-body calibrate "$spec" --unattended --config no/such.conf
    expect_equal "$(cat ev3.conf notes.txt)" $'wheel-mm = 56\nmy thesis'
    expect_summary " 0 collisions, 0 hazards; the motors are stopped"
}

test_calibrate_keeps_comments() {
    emulate
    printf '# Robot of room 12\nwheel-mm = 56 # new tyres\n' >ev3.conf
    ppl-body calibrate "$spec" --light-thresholds '50 20' >/dev/null
    expect_equal "$(sed -n 2,3p ev3.conf)" $'# Robot of room 12\n# wheel-mm = 56: new tyres'
    cp ev3.conf once
    ppl-body calibrate "$spec" --light-thresholds '50 20' >/dev/null
    cmp ev3.conf once
    seq -f '# note %g' 300 | tee -a once >>ev3.conf
    expect_failure 2 "bytes of comments" ppl-body calibrate "$spec" --light-thresholds '60 20'
    cmp ev3.conf once
}

test_mistakes_get_status_2_and_the_choices() {
    expect_failure 2 "ev3" ppl-body emulate nxt
    expect_failure 2 "jam|overshoot" ppl-body emulate ev3 --fault jammed
    expect_failure 2 "ev3:usb" ppl-learn --body ev3:cable
}

run_tests
