./shared_runtime
./static_runtime
./from_c
