# The findings of docs/worlds.md on the arena, on fewer runs.
source "$(dirname "$0")/../support/script.sh"

# mean SUBJECT STRATEGY COLUMN, where the first column of figures is 1.
mean() { LC_ALL=C awk -F ' *[|] *' -v s="$1" -v t="$2" -v c="$3" '$2 == s && $3 == t {print $(c + 3) + 0}' study; }

test_the_study_finds_what_the_docs_say() {
    "$BUILD/bench/arena-study" 20 "paper trap" >study
    for arena in rectangle triangle circle; do
        expect_between "$(mean $arena greedy 5)" 1.8 2.3
        expect_between "$(mean $arena greedy 6) - $(mean $arena random 6)" 0 0.6
    done
    expect_between "$(mean circle random 1)" 3 "$(mean rectangle random 1)"
    expect_between "$(mean '+ position' random 4) - $(mean '+ position' plan 4)" 0.2 1
}

run_tests
