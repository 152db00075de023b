command -v make >/dev/null || exit 77
make
