# What a reader takes from a page: its opening result, and figures that cannot be misread.
source "$(dirname "$0")/../support/script.sh"

need_tools() { need_program gnuplot && need_program dot; }
quietly() { "$@" >/dev/null 2>said || fail "$*: $(cat said)"; }

# words PAGE: its text, without the pictures.
words() { sed "s/src='[^']*'//; s/<t[dh][^>]*>/|/g; s/<[^>]*>//g" "$1"; }
expect_words() { [[ $(words "$1") == *"$2"* ]] || fail "no '$2' in: $(words "$1" | grep '^In\||')"; }

# texts SVG: every label in a picture, one a line.
texts() { sed -n 's/<[^>]*>//g; s/^[[:space:]]*//; /./p' <(grep '<text' "$1"); }

last_of() { grep "^\"$2\"," "$1" | tail -n 1 | cut -d, -f"$3"; }

test_a_page_opens_with_the_results_of_its_study() {
    need_tools
    ppl-pig --strategy random,plan --runs 3 --steps 1234 --log m.csv --report m.html --json >m.json
    local random plan
    read -r random plan <<<"$(jq '.comparison[].missing_bits' m.json | xargs printf '%.3g ')"
    expect_words m.html "In 1,234 steps, plan was left with $plan"
    expect_words m.html ", against $random for random."
    # The logs alone give the same surprise, and say when they were last scored.
    quietly ppl-report m.plan.csv --output logged.html
    expect_words logged.html "at step 1,000|$(printf %.3g "$(jq '.comparison[1].loss_bits' m.json)")"

    ppl-learn --agent dirichlet-q --runs 2 --log s.csv --report s.html --json >s.json
    quietly ppl-report dirichlet-q=s.csv --output logged.html
    for page in s.html logged.html; do
        expect_words $page "In 45 trials, dirichlet-q wasted $(printf %.0f "$(jq .excess_steps s.json)") steps."
    done
}

test_missing_information_is_drawn_to_the_last_step() {
    need_tools
    ppl-pig --runs 2 --log usual.csv --json >usual.json
    ppl-pig --runs 2 --steps 777 --log odd.csv --save odd.ppl --json >odd.json
    quietly ppl-report usual.csv odd.csv odd.run?.ppl --figures f
    expect_equal "$(last_of f/missing.csv usual 2) $(last_of f/missing.csv odd 2)" "3200 777"
    for name in usual odd; do
        expect_between "$(last_of f/missing.csv $name 3) / $(jq .missing_bits $name.json)" 0.999999 1.000001
    done
    expect_between "$(grep '^"odd",0,' f/missing.csv | cut -d, -f3) / $(jq .missing_at_start odd.json)" 0.999999 1.000001
}

test_rounding_does_not_stretch_an_axis() {
    need_tools
    printf 'run,step,state,action,next,missing_bits\n0,1,0,0,1,20\n0,2,1,0,0,1e-30\n0,3,0,0,1,0\n0,4,1,0,0,0.3\n' >m.csv
    quietly ppl-report m.csv --figures f --output m.html
    expect_equal "$(texts f/missing.svg | head -n 8 | xargs)" "0.2 0.5 1 2 5 10 20 50"
    expect_words m.html "Values below 0.2 run off the axis"

    # A model of labels that has met none lacks nothing, so it is not compared.
    awk 'BEGIN { print "run,step,state,action,next"
        for (i = 1; i <= 150; i++) print "0," i ",s" (i - 1) % 7 ",0,s" i % 7 }' >labels.csv
    quietly ppl-report labels.csv --figures g
    expect_equal "$(cut -d, -f2 g/change.csv | xargs)" "step 100 150"
}

test_numbers_at_the_ends_of_the_range_are_passed_over() {
    need_tools
    cat >m.csv <<'END'
run,step,state,action,next,probability,traced,episode,reward,ended,missing_bits
0,1,0,0,1,0,1e308,1,1e308,0,0
0,2,1,0,0,1,-1e308,1,-1e308,1,1e-320
0,3,0,0,1,1e-320,5,2,2,1,7
0,9000000000000000000,1,0,0,1,1e-320,3,inf,1,1e308
END
    quietly timeout 30 ppl-report m.csv --figures f --output m.html
    expect_equal "$(last_of f/missing.csv m 2,3) $(last_of f/reward.csv m 3)" "3,7 2"
    sed 2,4d m.csv >late.csv
    head -n 1 m.csv >empty.csv
    quietly timeout 30 ppl-report late.csv empty.csv
}

test_episodes_lead_with_their_return() {
    need_tools
    cat >m.csv <<'END'
run,step,state,action,next,probability,stage,episode,reward,ended
0,1,0,0,1,1,1,1,50,1
0,2,0,0,0,1,2,2,-1,0
0,3,0,0,0,1,2,2,-1,0
0,4,0,0,1,1,2,2,10,1
0,5,0,0,1,1,2,3,4,1
0,6,0,0,0,1,2,4,-1,0
END
    quietly ppl-report m.csv --output m.html
    grep -q 'earned a return of 6.00 an episode' m.html || fail "$(grep 'class="result' m.html)"
    grep -q '<th>Return an episode\*<th>Reward a step' m.html
}

