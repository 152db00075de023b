// compile: -ptx
_global_ void k(int *out) { // expect-error: did you mean '__global__'?
    out[0] = 1;
}

int main() {}
