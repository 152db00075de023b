# What each `command:` of a test may call.

# not COMMAND...: succeeds if the command refuses, with exit 1 or 2. A crash or a missing program is no refusal.
not() {
    local code=0
    "$@" || code=$?
    ((code == 1 || code == 2))
}

# until_it_says TEXT COMMAND...: for a test of a time limit, which may run out too soon on a slow machine. Runs the
# command with MINICU_TIMEOUT doubled each time until its stderr holds TEXT, and passes on that run's stderr and code.
until_it_says() {
    local text=$1 limit code
    shift
    for limit in 0.125 0.25 0.5 1 2 4 8 16 32; do
        code=0
        MINICU_TIMEOUT=$limit "$@" 2>attempt.log || code=$?
        if grep -qF -- "$text" attempt.log; then
            break
        fi
    done
    cat attempt.log >&2
    return $code
}