test_a_map_that_is_missing_is_named() {
    need_tools
    printf '%s\n' '#####' '#S..#' '#####' >hall.txt
    ppl-pig --body hall.txt --steps 50 --log m.csv --save m.ppl >/dev/null
    rm hall.txt
    quietly ppl-report m.csv m.ppl --output m.html
    grep -q 'hall.txt, is missing' m.html
}

test_figures_side_by_side_have_one_scale() {
    need_tools
    quietly ppl-pig --strategy plan,random --log m.csv --save m.ppl
    quietly ppl-learn --agent context,dirichlet-q --log s.csv --save s.ppl
    quietly ppl-report m.* s.* --figures f
    for pair in {unknown,gain-by-action}.m.plan:random visits.s.context:dirichlet-q; do
        diff <(texts "f/${pair%:*}.svg" | grep '^[0-9]') <(texts "f/${pair%.*}.${pair#*:}.svg" | grep '^[0-9]')
    done
}

test_strategies_are_scored_on_one_walk() {
    need_tools
    quietly ppl-pig --strategy plan,random --runs 10 --log m.csv
    quietly ppl-report plan=m.plan.csv random=m.random.csv --figures f --output m.html
    expect_between "$(awk -F, '$2 == 1 { print $3 }' f/accuracy.csv | paste -sd-)" 0.02 1
    expect_words m.html "scored on one walk"

    # Another seed is another maze, and a walk through it would teach nothing of this one.
    quietly ppl-pig --seed 2 --runs 10 --log other.csv
    quietly ppl-report plan=m.plan.csv other.csv --figures apart --output apart.html
    quietly ppl-report plan=m.plan.csv --figures alone
    diff <(grep plan apart/accuracy.csv) <(grep plan alone/accuracy.csv)
    expect_words apart.html "its own path, so not to be compared"
}

# Each pair has one seed, and the same columns, names and number of steps.
test_logs_of_different_worlds_are_not_compared() {
    need_tools
    for slip in 0 0.3; do
        quietly ppl-pig --body "$ROOT/examples/worlds/rooms.txt" --slip $slip --steps 60 --log map$slip.csv
    done
    for way in 1 2; do
        { echo place && seq 60 | awk -v way=$way '{ print $1 * way % 5 }'; } >walk$way.csv
        quietly ppl-pig --replay walk$way.csv --state place --log mouse$way.csv --save mouse$way.ppl
    done
    for pair in map mouse; do
        quietly ppl-report $pair*.csv --output $pair.html
        expect_words $pair.html "its own path, so not to be compared"
        expect_equal "$(grep -c 'class="result"' $pair.html)" 2
    done
    expect_failure 2 "not of one study" ppl-report a=mouse1.csv a=mouse2.ppl

    quietly ppl-pig --replay walk1.csv --state place --prior crp --log again.csv
    quietly ppl-report mouse1.csv again.csv --output same.html
    expect_words same.html "scored on one walk"
}

test_a_grids_graph_is_drawn_on_the_map_with_every_state() {
    need_tools
    quietly ppl-pig --log m.csv --save m.ppl
    quietly ppl-report m.csv m.ppl --figures f
    for action in 0 1 2 3; do
        expect_equal "$(tail -n +2 f/graph.m.$action.csv | cut -d'"' -f2 | sort -u | wc -l)" 36
    done
    expect_equal "$(texts f/graph.m.1.svg | xargs)" "0 1 2 3 4 5 0 1 2 3 4 5 east"

    quietly ppl-pig --body maze:40x40 --steps 200000 --save large.ppl
    quietly ppl-report large.ppl --figures f
    expect_equal "$(tail -n +2 f/graph.large.0.csv | cut -d'"' -f2 | sort -u | wc -l)" 256
}

test_one_favoured_action_hides_no_state() {
    need_tools
    quietly ppl-pig --body chain:8 --then predictable --steps 5000 --save m.ppl
    quietly ppl-report m.ppl --figures f
    expect_equal "$(cat f/graph.m.?.csv | grep -c '^"')" 16
}

