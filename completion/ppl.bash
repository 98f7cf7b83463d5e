# Bash completion for the libppl programs. The choices come from each program's own --help.

# The first words of the entries under a heading of the help text on standard input.
_ppl_section() {
    sed -n "/^$1[:,]/,/^\$/s/^  \([a-z0-9][a-z0-9-]*\).*/\1/p"
}

_ppl() {
    local program=$1 word=$2 previous=$3 command=("$1") help choices
    [[ $program == *ppl-body && $COMP_CWORD -gt 1 && ${COMP_WORDS[1]} != -* ]] && command+=("${COMP_WORDS[1]}")
    help=$("${command[@]}" --help all 2>/dev/null)

    case $previous in
    --help) choices=$("${command[@]}" --help 2>/dev/null | _ppl_section Topics; _ppl_section Bodies <<<"$help") ;;
    --model) choices=$(_ppl_section Models <<<"$help") ;;
    --strategy) choices=$(_ppl_section Strategies <<<"$help") ;;
    --prior) choices=$(_ppl_section Priors <<<"$help") ;;
    --agent) choices=$(sed -n 's/^Agent \([a-z-]*\).*/\1/p' <<<"$help") ;;
    --body | check | drive | serve) choices=$(_ppl_section Bodies <<<"$help") ;;
    *ppl-body) choices=$(_ppl_section Commands <<<"$help") ;;
    --*) choices=$(sed -n "s/^  $previous \([a-z|-]*|[a-z-]*\)\( .*\)\?\$/\1/p" <<<"$help" | tr '|' ' ') ;;
    esac
    [[ $program == *ppl-ask && $COMP_CWORD == 2 ]] && choices=$(_ppl_section Questions <<<"$help")
    [[ $word == -* ]] && choices=$(sed -n 's/^  \(--[a-z0-9-]*\).*/\1/p' <<<"$help")
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _ppl ppl-pig ppl-learn ppl-ask ppl-report ppl-body
