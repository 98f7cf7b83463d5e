# The examples run, and so do the manual's `sh` and `c` blocks.
source "$(dirname "$0")/../support/script.sh"

pages=("$ROOT/README.md" "$ROOT"/docs/*.md)

# Writes a page's blocks in one language to the files block1, block2 and so on.
split_blocks() {
    rm -f block*
    awk -v fence='```'"$2" '/^```/ { file = $0 == fence ? sprintf("block%02d", ++count) : ""; next }
        file { print >file }' "$1"
}

test_every_example_checks_itself() {
    for source in "$ROOT"/examples/*.c; do
        "$BUILD/examples/$(basename "$source" .c)" >said || fail "$source: $(cat said)"
        [[ -s said ]]
    done
}

test_the_commands_in_the_manual_work() {
    for page in "${pages[@]}"; do
        mkdir page && cd page && ln -s "$ROOT/examples" "$ROOT/include" .
        split_blocks "$page" sh
        if [[ -f block01 ]]; then
            bash -eo pipefail -c "$(cat block*)" >said 2>&1 || fail "$page: $(tail said)"
        fi
        cd .. && rm -r page
    done
}

# A block is a whole program, or else it is quoted from an example.
test_the_code_in_the_manual_works() {
    quotable=$(cat $(find "$ROOT/examples" -name '*.[ch]') | tr -d ' \n')
    for page in "${pages[@]}"; do
        split_blocks "$page" c
        for block in $(compgen -G 'block*'); do
            if ! grep -q '^#include' "$block"; then
                [[ $quotable == *"$(tr -d ' \n' <"$block")"* ]] || fail "$page: $block is in no example"
                continue
            fi
            env ${LINK_PROGRAM:-cc} -std=c11 -Wall -Werror -I"$ROOT/include" -x c "$block" -x none \
                "$BUILD"/lib/*.so -Wl,-rpath,"$BUILD/lib" -lm -o program
            ./program >said || fail "$page: $block: $(cat said)"
        done
    done
}

anchors_of() { sed -n 's/^#\+ //p' "$1" | tr 'A-Z ' a-z- | tr -cd 'a-z0-9\n-'; }

test_the_manuals_links_lead_somewhere() {
    for page in "${pages[@]}"; do
        for link in $(grep -o ']([^):]*)' "$page" | sed 's/^](//; s/)$//'); do
            target=$(dirname "$page")/${link%#*}
            [[ $link != '#'* ]] || target=$page
            [[ -e $target ]] || fail "$page: no $link"
            [[ $link != *'#'* ]] || grep -qx -- "${link#*#}" <(anchors_of "$target") || fail "$page: no $link"
        done
    done
}

run_tests
