# --save and --resume: exact continuation, and nothing lost however a run ends.
source "$(dirname "$0")/programs.sh"

test_two_parts_give_what_the_whole_gives() {
    for options in "" "--body arena:trap --seed 9" "--strategy vi --prior eb-crp --runs 3"; do
        rm -f ./*.csv ./*.ppl
        whole=$(untimed ppl-pig $options --steps 1500 --save whole.ppl --log whole.csv)
        ppl-pig $options --steps 1037 --save part.ppl --log part.csv >/dev/null
        expect_equal "$(untimed ppl-pig $options --steps 463 --resume part.ppl --save part.ppl --log part.csv)" "$whole"
        expect_equal "$(cat part*.ppl | cksum)" "$(cat whole*.ppl | cksum)"
        expect_equal "$(sort part.csv | cksum)" "$(sort whole.csv | cksum)"
    done
}

test_trials_go_on_with_their_lamps() {
    printf '.....\n.#.#.\nS....\n' >rooms.txt
    for agent in context dirichlet-q; do
        world="--agent $agent --body rooms.txt --lamp 4,0 --lamp 0,0 --noise 0.1"
        ppl-learn $world --trials 20 --save part.ppl >/dev/null
        expect_equal "$(untimed ppl-learn --resume part.ppl --trials 25)" "$(untimed ppl-learn $world)"
    done
}

test_a_signal_saves_a_run_that_then_resumes_exactly() {
    set -m
    for signal in INT TERM; do
        rm -f run.ppl
        ppl-pig --steps 1000000000000 --save run.ppl --save-every 0 2>said &
        wait_for run.ppl
        kill -$signal $!
        status=0 && wait $! || status=$?
        expect_equal $status 130
        grep -q "saved $(steps_in run.ppl) steps" said
    done
    ppl-pig --steps "$(steps_in run.ppl)" --save whole.ppl >/dev/null
    cmp run.ppl whole.ppl
}

test_the_last_checkpoint_opens_after_kill_or_a_full_disk() {
    ppl-pig --body maze:30x30 --steps 1000000000000 --save run.ppl --save-every 0 &
    wait_for run.ppl
    kill -KILL $!
    wait $! 2>/dev/null || true
    before=$(steps_in run.ppl)
    ((before > 0))
    expect_failure 1 "cannot write run.ppl" bash -c 'ulimit -f 1; ppl-pig --resume run.ppl --save run.ppl'
    expect_equal "$(steps_in run.ppl)" "$before"
}

test_steps_logged_past_the_checkpoint_are_not_logged_twice() {
    ppl-pig --steps 700 --log whole.csv >/dev/null
    ppl-pig --steps 300 --save run.ppl >/dev/null
    { head -n 451 whole.csv && printf 0,451,1; } >run.csv
    ppl-pig --resume run.ppl --steps 400 --log run.csv >/dev/null
    cmp run.csv whole.csv
}

test_a_robots_model_is_exported_when_it_fails_and_without_it() {
    expect_failure 2 "no/such" ppl-pig --body "$(robot 7)" --log no/such
    expect_equal "$(ls)" robot.sh
    expect_failure 1 "saved 7 steps" ppl-pig --body "$(robot 7)" --save r.ppl --export failed.mdp
    ppl-pig --resume r.ppl --steps 0 --export later.mdp >/dev/null
    cmp failed.mdp later.mdp
}

test_a_robots_run_is_kept_unasked_and_never_overwritten() {
    expect_failure 1 "keeping a checkpoint in ppl-pig-" ppl-pig --body "$(robot 7)"
    expect_failure 1 "saved 9 steps" ppl-pig --body "$(robot 9)"
    expect_equal "$(cat ppl-pig-*/run.csv | wc -l)" 18
    expect_equal "$(for file in ppl-pig-*/run.ppl; do steps_in "$file"; done | sort | xargs)" "7 9"

    ppl-pig --body "$(robot 99)" --steps 5 --save r.ppl --log r.csv >/dev/null
    expect_failure 0 "earlier r.ppl is now r.old1.ppl" ppl-pig --body "$(robot 99)" --steps 6 --save r.ppl --log r.csv
    ppl-pig --body "$(robot 99)" --steps 4 --resume r.ppl --save r.ppl --log r.csv >/dev/null
    expect_equal "$(wc -l <r.old1.csv) $(wc -l <r.csv)" "6 11"
}

test_a_robot_resumes_only_with_its_config_and_from_its_own_trial() {
    ppl-body emulate ev3 >emulator.txt 2>&1 &
    trap "kill $!" EXIT
    wait_for emulator.txt
    ev3=(--body "$(grep -om1 'ev3:tcp:[0-9.:]*' emulator.txt)" --trials 1)
    echo 'speed-percent = 40' >robot.conf
    ppl-learn "${ev3[@]}" --config robot.conf --first-trial 5 --unattended --save r.ppl >/dev/null
    expect_failure 2 "had --config robot.conf" ppl-learn "${ev3[@]}" --resume r.ppl
    expect_failure 1 "Trial 6" ppl-learn "${ev3[@]}" --resume r.ppl --config robot.conf </dev/null
}

test_opening_a_checkpoint_runs_no_command() {
    robot 0 >/dev/null
    ppl-pig --body "exec:touch ran; sh robot.sh 99" --steps 5 --save r.ppl --log r.csv >/dev/null
    rm ran
    expect_failure 2 "name the body with --body" ppl-pig --resume r.ppl
    expect_failure 2 "name the body with --body" ppl-pig --resume r.ppl --timeout 1
    [[ ! -e ran ]]
}

test_what_cannot_be_resumed_gets_status_2_and_the_cause() {
    ppl-pig --steps 50 --save m.ppl >/dev/null
    ppl-learn --trials 1 --save l.ppl >/dev/null
    head -c 100 m.ppl >cut.ppl
    echo notes >notes.csv
    expect_failure 2 "cut short" ppl-pig --resume cut.ppl
    expect_failure 2 "absent.ppl" ppl-pig --resume absent.ppl
    expect_failure 2 "36 states" ppl-pig --resume m.ppl --body maze:5x5
    expect_failure 2 "--prior cannot change" ppl-pig --resume m.ppl --prior eb-crp
    expect_failure 2 "--seed cannot change" ppl-pig --resume m.ppl --seed 2
    expect_failure 2 "not such a log" ppl-pig --resume m.ppl --log notes.csv
    expect_failure 2 "use ppl-learn" ppl-pig --resume l.ppl
    expect_failure 2 "use ppl-pig" ppl-learn --resume m.ppl
    expect_failure 2 "--gain" ppl-learn --resume l.ppl --gain 3
    expect_failure 0 "not the world that was saved" ppl-pig --resume m.ppl --body maze:4x9
}

run_tests
