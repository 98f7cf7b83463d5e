# ppl-report as its users meet it: each figure's data, the page in a browser, and bad input.
source "$(dirname "$0")/../support/script.sh"

need_tools() { need_program gnuplot && need_program dot; }

# cell FILE ROW COLUMN: of the first row that starts with ROW.
cell() { awk -F, -v row="$2" -v n="$3" 'index($0, row) == 1 { print $n; exit }' "$1"; }

expect_close() { expect_between "($1) / ($2)" 0.999999 1.000001; }

test_the_explorers_figures_agree_with_its_results() {
    need_tools
    ppl-pig --runs 3 --steps 400 --prior crp:0.25 --horizon 10 --log m.csv --save m.ppl --json >m.json
    ppl-report m.csv m.run0.ppl --figures f --most-states 8
    expect_close "$(cell f/missing.csv '"m",400,' 3)" "$(jq .missing_bits m.json)"
    expect_close "$(cell f/missing.csv '"m",400,' 5)" "$(jq '.missing_bits + .missing_bits_ci95' m.json)"
    expect_equal "$(cut -d, -f2 f/change.csv | xargs)" "step 50 100 150 200 250 300 350 400"
    expect_equal "$(grep -c '^"step"' f/gain-by-probability.m.csv)" 1200
    expect_equal "$(grep -c '^"north"' f/gain-by-action.m.csv)" "$(grep -c ,north, m.csv)"
    expect_equal "$(grep -c '^"cell"' f/unknown.m.csv)" 36
    grep -q '^"wall"' f/unknown.m.csv

    ppl-pig --steps 400 --horizon 10 --log one.csv --save other.ppl --json >one.json
    ppl-report one.csv other.ppl --figures g --most-states 1
    expect_close "$(cell g/accuracy.csv '"one",3,' 3)" "$(jq '.accuracy_by_length[2]' one.json)"
    expect_equal "$(ls g/unknown*svg)" g/unknown.one.svg
}

test_a_log_and_its_checkpoint_give_one_graph_under_both_cuts() {
    need_tools
    ppl-pig --body arena:rectangle --steps 600 --log r.csv --save r.ppl >/dev/null
    ppl-report r.csv r.ppl --figures both --output both.html
    ppl-report r.ppl --figures saved --output saved.html --state-cut 0 --edge-cut 0.3
    most=$(tail -n +2 r.csv | cut -d, -f3,4 | sort | uniq -c | sort -n | awk 'END { print $1 }')
    expect_equal "$(awk -F, -v most="$most" 'FNR > 1 && ($3 < 0.1 || $4 < most / 10)' both/graph*csv)" ""
    expect_equal "$(awk -F, 'FNR > 1 && $3 < 0.3' saved/graph*csv)" ""
    [[ $(awk -F, -v most="$most" 'FNR > 1 && $4 < most / 10' saved/graph*csv) ]]
    expect_equal "$(cell both/graph.r.1.csv "\"'0000\",\"'0000\"" 4)" "$(grep -c '^0,[0-9]*,0,1,' r.csv)"
    grep -q 'polygon fill="black"' saved/graph.r.0.svg
    expect_equal "$(grep -c '^"path"' both/path.r.csv)" 600
    grep -q 'path:</b> r needs the log' saved.html
}

test_the_seekers_figures_agree_with_its_results() {
    need_tools
    ppl-learn --agent dirichlet-q --runs 3 --flip 4,9 --trials 12 --log s.csv --save s.ppl --json >s.json
    ppl-report s.csv s.run0.ppl --figures f
    ppl-report s.run?.ppl --figures saved
    diff <(grep -v flip f/steps.csv) saved/steps.csv
    expect_close "$(cell f/steps.csv '"s",4,' 3)" "$(jq '.steps_per_trial[3]' s.json)"
    expect_equal "$(grep flip f/steps.csv | cut -d, -f2 | xargs)" "4 9"
    expect_equal "$(cut -d, -f1 f/beliefs.s.csv | uniq | tr -dc '0-9\n' | xargs)" "1 3 4 12"
    # A density over the triangle adds up to 1; a point stands for 1 / 120^2 of the simplex's plane.
    expect_between "$(awk -F, '/trial 1"/ { sum += $4 } END { print sum / 14400 }' f/beliefs.s.csv)" 0.98 1.02
    expect_close "$(cell f/chances.s.csv '"left",1,' 3)" "1 / 3"
    parts=$(for part in light future epistemic; do cell f/value.s.csv "\"$part\"" 3; done | paste -sd+)
    expect_close "$parts" "$(cell f/value.s.csv '"Q-value"' 3)"
    expect_equal "$(awk -F, '/^"cell"/ { sum += $6 } END { print sum - 12 }' f/visits.s.csv)" "$(grep -c ^0, s.csv)"
}

