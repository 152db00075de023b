#compdef minicuc minicurun minicugrade
# Zsh reads the flags from --help.
_gnu_generic
