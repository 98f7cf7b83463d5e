# A body with sensors, from its readings to its results, its page and its answers.
source "$(dirname "$0")/../support/script.sh"

# A cart that each action moves by -0.1, 0 or 0.1 between walls, and a hum that is often not heard.
CART='exec:bash cart.sh'
write_cart() {
    cat >cart.sh <<'END'
while read -r number request action; do
    case $request in
    hello) echo "$number ok ppl-body 1 actions=3 traits=simulated sensor=x:-1..1" \
        "sensor=wall:2 sensor=\`touch%20made\`'\"<b>:real" && continue ;;
    reset) x=0 RANDOM=1 ;;
    act) x=$((x + action - 1)) && x=$((x > 10 ? 10 : x < -10 ? -10 : x)) ;;
    esac
    hum=$((RANDOM % 100))
    echo "$number ok values=${x}e-1,$((x * x == 100)),$( ((hum % 10)) && echo $hum)"
done
END
}

test_the_error_is_that_of_the_log_s_second_half() {
    write_cart
    ppl-pig --body "$CART" --steps 200 --log cart.csv --json >out.json
    expect_equal "$(jq '.sensor_error | length' out.json)" 2
    # The labels hold two commas each, and the hum's error is the third.
    local root
    root=$(awk -F, 'NR > 101 && $16 != "" { sum += $16 * $16; count++ }
        END { printf "%.12g", sqrt(sum / count) }' cart.csv)
    expect_between "$(jq "[.sensor_error[]][1] / $root" out.json)" 0.999999 1.000001
    expect_between "$root" 20 40
    expect_between "$(jq .sensor_error.x out.json)" 0 0.03
}

test_errors_survive_a_resume_and_a_merge() {
    write_cart
    ppl-pig --body "$CART" --steps 200 --log cart.csv >/dev/null
    head -n 151 cart.csv >first.csv
    sed 2,151d cart.csv >second.csv
    ppl-pig --replay first.csv --save first.ppl >/dev/null
    expect_equal "$(ppl-pig --replay second.csv --resume first.ppl --json | jq -c .sensor_error)" \
        "$(ppl-pig --replay cart.csv --json | jq -c .sensor_error)"

    local study=(ppl-pig --body "$CART" --steps 40 --json)
    for run in 0 1; do "${study[@]}" --first-run $run >$run.json; done
    expect_equal "$(ppl-report --json 0.json 1.json | jq -c '[.sensor_error, .sensor_error_ci95]')" \
        "$("${study[@]}" --runs 2 | jq -c '[.sensor_error, .sensor_error_ci95]')"
}

test_a_resumed_run_goes_on_to_the_bit() {
    local study=(ppl-pig --body arena --model sensors)
    "${study[@]}" --steps 60 --save half.ppl --log resumed.csv >/dev/null
    ppl-pig --resume half.ppl --until 120 --log resumed.csv >/dev/null
    "${study[@]}" --steps 120 --log whole.csv >/dev/null
    cmp resumed.csv whole.csv
}

test_what_needs_states_is_refused_before_any_step() {
    write_cart
    expect_failure 2 '"x" is real-valued' ppl-pig --body "$CART" --export cart.mdp --log cart.csv
    expect_failure 2 '--horizon needs a list' ppl-pig --body "$CART" --horizon 2
    [[ ! -s cart.csv ]] || fail "steps were taken"
}

test_the_figures_show_the_sensors() {
    need_program gnuplot
    write_cart
    ppl-pig --body "$CART" --steps 300 --log cart.csv --save cart.ppl >/dev/null
    ppl-report cart.csv cart.ppl --axes wall,x --figures out --output page.html
    expect_equal "$(cd out && echo *.svg)" "dependence.cart.svg loss.svg readings.cart.svg $(
        echo sensor-error.cart.{0,1,2}.svg)"
    expect_equal "$(awk -F, 'NR > 1 && $2 == 1 { print $3 * $3 }' out/readings.cart.csv | sort -u)" 1
    expect_between "$(grep '^"wall",1,0,' out/dependence.cart.csv | cut -d, -f4)" 0.5 1
    expect_between "$(grep '^"x",0,2,' out/dependence.cart.csv | cut -d, -f4)" 0 0.05
    grep -q 'touch made' out/dependence.cart.svg
    [[ ! -e made && $(<page.html) != *\"'<b>'* ]] || fail "a sensor's name did not stay text"
    expect_failure 2 'has no sensor "y"' ppl-report cart.csv --axes x,y --output page.html
}

test_real_sensors_are_asked_about_by_their_values() {
    write_cart
    ppl-pig --body "$CART" --steps 300 --save cart.ppl >/dev/null
    ppl-ask cart.ppl predict --from -0.35,0,50 --actions 2,2,2 --json >answer.json
    expect_between "$(jq '.mean[0]' answer.json)" -0.06 -0.04
    expect_between "$(jq '.sd[2]' answer.json)" 20 45
    ppl-ask cart.ppl route --from 0.5,0, --to 0.1,, --json >answer.json
    expect_equal "$(jq '.actions | add - length' answer.json)" -4
    expect_between "$(jq .probability answer.json)" 0.5 1
    ppl-ask cart.ppl policy --to 0,, --json >answer.json
    jq -e '.policy | length > 10 and all((.state | startswith("-")) == (.action == 2))' answer.json
    expect_failure 2 '3 sensors, but 1 value was given; a state is x,wall,' \
        ppl-ask cart.ppl predict --from 0 --actions 1
    expect_failure 2 'no reward' ppl-ask cart.ppl policy
}

# Two dials of 12 levels, each with an action that turns it on: too many states for 100 steps.
test_discrete_sensors_answer_for_states_never_met() {
    cat >dials.sh <<'END'
while read -r number request action; do
    case $request in
    hello) echo "$number ok ppl-body 1 actions=2 traits=simulated sensor=a:12 sensor=b:12" ;;
    *) echo "$number ok values=$((a = (a + (${action:-2} == 0)) % 12)),$((b = (b + (${action:-2} == 1)) % 12))" ;;
    esac
done
END
    ppl-pig --body 'exec:bash dials.sh' --steps 100 --save dials.ppl >/dev/null
    expect_equal "$(ppl-ask dials.ppl predict --from 11,4 --actions 0,1,1 --json |
        jq -c '.outcomes[0] | [.state, .probability > 0.8]')" '["0,6",true]'
    expect_equal "$(ppl-ask dials.ppl route --from 3,9 --to ,1 --json | jq -c .actions)" '[1,1,1,1]'
    expect_equal "$(ppl-ask dials.ppl policy --to 0,0 --json | jq '.policy | length')" 143
}

# A ring of 6 cells, and a key that can be taken in the cell given.
write_ring() {
    cat >ring.sh <<'END'
while read -r number request action; do
    case $request-$action in
    hello-*) echo "$number ok ppl-body 1 actions=3 traits=simulated sensor=x:6 sensor=key:2" && continue ;;
    act-0) x=$(((x + 1) % 6)) ;;
    act-1) key=$((key || x == $1)) ;;
    act-2) key=0 ;;
    *) x=0 key=0 ;;
    esac
    echo "$number ok values=$x,$key"
done
END
}

test_a_route_does_not_bet_on_what_was_never_read() {
    write_ring
    ppl-pig --body 'exec:bash ring.sh 9' --steps 100 --save none.ppl >/dev/null
    if ppl-ask none.ppl route --from 0,0 --to ,1 >said 2>&1; then fail "$(cat said)"; fi
    ppl-pig --body 'exec:bash ring.sh 4' --steps 150 --save key.ppl >/dev/null
    expect_equal "$(ppl-ask key.ppl route --from 0,0 --to ,1 --json |
        jq -c '[.actions, (.expected_steps * 100 | round)]')" '[[0,0,0,0,1],500]'
}

run_tests
