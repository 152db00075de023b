// A signal leaves the reports written, says where a kernel's threads are, and is still what the program dies of.
// command: minicuc "$FILE" && for name in INT TERM HUP; do rm -f r.json r.html;
//+ MINICU_DEVICE=cpu MINICU_JSON=r.json MINICU_HTML=r.html env --default-signal ./a.out host "$(kill -l $name)"
//+ || echo "exit $?"; grep '"status"' r.json; test -s r.html; done
// expect-stdout: exit 130
// expect-stdout: "status": "timeout"
// expect-stdout: exit 143
// expect-stdout: "status": "timeout"
// expect-stdout: exit 129
// expect-stdout: "status": "timeout"
//
// expect-stderr: interrupted in host code
// command: MINICU_DEVICE=cpu env --default-signal ./a.out kernel 2 || echo "exit $?"
// expect-stdout: exit 130
// expect-stderr: stopped_from_outside.cu:3
// expect-stderr: interrupted; thread (0,0,0) is here
//
// With no report to write, host code dies at once; and a signal that is ignored stays so.
// command: MINICU_DEVICE=cpu ./a.out host 15 || echo "exit $?"
// expect-stdout: exit 143
// expect-no-stderr: interrupted
// command: MINICU_DEVICE=cpu MINICU_JSON=r.json env --ignore-signal=HUP ./a.out ignored 1
// expect-stdout: went on
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <unistd.h>

// The flag is raised in the loop, so that the signal cannot come before the thread is there.
__global__ void spin(volatile int *is_running) {
    if (!is_running)
        return;
    while (true) *is_running = 1;
}

int main(int, char **argv) {
    int number = atoi(argv[2]), *is_running;
    cudaMallocHost(&is_running, sizeof *is_running);
    *is_running = 0;
    if (strcmp(argv[1], "kernel") == 0) {
        std::thread sender([=] {
            while (!*(volatile int *)is_running)
                std::this_thread::yield();
            kill(getpid(), number);
        });
        spin<<<1, 1>>>(is_running);
        sender.join();
    }
    raise(number);
    while (strcmp(argv[1], "host") == 0)
        pause();
    puts("went on");
}