test_a_page_says_each_thing_once_and_only_what_applies() {
    need_tools
    printf 'place\n%s' "$(for i in {1..200}; do echo "room$((i * i % 7))"; done)" >mouse.csv
    quietly ppl-pig --replay mouse.csv --state place --log m.csv --report m.html
    expect_equal "$(grep -ci 'romads\|robot\|sensor' m.html || true)" 0
    quietly ppl-pig --steps 300 --report maze.html
    while read -r heading; do
        expect_equal "$(sed 's/alt="[^"]*"//' maze.html | grep -ciF "$heading")" 1
    done < <(sed -n 's/.*<h2>\(.*\)<\/h2>.*/\1/p' maze.html)
    quietly ppl-pig --body arena:circle --memory 0 --steps 100 --report robot.html
    expect_words robot.html "black on tape"
}

test_a_goal_has_its_outcome_and_its_route() {
    need_tools
    quietly ppl-pig --goal 5,5 --steps 100000 --runs 3 --log m.csv --save m.ppl --report m.html
    expect_words m.html "reached its goal in 3 of 3 runs"
    expect_words m.html "goal 5,5"
    quietly ppl-report m.csv m.run0.ppl --figures f
    expect_equal "$(last_of f/path.m.csv path 2,3)" 5,5
    expect_equal "$(last_of f/path.m.csv path 6)" "$(awk -F, '$1 == 0 && $9 == 2' m.csv | wc -l)"
    grep -q 'exploring ends' f/missing.svg

    quietly ppl-pig --body "$ROOT/examples/worlds/rooms.txt" --goal 3,3 --log r.csv
    quietly ppl-report r.csv --figures f
    expect_equal "$(grep -m 1 '^"path"' f/path.r.csv | cut -d, -f2,3)" \
        "$(awk -F, '$9 == 1 { place = $13 "," $14 } END { print place }' r.csv)"
}

test_a_curve_ends_where_half_of_its_runs_have() {
    need_tools
    awk 'BEGIN { print "run,step,state,action,next,probability"
        for (run = 0; run < 3; run++) for (i = 1; i <= (run ? 30 : 500); i++) print run "," i ",0,0,0,0.5" }' >m.csv
    quietly ppl-report m.csv --figures f
    expect_equal "$(last_of f/loss.csv m 2,6)" 25.5,3
}

test_a_room_is_told_by_its_hidden_states() {
    need_tools
    quietly ppl-pig --body room:4x3 --steps 600 --log r.csv --save r.ppl
    quietly ppl-report r.csv r.ppl --figures f --output r.html
    expect_words r.html "told apart 12 hidden states"
    expect_equal "$(grep -m 1 -o '<section id="[a-z]*' r.html)" '<section id="map'
    expect_between "$(last_of f/accuracy.csv r 3)" 0.99 1
    [[ ! -e f/unknown.r.svg ]]

    # The key's trail is a stretch of the log: its states show what was seen there.
    local trail
    trail=$(texts f/map.r.svg | sed -n '/The same steps/,/look alike/p' | grep -x '[0-9]*' |
        while read -r state; do grep "^$state," f/map.r.csv | cut -d'"' -f2; done | xargs)
    expect_equal "$(wc -w <<<"$trail")" 7
    [[ $(cut -d, -f5 r.csv | xargs) == *"$trail"* ]] || fail "$trail was never seen"
}

test_a_ring_is_not_taken_for_the_headings_of_one_cell() {
    need_tools
    quietly ppl-pig --body "$ROOT/examples/worlds/ring.pomdp" --steps 600 --save r.ppl
    quietly ppl-report r.ppl --figures f
    expect_between "$(wc -l <f/map.r.csv)" 5 8
    expect_equal "$(grep -c ',\(90\|180\|270\)$' f/map.r.csv || true)" 0
}

test_an_agent_is_not_credited_with_what_its_log_teaches_again() {
    need_tools
    quietly ppl-pig --body room:4x3 --memory 0 --steps 600 --log r.csv
    quietly ppl-report r.csv --output r.html
    expect_words r.html "Learned again from the log"
    expect_words r.html "In 600 steps, r ended with"
}

test_trials_that_were_given_up_are_counted() {
    need_tools
    ppl-learn --agent dirichlet-q --max-steps 10 --trials 6 --log s.csv --save s.ppl --json >s.json
    for file in s.csv s.ppl; do
        quietly ppl-report $file --output s.html
        expect_words s.html "|Trials|Given up|Steps|"
        expect_words s.html "|6|$(jq -r '"\(.trials_given_up)|\(.steps)"' s.json)|"
    done

    # The body cut off the first trial, so the second is no further attempt at it.
    printf '%s\n' run,step,state,action,next,trial,ended,study 0,1,0,0,1,1,2,robot-1-a 0,2,0,0,1,2,1,robot-1-a >cut.csv
    quietly ppl-report cut.csv --output cut.html
    expect_words cut.html "|cut|2|1|2|"
}

test_names_in_a_maps_key_and_in_the_result_stay_text() {
    need_tools
    quietly ppl-pig --body room:4x3 --steps 600 --log r.csv
    awk -F, 'BEGIN { print "look,move"; split("<b>&|\\N\"|ééééééé|`touch ran`", name, "|") }
        NR > 1 { a = name[$3 + 1]; b = name[$4 + 1]; gsub(/"/, "\"\"", a); gsub(/"/, "\"\"", b)
            print "\"" a "\",\"" b "\"" }' r.csv >odd.csv
    quietly ppl-pig --replay odd.csv --state look --action move --memory auto --choices 0 --log o.csv --save o.ppl
    quietly ppl-report '<i>=o.csv' '<i>=o.ppl' r.csv --figures f --output o.html
    grep -qF 'reads &lt;b&gt;&amp;' f/map._i_.svg
    grep -qF 'ééééé…' f/map._i_.svg
    [[ ! -e ran && $(<o.html) != *'<i>'* ]]
}

run_tests
