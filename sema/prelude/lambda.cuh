// How the host half describes a `__device__` lambda of host code; see parser/pieces/lambdas.h. These mirror
// toolkit/include/cuda_lambdas.h.

template <class T, bool IsConstant, long long Value> struct __minicu_capture {
    using type = T;
    static constexpr bool is_constant = IsConstant;
    static constexpr long long value = Value;
};

template <class Lifted> using __minicu_closure = typename Lifted::__minicu_type;
