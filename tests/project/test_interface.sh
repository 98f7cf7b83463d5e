# What the libraries export and need, and that the headers and the manual cover it.
source "$(dirname "$0")/../support/script.sh"

exported() { nm -D --defined-only "$BUILD"/lib/*.so | awk '$2 != "A" && NF == 3 { print $3 }'; }

test_each_header_compiles_alone_as_c99_and_cxx() {
    for header in "$ROOT"/include/ppl/*.h; do
        cc -std=c99 -pedantic -Wall -Wextra -Werror -fsyntax-only -I"$ROOT/include" -x c "$header"
        c++ -std=c++11 -pedantic -Wall -Wextra -Werror -fsyntax-only -I"$ROOT/include" -x c++ "$header"
    done
}

test_only_versioned_ppl_symbols_are_exported() {
    expect_equal "$(exported | grep -v '^ppl_[a-z0-9_]*@@PPL_')" ""
    expect_equal "$(nm -g --defined-only "$BUILD"/lib/*.a | awk 'NF == 3 && $3 !~ /^ppl_/')" ""
    # These are the Parma Polyhedra Library's.
    expect_equal "$(exported | grep -E '^ppl_(version|initialize|finalize|set_error_handler)')" ""
    [[ $(readelf -d "$BUILD/lib/libppl.so") == *"soname: [libppl.so.0]"* ]]
}

test_the_core_needs_only_gsl_and_the_c_library() {
    needed=$(readelf -d "$BUILD/lib/libppl.so" | sed -n 's/.*NEEDED.*\[\(.*\)\.so.*/\1/p')
    [[ $needed == *libgsl* ]]
    expect_equal "$(grep -Evx 'lib(gsl|gslcblas|m|mvec|c)|ld-linux.*' <<<"$needed")" ""
}

test_the_libraries_never_print_exit_or_keep_mutable_globals() {
    forbidden='(__)?(v?printf(_chk)?|puts|putchar|perror|stdout|stderr|exit|abort|assert_fail|rand|strtok|setlocale)'
    expect_equal "$(nm -u "$BUILD"/lib/*.a | awk '{ print $2 }' | grep -Ex "$forbidden")" ""
    expect_equal "$(objdump -t "$BUILD"/lib/*.a | grep -E ' \.t?(data|bss)\b' | grep -v -e '\.rel\.ro' -e ' d ')" ""
}

test_programs_and_examples_use_only_public_calls() {
    exported | sed 's/@.*//' | sort -u >public
    find "$BUILD/obj/cli" "$BUILD/obj/examples" -name '*.o' -exec nm -u {} + |
        awk '$2 ~ /^ppl_/ { print $2 }' | sort -u >used
    [[ -s used ]]
    expect_equal "$(comm -23 used public)" ""
}

test_every_call_has_a_man_page_entry_with_its_cost() {
    diff <(sed -n 's/^\.Ss Fn //p' "$BUILD"/man/*.3 | sort) <(exported | sed 's/@.*//' | sort)
    expect_equal "$(awk '/^\.Ss Fn/ { call = $3 } /Cost:/ { call = "" } /^Threads/ && call { print call }' \
        "$BUILD"/man/*.3)" ""
}

options_in_help() { "$@" --help all | sed -n 's/^  --\([a-z0-9-]*\).*/\1/p'; }

test_every_option_is_in_a_man_page() {
    for program in ppl-pig ppl-learn ppl-ask ppl-report ppl-body; do
        options=$(options_in_help $program)
        [[ $program != ppl-body ]] ||
            options=$(for verb in list check drive serve calibrate emulate; do options_in_help ppl-body $verb; done)
        # The bodies' options are described once, in ppl-body(1).
        cat "$ROOT/man/$program.1" "$ROOT/man/ppl-body.1" | tr -d '\\' >manual
        [[ -n $options ]]
        for option in $options; do
            grep -Eq -- "Fl -$option( |$)" manual || fail "$program.1 lacks --$option"
        done
    done
}

test_help_is_short_and_its_topics_hold_every_option() {
    for command in ppl-{pig,learn,ask,report,body} "ppl-body "{check,drive,serve,calibrate,emulate}; do
        $command --help >first
        expect_between "$(wc -l <first)" 10 50
        topics=$(sed -n '/^Topics/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p' first | sed '/^all$/d')
        [[ $topics != *bodies* ]] || topics+=" $(ppl-body list | sed -n 's/^  \([[:alnum:]]\+\).*/\1/p')"
        for topic in $topics; do $command --help "$topic"; done >rest
        expect_equal "$(sed -n 's/^  --\([a-z0-9-]*\).*/\1/p' first rest | sort -u)" \
            "$(options_in_help $command | sort -u)"
    done
}

test_help_on_a_body_gives_its_options_alone() {
    [[ $(ppl-pig --help room) == *--colours* && $(ppl-pig --help room) != *--lamp* ]]
    expect_equal "$(ppl-learn --help=room:3x3)" "$(ppl-body -h room)"
    expect_equal "$(ppl-body --help serve)" "$(ppl-body serve --help)"
    expect_equal "$(ppl-pig --help --json)" "$(ppl-pig --help)"
    expect_failure 2 'no help on "rom"' ppl-pig --help rom
}

test_a_mistyped_option_is_shown_the_nearest() {
    expect_failure 2 "the nearest are --slip, and" ppl-pig --slipp 1
    expect_failure 2 "the options are --help --version" ppl-pig --frobnicate
}

test_the_man_pages_are_clean() {
    need_program mandoc
    mandoc -Tlint "$ROOT"/man/*.1 "$BUILD"/man/*.3
}

completions() {
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _ppl "$1" "${*: -1}" "${*: -2:1}" || true
    echo "${COMPREPLY[*]}"
}

test_bash_completes_options_and_their_values() {
    source "$ROOT/completion/ppl.bash"
    expect_equal "$(completions ppl-pig --stra)" --strategy
    expect_equal "$(completions ppl-pig --strategy vi)" "vi vi-oracle"
    expect_equal "$(completions ppl-pig --then st)" "stop state"
    expect_equal "$(completions ppl-learn --agent d)" dirichlet-q
    expect_equal "$(completions ppl-learn --body cor)" corridors
    expect_equal "$(completions ppl-body se)" serve
    expect_equal "$(completions ppl-pig --colo)" --colours
    expect_equal "$(completions ppl-pig --help r)" "running replay room romads"
    expect_equal "$(completions ppl-ask maze.ppl p)" "predict policy"
    expect_equal "$(completions ppl-ask maze.ppl route --f)" --from
}

run_tests
