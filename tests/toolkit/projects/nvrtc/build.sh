g++ $LDFLAGS -Wall -Werror -I"$CUDA_HOME/include" jit.cpp -L"$CUDA_HOME/lib64" -L"$CUDA_HOME/lib64/stubs" -lnvrtc -lcuda -o jit
