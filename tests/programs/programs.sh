# What the tests of the programs' studies share.
source "$(dirname "${BASH_SOURCE[0]}")/../support/script.sh"

untimed() { "$@" --json | jq -c 'del(.. | .ns_per_step?)'; }
steps_in() { ppl-pig --resume "$@" --steps 0 --json | jq .steps; }
wait_for() { for _ in {1..600}; do [[ -s $1 ]] && return; sleep 0.05; done; fail "no $1"; }
quietly() { "$@" >/dev/null; }

# expect_refusal WORDS COMMAND...: it exits with status 2, and leaves every file as it was.
expect_refusal() {
    local before
    before=$(find . -type f -exec cksum {} + | sort)
    expect_failure 2 "$@"
    expect_equal "$(find . -type f -exec cksum {} + | sort)" "$before"
}

# A robot, as far as the program can tell, that dies after the number of moves given.
robot() {
    cat >robot.sh <<'END'
moves=0
while read -r number verb _; do
    case $verb in
    hello) echo "$number ok ppl-body 1 states=3 actions=2" ;;
    reset) echo "$number ok state=0" ;;
    act) [ $((moves += 1)) -le "$1" ] || exit; echo "$number ok state=$((moves % 3))" ;;
    *) echo "$number ok" ;;
    esac
done
END
    echo "exec:sh robot.sh $1"
}
