# slow
command -v cmake >/dev/null && command -v make >/dev/null || exit 77
cmake -S . -B build -G 'Unix Makefiles'
cmake --build build
sed -i 's/VALUE 1/VALUE 2/' value.h # the build must know that the program depends on this
touch -d tomorrow value.h
cmake --build build
