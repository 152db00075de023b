// command: not minicuc "$FILE" -o program
// expect-stderr: giving 'cudaMemcpyToSymbol' a variable template is not supported
// expect-stderr: a __managed__ variable template is not supported
template <class T> __constant__ T scale;
int main() {
    float two = 2;
    cudaMemcpyToSymbol(scale<float>, &two, sizeof two);
}
template <class T> __managed__ T total;
