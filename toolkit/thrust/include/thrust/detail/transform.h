// The algorithms that treat each item by itself.
#pragma once

#include <thrust/detail/device.h>
#include <thrust/detail/functional.h>

namespace thrust {
namespace detail {

template <class F> struct generated {
    F f;
    MINICU_ANYWHERE auto operator[](size_t) { return f(); }
};

template <class T> struct progression {
    T first, step;
    MINICU_ANYWHERE T operator[](size_t i) const { return T(first + step * T(i)); }
};

template <class In, class Op> struct differences {
    In in;
    Op op;
    MINICU_ANYWHERE value_of<In> operator[](size_t i) { return i == 0 ? in[0] : value_of<In>(op(in[i], in[i - 1])); }
};

template <class A, class B> struct exchange {
    A a;
    B b;
    MINICU_ANYWHERE void operator()(size_t i) {
        value_of<A> item = a[i];
        a[i] = b[i];
        b[i] = item;
    }
};

template <class W, class In, class Out, class Condition>
MINICU_ANYWHERE Out write_if(execution_policy<W> policy, In in, size_t count, Out out, Condition condition) {
    detail::repeat(policy, count, assign_if<In, Out, Condition>{in, out, condition});
    return out + count;
}

} // namespace detail

template <class W, class It, class F>
MINICU_ANYWHERE It for_each_n(execution_policy<W> policy, It first, size_t count, F f) {
    detail::repeat(policy, count, detail::visit<detail::mapped<F, It>>{{f, first}});
    return first + count;
}
template <class W, class It, class F> MINICU_ANYWHERE It for_each(execution_policy<W> policy, It first, It last, F f) {
    return thrust::for_each_n(policy, first, last - first, f);
}

// ---- Filling ----

template <class W, class It, class T>
MINICU_ANYWHERE It fill_n(execution_policy<W> policy, It first, size_t count, T value) {
    if constexpr (std::is_convertible<T, detail::value_of<It>>::value) // it may be a device_reference, which the host
                                                                       // reads
        return detail::write(policy, constant_iterator<detail::value_of<It>>(value), count, first);
    else
        return detail::write(policy, constant_iterator<T>(value), count, first);
}
template <class W, class It, class T>
MINICU_ANYWHERE void fill(execution_policy<W> policy, It first, It last, T value) {
    thrust::fill_n(policy, first, last - first, value);
}

template <class W, class It, class F>
MINICU_ANYWHERE It generate_n(execution_policy<W> policy, It first, size_t count, F f) {
    return detail::write(policy, detail::generated<F>{f}, count, first);
}
template <class W, class It, class F>
MINICU_ANYWHERE void generate(execution_policy<W> policy, It first, It last, F f) {
    thrust::generate_n(policy, first, last - first, f);
}

template <class W, class It, class T = detail::value_of<It>>
MINICU_ANYWHERE void sequence(execution_policy<W> policy, It first, It last, T start = T(0), T step = T(1)) {
    detail::write(policy, detail::progression<T>{start, step}, last - first, first);
}

template <class W, class It, class F>
MINICU_ANYWHERE void tabulate(execution_policy<W> policy, It first, It last, F f) {
    detail::write(policy, detail::map(f, counting_iterator<ptrdiff_t>(0)), last - first, first);
}

// ---- Transforming ----

template <class W, class In, class Out, class F>
MINICU_ANYWHERE Out transform(execution_policy<W> policy, In first, In last, Out out, F f) {
    return detail::write(policy, detail::map(f, first), last - first, out);
}
template <class W, class In, class Second, class Out, class F>
MINICU_ANYWHERE Out transform(execution_policy<W> policy, In first, In last, Second second, Out out, F f) {
    return detail::write(policy, detail::map(f, first, second), last - first, out);
}

template <class W, class In, class Stencil, class Out, class F, class Test>
MINICU_ANYWHERE Out transform_if(execution_policy<W> policy, In first, In last, Stencil stencil, Out out, F f,
                                 Test test) {
    return detail::write_if(policy, detail::map(f, first), last - first, out, detail::map(test, stencil));
}
template <class W, class In, class Second, class Stencil, class Out, class F, class Test>
MINICU_ANYWHERE Out transform_if(execution_policy<W> policy, In first, In last, Second second, Stencil stencil, Out out,
                                 F f, Test test) {
    return detail::write_if(policy, detail::map(f, first, second), last - first, out, detail::map(test, stencil));
}
template <class W, class In, class Out, class F, class Test>
MINICU_ANYWHERE Out transform_if(execution_policy<W> policy, In first, In last, Out out, F f, Test test) {
    return thrust::transform_if(policy, first, last, first, out, f, test);
}

template <class W, class It, class Stencil, class Test, class T>
MINICU_ANYWHERE void replace_if(execution_policy<W> policy, It first, It last, Stencil stencil, Test test, T value) {
    detail::write_if(policy, constant_iterator<T>(value), last - first, first, detail::map(test, stencil));
}
template <class W, class It, class Test, class T>
MINICU_ANYWHERE void replace_if(execution_policy<W> policy, It first, It last, Test test, T value) {
    thrust::replace_if(policy, first, last, first, test, value);
}
template <class W, class It, class T>
MINICU_ANYWHERE void replace(execution_policy<W> policy, It first, It last, T old_value, T value) {
    thrust::replace_if(policy, first, last, detail::equals<T>{old_value}, value);
}

template <class W, class In, class Out, class Op = minus<detail::value_of<In>>>
MINICU_ANYWHERE Out adjacent_difference(execution_policy<W> policy, In first, In last, Out out, Op op = Op()) {
    detail::snapshot<detail::value_of<In>, W> in(policy, first, last - first);
    return detail::write(policy, detail::differences<detail::value_of<In> *, Op>{in.items, op}, in.count, out);
}

// ---- Moving items about ----

template <class W, class Indices, class In, class Out>
MINICU_ANYWHERE Out gather(execution_policy<W> policy, Indices first, Indices last, In in, Out out) {
    return detail::write(policy, thrust::make_permutation_iterator(in, first), last - first, out);
}

template <class W, class In, class Indices, class Out>
MINICU_ANYWHERE void scatter(execution_policy<W> policy, In first, In last, Indices indices, Out out) {
    detail::write(policy, first, last - first, thrust::make_permutation_iterator(out, indices));
}

template <class W, class In, class Indices, class Stencil, class Out, class Test = identity<>>
MINICU_ANYWHERE void scatter_if(execution_policy<W> policy, In first, In last, Indices indices, Stencil stencil,
                                Out out, Test test = Test()) {
    detail::write_if(policy, first, last - first, thrust::make_permutation_iterator(out, indices),
                     detail::map(test, stencil));
}

template <class W, class A, class B>
MINICU_ANYWHERE B swap_ranges(execution_policy<W> policy, A first, A last, B second) {
    detail::repeat(policy, last - first, detail::exchange<A, B>{first, second});
    return second + (last - first);
}

template <class W, class It> MINICU_ANYWHERE void reverse(execution_policy<W> policy, It first, It last) {
    thrust::swap_ranges(policy, first, first + (last - first) / 2, reverse_iterator<It>(last));
}

MINICU_DEDUCE_POLICY(for_each)
MINICU_DEDUCE_POLICY(for_each_n)
MINICU_DEDUCE_POLICY(fill)
MINICU_DEDUCE_POLICY(fill_n)
MINICU_DEDUCE_POLICY(generate)
MINICU_DEDUCE_POLICY(generate_n)
MINICU_DEDUCE_POLICY(sequence)
MINICU_DEDUCE_POLICY(tabulate)
MINICU_DEDUCE_POLICY(transform)
MINICU_DEDUCE_POLICY(transform_if)
MINICU_DEDUCE_POLICY(replace)
MINICU_DEDUCE_POLICY(replace_if)
MINICU_DEDUCE_POLICY(adjacent_difference)
MINICU_DEDUCE_POLICY(gather)
MINICU_DEDUCE_POLICY(scatter)
MINICU_DEDUCE_POLICY(scatter_if)
MINICU_DEDUCE_POLICY(swap_ranges)
MINICU_DEDUCE_POLICY(reverse)

} // namespace thrust
