./build/lab
