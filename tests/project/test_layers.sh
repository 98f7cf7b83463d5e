# Dependencies in lib/ and cli/ point one way, judged by the built objects' symbols and by includes.
source "$(dirname "$0")/../support/script.sh"

# Each folder of lib/ may use those before it. The bodies may use none of the learners.
LAYERS="base math body formats worlds priors models prediction situations planning agents
        choices io link ev3 report study"
BODIES="body formats worlds link ev3"
LEARNERS="priors models prediction situations planning agents choices report study"

# uses TOP OBJECTS: prints "USER USED HOW" for each use of a file. A .c and its .h are one file.
uses() {
    local objects
    objects=$(cd "$1" && find lib cli -name '*.c' | sed 's/c$/o/')
    (cd "$2" && nm -APg $objects) | awk '
        function folder(file) { sub(/[^\/]*$/, "", file); return file }
        { sub(/\.o:$/, "", $1) }
        $3 == "U" { wanted[$1 " " $2]; next }
        { home[$2] = near[folder($1) $2] = $1 }
        END {
            # Each program may have its own of a name.
            for (use in wanted) {
                split(use, part)
                own = folder(part[1]) part[2]
                if (part[2] in home)
                    print part[1], own in near ? near[own] : home[part[2]], part[2]
            }
        }'
    (cd "$1" && grep -r '^#include ".*/' lib cli) |
        sed -E 's,^((lib|cli)/.*)\.[ch]:#include "(.*)\.h".*,\1 \2/\3 #include,'
}

# Two files are compared where their paths part, so a folder stands for all that is in it. Within
# one folder only symbols count, since its files may share a header of their types.
circles() {
    awk '{
        users = split($1, user, "/")
        useds = split($2, used, "/")
        common = ""
        for (i = 1; i < users && i < useds && user[i] == used[i]; i++)
            common = common user[i] "/"
        if ($3 != "#include" || i < users || i < useds)
            print common user[i] (i < users ? "/" : ""), common used[i] (i < useds ? "/" : "")
    }' | sort -u | { LC_ALL=C tsort 2>&1 >/dev/null || true; } |
        awk '{ printf "%s", /loop:$/ ? "\ncircle:" : " " $2 }'
}

wrong_ways() {
    awk -v layers="${LAYERS//$'\n'/}" -v bodies=" $BODIES " -v learners=" $LEARNERS " '
        BEGIN { for (i = split(layers, layer); i > 0; i--) rank[layer[i]] = i }
        { split($1, user, "/"); split($2, used, "/") }
        user[1] != "lib" { next }
        !(user[2] in rank) { print "lib/" user[2] " is not listed in LAYERS"; next }
        used[1] != "lib" || (used[2] in rank && rank[used[2]] > rank[user[2]]) ||
            (index(bodies, " " user[2] " ") && index(learners, " " used[2] " ")) {
            print $1 " must not use " $2 " (" $3 ")"
        }' | sort -u
}

test_no_files_or_folders_use_each_other() {
    uses "$ROOT" "$BUILD/obj" >found
    (($(wc -l <found) > 1000)) || fail "too few uses were found"
    expect_equal "$(circles <found)" ""
}

test_dependencies_point_down_the_layers() {
    uses "$ROOT" "$BUILD/obj" >found
    expect_equal "$(wrong_ways <found)" ""
}

# twice_defined TOP: prints each ppl_ type, macro or function that two files define.
twice_defined() {
    local type='\b(struct|enum|union) \Kppl_\w+(?= \{)' function='[\w *]*\b\Kppl_\w+(?=\()'
    {
        grep -rPo --include='*.[ch]' "$type|^#define \KPPL_\w+|^static inline$function" "$1"/{lib,cli}
        grep -rPo --include='*.c' "^\w$function" "$1"/{lib,cli}
    } | sort -u | sed 's/.*://' | sort | uniq -d
}

test_no_private_name_has_two_meanings() {
    expect_equal "$(twice_defined "$ROOT")" ""
    mkdir -p lib cli
    printf '%s\n' 'struct ppl_point {' 'int ppl_take(void)' >lib/one.c
    printf '%s\n' 'typedef struct ppl_point {' 'static inline int ppl_take(void)' >cli/two.h
    expect_equal "$(twice_defined . | xargs)" "ppl_point ppl_take"
}

# plant FILE FUNCTION CALLED: builds a file whose one function calls another.
plant() {
    mkdir -p "$(dirname "$1")" cli
    echo "void $3(void); void $2(void) { $3(); }" >"$1.c"
    cc -c "$1.c" -o "$1.o"
}

test_planted_faults_are_found() {
    plant lib/math/one one two
    plant lib/math/two two three
    plant lib/base/three three outside
    expect_equal "$(uses . . | circles)$(uses . . | wrong_ways)" ""

    plant lib/math/two two one
    [[ $(uses . . | circles) == *lib/math/one* ]] || fail "missed a circle of files"
    plant lib/math/two two three
    echo '#include "math/four.h"' >lib/base/five.h
    [[ $(uses . . | circles) == *lib/base/* ]] || fail "missed a circle of folders"
    expect_equal "$(uses . . | wrong_ways)" "lib/base/five must not use lib/math/four (#include)"
    rm lib/base/five.h

    plant lib/agents/six six outside
    plant lib/ev3/seven seven six
    expect_equal "$(uses . . | wrong_ways)" "lib/ev3/seven must not use lib/agents/six (six)"
}

run_tests
