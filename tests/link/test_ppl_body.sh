# ppl-body list, check, drive and serve.
source "$(dirname "$0")/../support/script.sh"

# A body that notes each request in the file heard, and whose state is its last action.
write_body() {
    cat >body.sh <<END
while read -r number verb action; do
    echo "\$verb\${action:+ \$action}" >>heard
    case \$verb in
    hello) echo "\$number ok ppl-body 1 states=20 actions=$1" ;;
    *) echo "\$number ok state=\${action:-0}" ;;
    esac
done
END
}

# start_server ARGUMENT...: sets server and spec.
start_server() {
    mkfifo announced
    ppl-body serve "$@" >announced &
    server=$!
    trap 'kill $server 2>/dev/null || true' EXIT
    read -r spec <announced
}

test_list_names_every_kind() {
    ppl-body list >kinds
    for kind in corridors maze arena exec: tcp: serial: romads: ev3; do grep -q "^  $kind" kinds; done
}

test_mistakes_get_status_2_and_the_choices() {
    expect_failure 2 "list check" ppl-body
    expect_failure 2 "list check" ppl-body chek
    expect_failure 2 "usage" ppl-body drive
    expect_failure 2 "--listen" ppl-body serve maze --lisen 1
    expect_failure 2 "choose one" ppl-body serve maze --listen 0 --pty
    expect_failure 2 "needs --listen" ppl-body serve maze --once
    expect_failure 2 "port" ppl-body serve maze --listen 99999
    expect_failure 2 "steps" ppl-body check maze --steps 10x
    expect_failure 2 "lacks a port" ppl-body check tcp:127.0.0.1
    expect_failure 2 "no command" ppl-body check exec
}

# write_meter SENSORS VALUES: a body whose readings never change.
write_meter() {
    echo "while read -r number verb _; do
        [ \$verb = hello ] && echo \$number ok ppl-body 1 actions=1 traits=simulated $1 ||
            echo \$number ok values=$2; done" >meter.sh
}

test_sensors_are_shown_served_and_checked() {
    local sensors='sensor=door:2 sensor=x%20cm:-1.2..0.6 sensor=light:real'
    write_meter "$sensors" 1,0.30000000000000004,
    printf '1 hello\n2 reset\n' | ppl-body serve 'exec:sh meter.sh' >served
    expect_equal "$(cat served)" "1 ok ppl-body 1 actions=1 traits=simulated $sensors
2 ok values=1,0.30000000000000004,"
    ppl-body check 'exec:sh meter.sh' --steps 5 >said
    grep -q 'x cm: real, usually -1.2 to 0.6' said
    grep -q 'At the start door 1, x cm 0.3, light missing$' said
    expect_failure 1 '"light" never gave a reading' ppl-body check 'exec:sh meter.sh'
    write_meter "$sensors" 1,300,0.2
    expect_failure 1 '"x cm" never read within its range' ppl-body check 'exec:sh meter.sh'
    write_meter "$(seq -s ' ' -f sensor=s%g:real 65)" 0
    expect_failure 1 'at most 64 sensors' ppl-body check 'exec:sh meter.sh'
}

test_check_describes_and_tests_a_body() {
    ppl-body check corridors >said
    grep -q '^Actions  *3: forward, left, right$' said
    grep -q '^Reports .*pose.*3 levels of light$' said
    grep -q '^Conformance  *passed, over 1000 ' said
}

test_check_moves_a_robot_little_or_not_at_all() {
    write_body 4
    ppl-body check 'exec:sh body.sh' --steps 0 | grep 'may be physical' >/dev/null
    expect_equal "$(xargs <heard)" "hello stop"
    ppl-body check 'exec:sh body.sh' >/dev/null
    expect_equal "$(grep -c act heard)" 12
}

test_check_fails_a_body_that_breaks_the_rules() {
    write_body 1000
    expect_failure 1 "state" ppl-body check 'exec:sh body.sh'
}

test_drive_takes_letters_arrows_and_numbers() {
    printf 'w\033[C\033[15~\033OD1x7r' | ppl-body drive corridors >said 2>errors
    expect_equal "$(grep -o '^[a-z]*:' said | xargs)" "reset: forward: right: left: left: reset:"
    grep -q '^right: .*facing east' said
    grep -q 'no such action' errors

    write_body 12
    printf '11\n3\n99999999999\nq5\n' | ppl-body drive 'exec:sh body.sh' >/dev/null 2>&1
    expect_equal "$(xargs <heard)" "hello reset act 11 act 3 stop"
}

test_drive_restores_the_terminal() {
    need_program python3
    python3 "$ROOT/tests/link/drive_on_a_terminal.py"
}

test_serve_answers_on_standard_output() {
    printf '1 hello\n2 reset\n3 act 2\n4 stop\n5 act 9\n' | ppl-body serve dense:16x4 >said
    grep -q '^1 ok ppl-body 1 states=16 actions=4' said
    grep -q '^3 ok state=[0-9]*$' said
    expect_equal "$(tail -n 2 said | xargs)" "4 ok 5 error no such action"
}

test_serve_stops_the_body_after_each_client_and_on_sigterm() {
    write_body 4
    start_server 'exec:sh body.sh' --listen 0
    [[ $spec == tcp:127.0.0.1:* ]] || fail "listening on $spec"
    for visit in 1 2; do
        exec 3<>"/dev/tcp/127.0.0.1/${spec##*:}"
        printf '1 reset\n2 act %d\n' $visit >&3
        read -r _ <&3 && read -r reply <&3
        expect_equal "$reply" "2 ok state=$visit"
        ((visit == 2)) || exec 3>&-
    done
    kill -TERM $server
    wait $server || expect_equal $? 130
    expect_equal "$(xargs <heard)" "hello reset act 1 stop reset act 2 stop"
}

test_each_client_of_a_simulation_gets_a_fresh_copy() {
    start_server corridors --listen 0
    exec 3<>"/dev/tcp/127.0.0.1/${spec##*:}"
    local trials="ppl-learn --trials 20 --runs 3 --threads 2 --json --body"
    expect_equal "$($trials "$spec" | jq -c .steps_per_trial)" \
        "$($trials corridors | jq -c .steps_per_trial)"
}

test_serve_once_ends_with_its_client() {
    start_server maze --listen 0 --once
    ppl-body check "$spec" | grep passed >/dev/null
    wait $server
}

test_a_served_arena_stands_in_for_a_romads_robot() {
    start_server arena:rectangle --pty
    expect_equal "$(echo wwwdwws | ppl-body drive "romads:${spec#serial:}")" \
        "$(echo wwwdwws | ppl-body drive arena:rectangle)"
    ppl-body check "$spec" | grep 'may be physical' >/dev/null
}

test_serve_answers_on_a_serial_device_until_it_is_unplugged() {
    need_program python3
    python3 "$ROOT/tests/link/serve_on_a_device.py"
}

test_check_shows_the_ports_and_battery_of_an_ev3() {
    mkfifo announced
    ppl-body emulate ev3 >announced &
    trap "kill $!" EXIT
    read -r spec <announced
    ppl-body check "$spec" --unattended >said
    grep -q '^Port .*(left wheel)$' said
    grep -q '^Battery  *[0-9.]* V$' said
    grep -q '^Conformance  *passed, over 12 ' said
}

run_tests
