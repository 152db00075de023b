// A relative path does not follow the program's chdir, a log is added to, and "-" has the standard output to itself.
// command: minicuc "$FILE" && mkdir inner && MINICU_JSON=r.json MINICU_HTML=r.html ./a.out && ls r.json r.html
//+ && rmdir inner
// command: echo earlier > log; MINICU_JSON=/dev/stdout ./a.out >> log; MINICU_JSON=/dev/fd/3 ./a.out 3>> log >/dev/null;
//+ cat log
// expect-stdout: earlier
// expect-stdout: from the host
// expect-stdout: "status": "ok"
// expect-stdout: "status": "ok"
// command: MINICU_JSON=- ./a.out | python3 -m json.tool
// expect-stdout: "status": "ok"
// expect-stderr: from the kernel
// expect-stderr: from the host
// command: MINICU_JSON=- MINICU_HTML=- ./a.out
// expect-exit: 2
// expect-stderr: cannot both go to the standard output
#include <cstdio>
#include <unistd.h>

__global__ void greet() { printf("from the kernel\n"); }

int main() {
    greet<<<1, 1>>>();
    cudaDeviceSynchronize();
    puts("from the host");
    return chdir("inner") > 0;
}
