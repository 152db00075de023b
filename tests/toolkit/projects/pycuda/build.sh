# slow
"$PYTHON" -c 'import pycuda' || exit 77
