# The runner's account of skips and crashes.
source "$(dirname "$0")/../support/script.sh"

write_tests() {
    cat >some.sh <<END
source "$ROOT/tests/support/script.sh"
test_one() { true; }
test_two() { need_program no-such-program; }
run_tests
END
}

test_a_skip_is_listed_with_its_reason() {
    write_tests
    expect_equal "$(EXPECTED_SKIPS= "$ROOT/tests/run" some.sh | tail -n 2)" \
        "skip  some.sh test_two: no-such-program is not installed
1 passed, 0 failed, 1 skipped"
}

test_only_an_expected_skip_passes_when_a_list_is_given() {
    write_tests
    printf '# test_two\n\ntest_one:\n' >list
    ! EXPECTED_SKIPS=list "$ROOT/tests/run" some.sh >said || fail "an unexpected skip passed"
    grep -q '^FAIL  some.sh test_two: .* (an unexpected skip)$' said
    expect_equal "$(tail -n 1 said)" "1 passed, 1 failed, 0 skipped"
    ! EXPECTED_SKIPS=absent "$ROOT/tests/run" some.sh &>/dev/null || fail "no list was needed"
    echo 'test_two: .* not installed$' >>list
    EXPECTED_SKIPS=list "$ROOT/tests/run" some.sh >/dev/null
}

test_a_crash_in_the_middle_of_a_line_is_counted() {
    write_tests
    echo 'printf ...; exit 1' >crash.sh
    ! EXPECTED_SKIPS= "$ROOT/tests/run" some.sh crash.sh >said || fail "a crash passed"
    expect_equal "$(tail -n 1 said)" "1 passed, 1 failed, 1 skipped"
}

run_tests
