# Bash completion for minicu's commands. The flags come from --help, and all else completes as a file name.
_minicu() {
    local program=$1 word=$2 previous=$3 choices=
    if [[ $previous == = ]]; then # bash splits --flag=value into three words
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    case $previous in
    --device) choices="auto cpu gpu" ;;
    --emit) choices="tokens tokens-json parse-trace ast ast-dot ast-json symbols typed llvm llvm-opt cfg-dot ptx html" ;;
    --stage) choices="tokens ast check run" ;;
    -arch) choices="native sm_60 sm_70 sm_75 sm_80 sm_86 sm_89 sm_90" ;;
    *) [[ $word == -* ]] && choices=$("$program" --help | grep -oE -- '(^  |, )--?[A-Za-z][A-Za-z0-9_-]*' | tr -d ' ,') ;;
    esac
    # shellcheck disable=SC2207 # macOS's bash has no mapfile
    COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _minicu minicuc minicurun minicugrade
