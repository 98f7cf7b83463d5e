# ppl-pig and ppl-learn with a body at the far end of the line protocol.
source "$(dirname "$0")/../support/script.sh"

# write_body COMMAND: a body that runs COMMAND when it is asked for its 21st action.
write_body() {
    cat >body.sh <<END
while read -r number verb action; do
    echo "\$verb" >>heard
    case \$number:\$verb in
    1:*) echo "1 ok ppl-body 1 states=4 actions=4" ;;
    23:act) $1 ;;
    *) echo "\$number ok state=\${action:-0}" ;;
    esac
done
END
}

# expect_kept STATUS WORDS [OPTION]...: the run ends so, and its 20 steps were saved.
expect_kept() {
    expect_failure "$1" "$2" ppl-pig --body 'exec:sh body.sh' --steps 100 --save kept.ppl "${@:3}"
    expect_equal "$(tail -n 1 heard)" "${LAST_HEARD:-stop}"
    expect_equal "$(ppl-pig --body 'exec:sh body.sh' --resume kept.ppl --steps 5 --json | jq .steps)" 25
}

test_a_body_that_dies() {
    write_body 'exit 7'
    LAST_HEARD=act expect_kept 1 "exited with status 7"
}

test_a_body_that_hangs() {
    # It outlasts SIGTERM, so that it notes the stop even if it is slow to answer.
    write_body 'trap "" TERM'
    expect_kept 1 "no reply to 'act" --timeout 3
}

test_a_hung_body_is_not_waited_for_again() {
    # Given a second to notice the end of its input, it would have woken by itself.
    write_body 'trap "echo terminated >>heard; exit" TERM
        cat >/dev/null; sleep 0.9 & wait; echo woke >>heard'
    expect_failure 1 "no reply to 'act" ppl-pig --body 'exec:sh body.sh' --steps 100 --timeout 3
    expect_equal "$(tail -n 2 heard | xargs)" "act terminated"
}

test_a_body_that_talks_nonsense() {
    write_body 'echo Segmentation fault'
    expect_kept 1 "Segmentation fault"
}

test_a_body_that_restarts_loses_one_step() {
    write_body 'echo "$number error restarted"'
    for body in 'exec:sh body.sh' "exec:ppl-body serve 'exec:sh body.sh'"; do
        rm -f heard
        expect_equal "$(ppl-pig --body "$body" --steps 30 --json | jq .steps)" 30
        expect_equal "$(uniq -c heard | xargs)" "1 hello 1 reset 21 act 1 stop 1 reset 10 act 1 stop"
    done
    expect_equal "$(printf '%022d' 0 | ppl-body drive 'exec:sh body.sh' | grep -c '^reset:')" 2
}

test_a_body_that_only_restarts_ends_the_run() {
    write_body 'echo "$number error restarted"'
    sed -i 's/23:act/2[3-9]:act | [3-9]?:act/' body.sh
    expect_kept 1 "restarted 5 times in a row"
}

test_an_interrupt_lets_the_body_hear_stop() {
    # The signal goes to the whole process group, as Ctrl-C's does, early in a long move.
    write_body 'kill -s INT -- "-$(cat leader)"; sleep 2.5'
    expect_failure 130 "nterrupted" setsid -w sh -c \
        'echo $$ >leader; exec ppl-pig --body "exec:sh body.sh" --steps 100'
    expect_equal "$(tail -n 2 heard | xargs)" "act stop"
}

test_ppl_pig_learns_the_same_through_the_protocol() {
    ppl-pig --body maze --seed 3 --steps 500 --export near.mdp >/dev/null
    ppl-pig --body 'exec:ppl-body serve maze --seed 3' --seed 3 --steps 500 --export far.mdp >/dev/null
    diff <(grep '^T:' near.mdp) <(grep '^T:' far.mdp)
}

test_ppl_learn_learns_the_same_through_the_protocol() {
    expect_equal \
        "$(ppl-learn --body 'exec:ppl-body serve corridors --seed 3' --seed 3 --json | jq -c .steps_per_trial)" \
        "$(ppl-learn --body corridors --seed 3 --json | jq -c .steps_per_trial)"
}

run_tests
