#compdef minicuc minicurun
# Zsh reads the flags from --help.
_gnu_generic
