// --expect on a whole program names who last wrote the first wrong element, under any of the buffer's names.
// command: minicuc "$FILE" -o program && minicurun ./program --expect c=0,2,4,6,8,10,0,0 --expect 'ends.at={5,0.5}' --expect total=6
// expect-stdout: c is as expected
// expect-stdout: ends.at is as expected
// expect-stdout: total is as expected
// command: minicurun ./program --expect c=0,2,4,6,8,11,0,0 --json r.json -- keep
// expect-exit: 1
// expect-stderr: c is not as expected in 1 of its 8 elements
// expect-stderr: c[5] is 10, expected 11
// expect-stderr: c[5] was last written by thread (2,0,0) of block (1,0,0) in kernel 'twice', launch 2, at
// expect-stderr: wrong_result_of_a_program.cu:58; to follow that thread:
// expect-stderr: minicurun ./program --expect c=0,2,4,6,8,11,0,0 --json r.json --trace 2@1 -- keep
// command: python3 -c 'import json; r = json.load(open("r.json")); print(r["status"], r["expect"][0]["first"], len(r["launches"]))'
// expect-stdout: wrong-result 5 2
// command: minicurun ./program --expect c=0,2,4,6,8,10,12,14
// expect-exit: 1
// expect-stderr: no thread wrote c[6]
// command: minicurun ./program --expect data=0,2,4,6,8,10,12,14
// expect-exit: 1
// expect-stderr: no thread wrote data[6] from launch 2 on
// command: minicurun ./program --expect 'ends.at={5,1}'
// expect-exit: 1
// expect-stderr: ends.at[0].half is 0.5, expected 1
// command: minicurun ./program --expect c=0,2,4,6,8,10,0,0 -- clear it
// expect-exit: 1
// expect-stderr: c[1] was last written by cudaMemset, at
// expect-stderr: wrong_result_of_a_program.cu:70
// command: minicurun ./program --expect d=1
// expect-exit: 2
// expect-stderr: --expect d: no kernel that ran has a buffer or a variable of that name
// command: minicurun ./program --expect c=zeros:n
// expect-exit: 2
// expect-stderr: 'n' means nothing here
// command: minicurun ./program --expect c=0 --max-memory 600
// expect-exit: 1
// expect-stderr: cannot keep a copy of 'c' for --expect: it would be larger than --max-memory
// command: mkdir tmp && not env TMPDIR=tmp minicurun ./program --expect c=1 && rmdir tmp
struct Last {
    int index;
    float half;
};

struct Ends {
    Last *at;
};

__device__ int total;

__global__ void number(int *c, Ends ends) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    c[i] = i;
    atomicAdd(&total, 1);
    if (i == 5)
        *ends.at = {i, 0.5f};
}

__global__ void twice(int *data) {
    data[blockIdx.x * blockDim.x + threadIdx.x] *= 2;
}

int main(int argc, char **) {
    int *numbers;
    Ends ends;
    cudaMalloc(&numbers, 8 * sizeof(int));
    cudaMalloc(&ends.at, sizeof(Last));
    cudaMemset(numbers, 0, 8 * sizeof(int));
    number<<<2, 3>>>(numbers, ends);
    twice<<<2, 3>>>(numbers);
    if (argc > 2)
        cudaMemset(numbers, 0, 2 * sizeof(int));
    cudaFree(numbers);
}
