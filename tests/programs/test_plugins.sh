# --plugin: a user's types in every program, in checkpoints and in reports.
source "$(dirname "$0")/programs.sh"

compile() { env ${LINK_PROGRAM:-cc} -shared -fPIC -I"$ROOT/include" "$@"; }
prior=(--plugin "$BUILD/examples/plugins/prior.so")

test_a_body_and_an_agent_run_save_and_resume() {
    compile "$ROOT/tests/programs/plugin.c" -o mine.so
    mine=(--plugin mine.so --body dial --agent stubborn --favourite 1)
    quietly ppl-pig "${mine[@]}" --steps 7 --log whole.csv
    expect_equal "$(cut -d, -f5 whole.csv | xargs)" "next 2 4 1 3 0 2 4"
    quietly ppl-pig "${mine[@]}" --steps 3 --log m.csv --save m.ppl
    rm loaded
    expect_failure 2 '"stubborn", which is unknown' ppl-pig --resume m.ppl
    expect_failure 2 "plug-in" ppl-report m.ppl
    [[ ! -e loaded ]]
    quietly ppl-pig --plugin=mine.so --resume m.ppl --steps 4 --log m.csv
    cmp m.csv whole.csv

    [[ $(ppl-body check dial --plugin mine.so) == *passed* && $(ppl-body list --plugin mine.so) == *dial* ]]
    [[ $(ppl-learn --plugin mine.so --help stubborn) == *--favourite* ]]
    [[ $(ppl-pig --plugin mine.so --help) == *dial* && $(ppl-pig --help dial --plugin mine.so) == *"Body dial"* ]]
    expect_equal "$(ppl-learn --plugin mine.so --agent stubborn,context --max-steps 9 --trials 1 --json |
        jq '.comparison[0].trials_given_up')" 1
    expect_failure 2 "option of --agent stubborn" ppl-pig --plugin mine.so --favourite 1
    expect_failure 2 "lends none" ppl-pig "${mine[@]}" --export m.mdp
}

test_a_prior_is_compared_resumed_and_drawn() {
    need_program gnuplot && need_program dot
    study=("${prior[@]}" --prior sticky:2,learned --runs 3)
    quietly ppl-pig "${study[@]}" --steps 100 --save m.ppl --log m.csv
    expect_equal "$(untimed ppl-pig "${study[@]}" --resume m.ppl --until 300 --report r.html)" \
        "$(untimed ppl-pig "${study[@]}" --steps 300)"
    grep -q sticky:2 r.html
    quietly ppl-report "${prior[@]}" m.sticky-2.csv m.sticky-2.run0.ppl
    [[ $(ppl-pig "${prior[@]}" --help priors) == *"sticky[:KAPPA]"* ]]
    expect_failure 2 sticky ppl-pig --resume m.sticky-2.run0.ppl
}

test_a_c_programs_agent_is_drawn_beside_the_explorer() {
    need_program gnuplot && need_program dot
    "$BUILD/examples/study" r.html >said
    expect_equal "$(awk '/holder/ { print ($2 > 17 && $2 < 300) }' said)" 1
    grep -q holder r.html
}

test_what_is_no_plugin_is_refused() {
    echo 'int other;' >other.c && compile other.c -o other.so
    expect_failure 2 "absent.so" ppl-pig --plugin absent.so
    expect_failure 2 "does not define ppl_plugin" ppl-pig --plugin other.so
    expect_failure 2 'second type called "sticky"' ppl-pig "${prior[@]}" "${prior[@]}"
    cp "${prior[1]}" own.so
    expect_refusal "same file" ppl-pig --plugin own.so --export own.so
}

run_tests
