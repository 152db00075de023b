# Bash completion for minicuc and minicurun. The flags come from --help, and all else completes as a file name.
_minicu() {
    local program=$1 word=$2 previous=$3 choices=
    if [[ $previous == = ]]; then # bash splits --flag=value into three words
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    case $previous in
    --device) choices="auto cpu gpu" ;;
    --emit) choices="tokens ast ast-dot typed llvm llvm-opt ptx" ;;
    -arch) choices="native sm_60 sm_70 sm_75 sm_80 sm_86 sm_89 sm_90" ;;
    *) [[ $word == -* ]] && choices=$("$program" --help | grep -oE -- '(^  |, )--?[A-Za-z][A-Za-z0-9_-]*' | tr -d ' ,') ;;
    esac
    # shellcheck disable=SC2207 # macOS's bash has no mapfile
    COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _minicu minicuc minicurun
