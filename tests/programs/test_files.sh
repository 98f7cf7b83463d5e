# No output destroys an input, another output, a robot's recording or another shard.
source "$(dirname "$0")/programs.sh"

world() { printf 'discount: 0.9\nvalues: reward\nstates: 2\nactions: 1\nT: 0\n0 1\n1 0\n' >"$1"; }
recording() { printf 'state,action\n0,1\n1,0\n0,0\n1,1\n' >"$1"; }
replay=(--state state --action action)

test_an_input_is_known_under_any_name() {
    world w.mdp && ln -s w.mdp soft && ln w.mdp hard && mkdir sub && ln -s .. sub/up
    for name in ./w.mdp soft hard sub/up/w.mdp; do
        for option in log save export; do
            expect_refusal "same file" ppl-pig --body w.mdp --$option $name
        done
    done
    quietly ppl-pig --body w.mdp --save w.ppl
    expect_refusal "same file" ppl-pig --resume w.ppl --steps 0 --export w.mdp
    expect_refusal "same file" ppl-pig --resume w.ppl --body dense:2x1 --export w.mdp
    expect_refusal "same file" ppl-pig --resume w.ppl --export w.ppl
    expect_refusal "same file" ppl-pig --body 'exec:ppl-body serve w.mdp' --export w.mdp
    expect_refusal "same file" ppl-pig --body 'exec:(ppl-body serve w.mdp)|cat' --export w.mdp
    recording in.csv
    expect_refusal "same file" sh -c 'ppl-pig --replay - --state state --log in.csv <in.csv'
}

test_outputs_are_told_apart_before_they_exist() {
    ln -s later.csv link
    expect_refusal "same file" ppl-pig --log later.csv --save link
    expect_refusal "same file" ppl-pig --runs 2 --save a.csv --log a.run1.csv
    expect_failure 2 "same file" sh -c 'ppl-pig --log out.csv >out.csv'
    expect_equal "$(ppl-pig --log said.csv 2>said.csv || echo $?)" 2
    quietly ppl-pig --log /dev/null --export /dev/null
    expect_equal "$(ppl-pig --steps 5 --log /dev/stdout --json | wc -l)" 7
}

test_final_names_are_checked_with_their_infixes() {
    recording x.learned.csv
    expect_refusal "x.learned.csv" ppl-pig --replay x.learned.csv "${replay[@]}" --prior learned,crp --log x.csv
    world w.run1.mdp
    expect_refusal "w.run1.mdp" ppl-pig --body w.run1.mdp --runs 2 --export w.mdp
}

test_a_stream_takes_no_infix() {
    mkfifo pipe
    expect_refusal "cannot name the stream" ppl-pig --runs 2 --export pipe
    expect_refusal "cannot name the stream" ppl-pig --strategy plan,vi --log pipe
    quietly ppl-pig --steps 9 --runs 2 --strategy plan,vi --save /dev/null --log /dev/null
    [[ ! -e /dev/null.plan && ! -e /dev/null.plan.run0 ]] || fail "files were made in /dev"
}

test_a_run_that_ends_while_another_starts_keeps_its_work() {
    quietly ppl-pig --body "$(robot 99)" --steps 5 --save r.ppl --log r.csv 2>&1
    echo "ppl-pig --body '$(robot 99)' --steps 20 --resume r.ppl --save r.ppl >/dev/null 2>&1" >earlier
    expect_failure 2 "while this one started" \
        ppl-pig --body "exec:sh earlier; sh robot.sh 99" --steps 1 --resume r.ppl --save r.ppl
    expect_equal "$(steps_in r.ppl)" 25
}

test_a_learner_without_its_body_is_saved_as_it_was() {
    recording in.csv
    quietly ppl-pig --replay in.csv "${replay[@]}" --save data.ppl
    quietly ppl-pig --body "$(robot 99)" --steps 5 --save robot.ppl 2>&1
    for name in data robot; do
        cp $name.ppl copy
        quietly ppl-pig --resume $name.ppl --steps 0 --save $name.ppl
        cmp $name.ppl copy
    done
}

test_nothing_is_opened_until_every_variant_is_checked() {
    quietly ppl-pig --steps 9 --strategy plan,random --log old.csv && cp old.plan.csv old.csv
    expect_refusal "chosen state" ppl-pig --log old.csv --strategy unembodied --body arena:circle
    expect_refusal "gready" ppl-pig --log old.csv --strategy plan,gready
    expect_refusal "no/such" ppl-pig --log old.csv --export no/such
}

