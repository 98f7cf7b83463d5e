# Sourced by every test script, which defines functions named test_* and ends with run_tests.
# Each runs in an empty folder of its own, under `set -e`, with the programs on the PATH.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=${BUILD:-$ROOT/build}
SHARED=$ROOT/../shared
PATH=$BUILD/bin:$PATH
PYTHON=${PYTHON:-python3}

fail() { echo "$*" >&2; exit 1; }
skip() { echo "[  BECAUSE ] $*" >&2; exit 77; }
need_shared() { [[ -d $SHARED/data ]] || skip "../shared is absent"; }
need_program() { command -v "$1" >/dev/null || skip "$1 is not installed"; }

expect_equal() { [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"; }

# expect_between VALUE LOW HIGH
expect_between() {
    jq -en "$1 >= $2 and $1 <= $3" >/dev/null || fail "$1 is not from $2 to $3"
}

# expect_failure STATUS WORDS COMMAND...: it exits with STATUS and says WORDS on standard error.
expect_failure() {
    local wanted=$1 words=$2 status=0 said
    shift 2
    said=$("$@" 2>&1 >/dev/null) || status=$?
    ((status == wanted)) || fail "$*: exit status $status, expected $wanted: $said"
    [[ $said == *"$words"* ]] || fail "$*: said '$said', expected '$words'"
}

run_tests() {
    local name folder failed=0
    for name in $(compgen -A function test_); do
        folder=$(mktemp -d)
        (
            set -eo pipefail
            cd "$folder"
            "$name"
        )
        case $? in
        0) echo "[       OK ] $name" ;;
        77) echo "[  SKIPPED ] $name" ;;
        *) echo "[  FAILED  ] $name" && failed=1 ;;
        esac
        rm -rf "$folder"
    done
    exit $failed
}
