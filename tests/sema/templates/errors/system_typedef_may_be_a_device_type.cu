// Under nvcc, pid_t is int and std::streamsize is long. What is declared for them is refused, and never left out.
// compile: -ptx
// skip: nvcc-rejects (nvcc reads the headers, and accepts this with --expt-relaxed-constexpr)
#include <cstdio>
#include <ios>
#include <string>
#include <sys/types.h>

template <class T> struct Harmless { static constexpr int id() { return 1; } };
struct Process { pid_t id; };
template <> struct Harmless<Process> {};
template <> struct Harmless<const std::ios_base *> {};
template <> constexpr int Harmless<std::string>::id() { return 2; }
template <> constexpr int Harmless<FILE>::id() { return 2; }
constexpr int harmless(long) { return 1; }
constexpr int harmless(FILE *) { return 2; }

template <class T> struct Plain {};
template <> struct Plain<pid_t> {}; // expect-error: 'pid_t'

template <class T> struct InStd {};
template <> struct InStd<const std::streamsize *> {}; // expect-error: 'std::streamsize' is not supported

struct Types { typedef pid_t Id; }; // expect-error: 'pid_t'
template <class T> struct Renamed {};
template <> struct Renamed<Types::Id> {};

template <class T> struct Guided { __device__ Guided(T) {} };
Guided(pid_t) -> Guided<long>; // expect-error: 'pid_t'

template <class T> struct GuidedInStd { __device__ GuidedInStd(T) {} };
GuidedInStd(std::streamsize) -> GuidedInStd<int>; // expect-error: 'std::streamsize' is not supported

constexpr int overloaded(long) { return 1; }
constexpr int overloaded(pid_t) { return 2; } // expect-error: 'pid_t'

template <int N> constexpr int by_macro() { return 1; }
template <> constexpr int by_macro<BUFSIZ>() { return 2; } // expect-error: 'BUFSIZ'

template <class T> struct Members {
    static const int value;
    static constexpr int method() { return 1; }
    template <class U> static constexpr int generic(U) { return 1; }
};
template <class T> const int Members<T>::value = 1;
template <> const int Members<pid_t>::value = 2;                                      // expect-error: 'pid_t'
template <> constexpr int Members<pid_t>::method() { return 2; }                      // expect-error: 'pid_t'
template <> template <class U> constexpr int Members<pid_t>::generic(U) { return 2; } // expect-error: 'pid_t'

__global__ void test(int *out) {
    constexpr int left_out = Harmless<int>::id() + harmless(1);
    Plain<int> a;
    InStd<const long *> b;
    Renamed<int> c;
    Guided d(1);
    GuidedInStd<long> e(1L);
    enum { OVERLOADED = overloaded(1) };
    enum { SPECIALIZED = by_macro<8192>() + Members<int>::method() };
    *out = left_out;
}