test_a_live_runs_files_are_locked() {
    set -m
    ppl-pig --steps 1000000000000 --then stop --gain-threshold 0 --runs 3 --threads 1 --save m.ppl \
        --save-every 0 --export m.mdp 2>/dev/null &
    local simulation=$!
    sed 's/act) /act) sleep 0.05; /' -i "$(robot 0 >/dev/null && echo robot.sh)"
    ppl-pig --body 'exec:sh robot.sh 9999' --save r.ppl --log r.csv 2>/dev/null &
    trap "kill $simulation $!" EXIT
    wait_for m.run0.ppl && wait_for r.csv && mkdir sub && ln r.csv sub/hard.csv
    expect_failure 2 "locked" ppl-pig --runs 3 --save m.ppl
    expect_failure 2 "locked" ppl-pig --first-run 2 --save m.run2.ppl
    expect_failure 2 "locked" ppl-pig --export m.run1.mdp
    expect_failure 2 "locked" ppl-pig --body 'exec:sh robot.sh 9' --log sub/hard.csv
    quietly ppl-pig --first-run 3 --runs 2 --steps 5 --save m.ppl
    kill -KILL $simulation && wait $simulation 2>/dev/null || true
    trap "kill $! && wait" EXIT
    quietly ppl-pig --runs 3 --steps 5 --save m.ppl
}

test_a_simulation_replaces_its_own_results_but_no_recording() {
    quietly ppl-pig --steps 9 --log s.csv --save s.ppl
    quietly ppl-pig --steps 5 --seed 2 --log s.csv --save s.ppl
    expect_equal "$(echo ./*) $(steps_in s.ppl)" "./s.csv ./s.ppl 5"
    expect_refusal "is a checkpoint" ppl-pig --log s.ppl
    expect_refusal "is a log" ppl-pig --export s.csv

    quietly ppl-pig --body "$(robot 99)" --steps 5 --save r.ppl --log r.csv 2>&1
    expect_refusal "robot's recording" ppl-pig --log r.csv
    expect_refusal "robot's recording" ppl-learn --save r.ppl
    expect_refusal "robot's recording" ppl-pig --resume r.ppl --body dense:3x2 --save r.ppl
    expect_refusal "robot's recording" ppl-report --merge r.csv s.csv
    quietly ppl-pig --resume r.ppl --steps 0 --save r.ppl
    expect_refusal "robot's recording" ppl-pig --save r.ppl
}

test_a_file_of_unknown_origin_is_moved_aside() {
    recording mine.csv && cp mine.csv copy
    expect_failure 0 "earlier mine.csv is now mine.old1.csv" ppl-pig --log mine.csv
    cmp mine.old1.csv copy
    world w.mdp
    expect_failure 0 "is now w.old1.mdp" ppl-pig --steps 9 --export w.mdp
    quietly ppl-pig --steps 9 --export w.mdp
    expect_equal "$(echo ./*.mdp)" "./w.mdp ./w.old1.mdp"
    cp "$ROOT/tests/checkpoint/samples/1/pig-plan.csv" old.csv
    expect_failure 0 "is now old.old1.csv" ppl-pig --log old.csv
}

test_a_shard_is_replaced_only_by_itself() {
    shard() { quietly ppl-pig --steps 9 --runs 1 --first-run "$@"; }
    shard 0 --save sh.ppl --log s0.csv --export sh.mdp
    shard 0 --save sh.ppl --log s0.csv --export sh.mdp
    for option in "save sh.ppl" "log s0.csv" "export sh.mdp"; do
        expect_refusal "another shard" shard 1 --$option
    done
    shard 1 --save one.ppl
    expect_refusal "another shard" ppl-pig --resume one.ppl --export sh.mdp
    shard 1 --log s1.csv && shard 2 --log s2.csv
    expect_refusal "another shard" ppl-pig --log s2.csv
    expect_refusal "another shard" ppl-report --merge s2.csv s0.csv s1.csv
    ppl-report --merge all.csv s?.csv && ppl-report --merge all.csv s?.csv
    expect_refusal "lack its run 2" ppl-report --merge all.csv s0.csv s1.csv
    expect_failure 0 "is now s2.old1.csv" shard 2 --seed 2 --log s2.csv
    expect_refusal "not of one study" ppl-report --merge new.csv s{0,1,2}.csv
    shard 2 --prior crp --log other.csv
    expect_refusal "not of one study" ppl-report --merge new.csv s0.csv s1.csv other.csv
}

