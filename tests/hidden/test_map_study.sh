# The study of docs/hidden-states.md, on two runs of one world.
source "$(dirname "$0")/../support/script.sh"

# figure FIRST_CELLS COLUMN, of the row of a table that starts so.
figure() { grep -F "| $1 |" study | awk -F ' *[|] *' -v c="$2" '{print $(c + 1) + 0; exit}'; }

test_the_study_finds_a_room() {
    "$BUILD/bench/map-study" 2 1 nowhere '`room`' >study
    expect_between "$(figure '`room` | `plan`' 4)" 190 1000
    expect_between "$(figure '`room` | `random`' 4)" 1000 20000
    expect_between "$(figure '`room` | `plan`' 7)" 48 52
    expect_between "$(figure '`room` | `plan`' 8)" 99.9 100
}

run_tests