test_chosen_poses_trials_and_other_categories_in_every_format() {
    need_tools
    ppl-learn --categories 2 --log two.csv >/dev/null
    ppl-learn --agent dirichlet-q --categories 5 --log five.csv >/dev/null
    ppl-report two.csv --figures f --format png
    ppl-report five.csv --figures f --format pdf --state 0,3,east --action forward --trials 9,2
    expect_equal "$(head -c 4 f/beliefs.two.png | tail -c 3) $(head -c 4 f/beliefs.five.pdf)" "PNG %PDF"
    expect_equal "$(grep believed f/situation.two.csv | cut -d, -f3 | sort -nu | xargs)" "-1 0 1"
    expect_equal "$(tail -n +2 f/beliefs.five.csv | cut -d, -f1,2 | uniq | wc -l)" 10
    expect_equal "$(grep -c Q-value f/value.five.csv)" "$(grep -c ',0,3,90,1,3,90,forward' five.csv)"
}

test_labels_stay_text_and_the_page_loads_in_a_browser() {
    need_tools
    cat >seen.csv <<'END'
place,move
`touch ran`,@x_1^2
<script>alert(1)</script>,"a""b\N'"
=1+1,&#x<b>
END
    printf '\xff\\,@x_1^2\n=1+1,@x_1^2\n' >>seen.csv
    ppl-pig --replay seen.csv --state place --action move --log own.csv >/dev/null
    ppl-learn --log s.csv >/dev/null
    ppl-report '`touch ran`<i>"=own.csv' s.csv --title '<b>&' --edge-cut 0 --output p.html --figures f
    [[ ! -e ran ]]
    grep -qF '@x_1^2' f/gain-by-action.*.svg
    grep -qF '`touch ran`' f/loss.svg
    grep -qF 'b\N' f/graph.*.1.svg
    grep -qF 'b\N' <(sed "s/src='[^']*'//" p.html)
    grep -qF "\"'=1+1\"" f/graph.*.csv
    expect_equal "$(grep -c '<script\|<i>\|<b>&' p.html || true)" 0

    need_program chromium
    # The page allows no script, so one around it counts the images that fail to decode.
    grep -v Content-Security-Policy p.html >probe.html
    echo '<script>onload = () => document.title = "broken " +
        [...document.images].filter(i => !i.naturalWidth).length + " of " + document.images.length
        </script>' >>probe.html
    flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync --user-data-dir="$PWD/profile")
    ((EUID != 0)) || flags+=(--no-sandbox)
    chromium "${flags[@]}" --dump-dom "file://$PWD/probe.html" >dom 2>/dev/null
    grep -q "<title>broken 0 of $(ls f/*.svg | wc -l)<" dom || fail "$(grep '<title>b' dom)"
    grep -q '<h1>&lt;b&gt;&amp;</h1>' dom
}

test_crashed_and_respelled_logs_read_as_clean_ones() {
    need_tools
    ppl-learn --trials 5 --log s.csv >/dev/null
    mkdir cut repeated saved
    { cat s.csv && printf '0,99,1'; } >cut/s.csv
    { head -n 9 s.csv && tail -n +6 s.csv; } >repeated/s.csv
    { printf '\xef\xbb\xbfMy run\r\n' && tr ,._ ';, ' <s.csv | sed 's/$/\r/'; } >saved/s.csv
    ppl-report s.csv
    for kind in cut repeated saved; do
        ppl-report $kind/s.csv --output $kind.html
        cmp report.html $kind.html
    done
}

test_a_resumed_study_is_drawn_whole() {
    need_tools
    ppl-learn --agent dirichlet-q --runs 2 --flip 3,6 --trials 8 --log whole.csv >/dev/null
    ppl-learn --agent dirichlet-q --runs 2 --flip 3,6 --trials 4 --log s.csv --save s.ppl >/dev/null
    ppl-learn --resume s.ppl --runs 2 --trials 4 --log s.csv --report s.html >/dev/null
    grep -q '<section id="steps"' s.html
    ppl-report s=whole.csv --figures whole
    ppl-report s.csv --figures resumed
    for figure in steps visits.s value.s; do cmp whole/$figure.csv resumed/$figure.csv; done
}