test_a_robots_unasked_files_share_one_folder() {
    expect_failure 0 "keeping a checkpoint in ppl-pig-" ppl-pig --body "$(robot 99)" --steps 3 --runs 2 --strategy plan,random
    expect_equal "$(echo ppl-pig-*/ | wc -w) $(ls ppl-pig-*/ | wc -l) $(ls | wc -l)" "1 6 2"
}

test_a_commands_secrets_are_not_kept() {
    need_program gnuplot && need_program dot
    robot 0 >/dev/null
    ppl-pig --body 'exec:TOKEN=abc123 sh robot.sh 99 abc123' --steps 20 --save s.ppl --log s.csv \
        --report s.html --json >s.json 2>said
    expect_equal "$(grep -l abc123 s.* said || true)" ""
    expect_equal "$(jq -r .body s.json)" exec:sh
}

test_file_names_reach_the_terminal_as_text() {
    name=$'w\e[2J\xc2\x9b.mdp'
    world "$name"
    said=$(ppl-pig --body "$name"; ppl-pig --body "$name" --export "$name" 2>&1 || true)
    [[ $said == *'w?[2J??.mdp'*'w?[2J??.mdp'* && $said != *$'\e'* ]] || fail "$said"
}

test_a_shortage_of_memory_or_space_leaves_the_old_export() {
    quietly ppl-pig --body maze:30x30 --save m.ppl --export m.mdp && cp m.mdp good
    expect_failure 1 "cannot write m.mdp" bash -c 'ulimit -f 20; ppl-pig --resume m.ppl --steps 0 --export m.mdp'
    cmp m.mdp good
    expect_equal "$(echo ./*)" "./good ./m.mdp ./m.ppl"
}

test_an_export_keeps_a_worlds_names() {
    printf 'discount: 0.9\nvalues: reward\nstates: hall den\nactions: go\nT: go\n0 1\n1 0\n' >w.mdp
    quietly ppl-pig --body w.mdp --export m.mdp
    expect_equal "$(grep -e ^states -e ^actions m.mdp | sort | xargs)" "actions: go states: hall den"
}

test_no_option_is_ignored() {
    recording in.csv
    for option in "strategy vi" "then stop" "threads 2" "until 3" "seed 2" "slip 0.1"; do
        expect_refusal "no meaning with --replay" ppl-pig --replay in.csv "${replay[@]}" --$option
    done
    expect_refusal "given twice" ppl-pig --strategy plan --strategy vi
    expect_refusal "given twice" ppl-report in.csv --title a --title b
    expect_refusal "needs --save" ppl-pig --save-every 1
    expect_refusal "for robots" ppl-learn --unattended
    expect_refusal "only one lamp" ppl-learn --lamp 0,0 --flip 5
    quietly ppl-learn --lamp 0,0 --flip none --trials 1
    expect_refusal "give one" ppl-pig --steps 3 --until 5
}

test_a_comparison_names_what_differs() {
    names() { "$@" --json | jq -r '[.comparison[].variant] | join("; ")'; }
    expect_equal "$(names ppl-pig --steps 9 --strategy vi --prior crp:1,crp:2 --memory 0,2)" \
        "crp:1 memory:0; crp:2 memory:0; crp:1 memory:2; crp:2 memory:2"
    recording in.csv
    expect_equal "$(names ppl-pig --replay in.csv "${replay[@]}" --memory 1,2)" "memory:1; memory:2"
}

test_labels_that_never_repeat_are_not_taken_for_success() {
    cat >floats.sh <<'END'
while read -r number verb _; do
    case $verb in
    hello) echo "$number ok ppl-body 1 actions=2 traits=simulated" ;;
    reset | act) echo "$number ok state=0.$number" ;;
    *) echo "$number ok" ;;
    esac
done
END
    ppl-pig --body 'exec:sh floats.sh' --steps 200 --json >out.json 2>said
    grep -q "hardly any state repeats.*raw measurements" said || fail "$(cat said)"
    expect_equal "$(jq .loss_bits out.json)" null
}

run_tests
