command -v cmake >/dev/null && command -v ninja >/dev/null || exit 77
[[ -z $MINICU_SANITIZE ]] || exit 77 # CMake's own trial programs would need the sanitizer's flags
cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release
cmake --build build
