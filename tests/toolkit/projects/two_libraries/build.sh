[[ -z $MINICU_SANITIZE ]] || exit 77 # Python cannot load a library that was built with a sanitizer
nvcc -shared -Xcompiler -fPIC producer.cu -o libproducer.so
nvcc -c -Xcompiler -fPIC consumer.cu -o consumer.o
g++ -shared consumer.o -L"$CUDA_HOME/lib64" -lcudart_static -ldl -lrt -lpthread -o libconsumer.so