test_without_a_cut_graphs_keep_states_that_only_lead_in() {
    need_tools
    printf 'room,turn\nhall,in\nstudy,out\nhall,in\nstudy,out\n' >walk.csv
    ppl-pig --replay walk.csv --state room --action turn --log w.csv >/dev/null
    ppl-report w.csv --state-cut 0 --edge-cut 0.5 --figures f
    expect_equal "$(tail -n +2 f/graph.w.0.csv | cut -d, -f1,2,4)" '"hall","study",2'
}

test_a_belief_piled_on_an_edge_gets_a_logarithmic_scale() {
    need_tools
    ppl-learn --agent context,dirichlet-q --trials 2 --log s.csv >/dev/null
    ppl-report s.context.csv s.dirichlet-q.csv --figures f
    expect_equal "$(grep -l '>0.0001<' f/beliefs.*.svg)" f/beliefs.s.context.svg
    grep -q '>5<' f/steps.svg
}

test_the_programs_draw_their_own_report() {
    need_tools
    ppl-pig --body 'exec:ppl-body serve arena:circle' --steps 120 --report robot.html >/dev/null
    expect_equal "$(sed -n 's/^<section id="\([a-z-]*\)".*/\1/p' robot.html | xargs)" \
        "map accuracy loss change sensor-error dependence readings graph gain-by-probability gain-by-action"
    grep -q 'needs a simulation' robot.html
}

test_bad_input_is_refused_and_no_input_is_lost() {
    need_tools
    ppl-learn --trials 3 --log steps.csv --save s.ppl >/dev/null
    ppl-pig --steps 9 --log m.csv >/dev/null
    ppl-pig --steps 9 --body chain:2 --save small.ppl >/dev/null
    cp steps.csv kept
    expect_failure 2 "an input name the same file" ppl-report steps.csv --figures .
    expect_failure 2 "an input name the same file" ppl-report kept --output ./kept
    expect_failure 2 "which is a log" ppl-report --output steps.csv m.csv
    expect_failure 2 "which is a checkpoint" ppl-report --output s.ppl m.csv
    expect_failure 2 "which is a log" ppl-report s=kept --figures .
    cmp steps.csv kept
    expect_failure 2 "No such file" ppl-report absent.csv
    expect_failure 2 "not a regular file" ppl-report .
    printf 'a,b\n1,2\n' >other.csv
    expect_failure 2 "no column 'run'" ppl-report other.csv
    expect_failure 2 "which is no page" ppl-report --output other.csv m.csv
    expect_failure 2 "which is no page" ppl-pig --report other.csv --log unwritten.csv
    [[ ! -e unwritten.csv ]]
    sed '3s/^0,2/0,x/' m.csv >bad.csv
    expect_failure 2 "line 3" ppl-report bad.csv
    expect_failure 2 "only one is of a light seeker" ppl-report a=m.csv a=s.ppl
    expect_failure 2 "not of one study" ppl-report a=m.csv a=small.ppl
    expect_failure 2 "has no run 4" ppl-report m.csv --run 4
    expect_failure 2 "north" ppl-report m.csv --state 1,2,up
    expect_failure 2 "--figures" ppl-report m.csv --format png
    expect_failure 2 "gnuplot-nox" env PATH=/absent "$BUILD/bin/ppl-report" m.csv
    mkdir bin
    printf '#!/bin/sh\necho no fonts >&2; exit 1\n' >bin/dot
    chmod +x bin/dot
    expect_failure 1 "dot failed: no fonts" env PATH="$PWD/bin:$PATH" ppl-report m.csv
}

test_a_refusal_writes_neither_page_nor_figures() {
    need_tools
    ppl-pig --body chain:3 --steps 30 --export world.mdp >/dev/null
    ppl-pig --body world.mdp --steps 30 --log m.csv --save m.ppl >/dev/null
    expect_failure 2 "the world of a checkpoint" ppl-report m.ppl --output world.mdp --figures f
    expect_failure 2 "a figure and the page" ppl-report m.csv --output f/loss.svg --figures f
    [[ ! -e f ]]
    mkdir f
    cp m.csv f/graph.m.1.csv
    expect_failure 2 "which is a log" ppl-report m.csv --output p.html --figures f
    expect_equal "$(ls f) $(find . -name 'p.html*')" "graph.m.1.csv "
    ppl-report m.csv --output g/page --figures g
    ppl-report m.csv --output g/page
}

test_a_page_names_only_the_program_of_a_command() {
    need_tools
    grep -q abc123 "$ROOT/tests/report/command-0.1.0.ppl"
    ppl-report "$ROOT/tests/report/command-0.1.0.ppl"
    grep -q '<td>exec:ppl-body<td>' report.html
    expect_equal "$(grep -c abc123 report.html || true)" 0
}

test_files_of_different_studies_are_never_pooled() {
    need_tools
    for run in 0 1 2; do
        ppl-pig --seed $((1 + run / 2)) --first-run $run --runs 1 --steps 20 --log s.$run.csv >/dev/null
    done
    ppl-report s.?.csv --figures f
    expect_equal "$(awk -F, '$2 == 5.5 { print $1, $6 }' f/loss.csv | xargs)" "s 2 s.2 1"
    expect_failure 2 "s.0.csv and s.2.csv are not of one study" ppl-report s=s.{0,1,2}.csv
    ppl-pig --seed 2 --steps 20 --save s.0.ppl >/dev/null
    expect_failure 2 "s.0.csv and s.0.ppl are not of one study" ppl-report s.0.csv s.0.ppl

    # Without the column, as 0.1.0 wrote them, nothing tells the logs apart.
    sed -i 's/,study,/,/; s/,sim-[^,]*,/,/' s.?.csv
    ppl-report s.?.csv --figures old
    expect_equal "$(awk -F, '$2 == 5.5 { print $1, $6 }' old/loss.csv | xargs)" "s 3"
}

test_a_log_is_learned_again_with_the_prior_of_a_plugin() {
    need_tools
    plugin=(--plugin "$BUILD/examples/plugins/prior.so")
    ppl-pig "${plugin[@]}" --body chain:3 --prior sticky:2 --steps 100 --log m.csv --save m.ppl >/dev/null
    expect_failure 2 "sticky" ppl-report m.csv m.ppl
    expect_failure 2 "--plugin" ppl-report m.csv m.ppl
    ppl-report "${plugin[@]}" m.csv m.ppl --figures saved
    ppl-report "${plugin[@]}" m.csv --prior sticky:2 --figures named
    ppl-report m.csv --figures assumed
    cmp saved/change.csv named/change.csv
    [[ $(<saved/change.csv) != $(<assumed/change.csv) ]]
}

test_an_explorer_among_lamps_gets_both_kinds_of_figure() {
    need_tools
    ppl-pig --body corridors --steps 300 --log c.csv >/dev/null
    ppl-learn --agent dirichlet-q --trials 3 --log s.csv >/dev/null
    ppl-report c.csv s.csv --figures f --most-states 1
    expect_equal "$(cut -d, -f1 f/steps.csv | uniq | head -n 3 | xargs)" "series c s"
    expect_equal "$(cut -d, -f1 f/loss.csv | uniq | xargs)" "series c"
    expect_close "$(cell f/trace.surprise_bits.csv '"s",1,' 3)" "3 | log2"
}

# The second subject meets more places, and tries the moves in another order.
test_subjects_in_several_files_keep_their_own_sizes_and_names() {
    need_tools
    printf '%s\n' place,move 0,left 1,right 0,left 1,left 0, >ann.csv
    printf '%s\n' place,move 0,right 1,jump 3,right 2,left 0, >bo.csv
    for who in ann bo; do ppl-pig --replay $who.csv --state place --action move --log $who.log &>/dev/null; done
    ppl-pig --replay ann.log --replay bo.log --log m.csv --report m.html >/dev/null
    ppl-report m.csv --run 1 --figures f
    expect_equal "$(tail -n +2 f/gain-by-action.m.csv | cut -d, -f1 | uniq -c | xargs)" "4 left 3 right 1 jump"
    grep -q right f/graph.m.0.svg
}

test_a_replay_of_measurements_needs_no_states() {
    need_tools
    awk 'BEGIN { print "cm,motor"; for (i = 0; i < 200; i++) print sin(i / 9) "," i % 2 }' >cart.csv
    ppl-pig --replay cart.csv --state cm --action motor --report cart.html &>/dev/null
    grep -q '<section id="sensor-error"' cart.html
    printf 'run,step,state,action,next\n0,1,,0,1\n' >blank.csv
    expect_failure 2 "line 2 lacks a state" ppl-report blank.csv
}

run_tests
