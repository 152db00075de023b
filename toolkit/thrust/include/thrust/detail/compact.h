// Stream compaction: the algorithms that keep some of the items, in their order. An exclusive scan of a 1 for each item
// that is kept gives its place in the output.
#pragma once

#include <thrust/detail/device.h>
#include <thrust/detail/functional.h>

namespace thrust {
namespace detail {

template <class In, class Out> struct store_kept {
    In in;
    Out out;
    size_t count;
    size_t *kept_count;

    MINICU_ANYWHERE void operator()(size_t i, size_t is_kept, size_t place) {
        if (is_kept)
            out[place] = in[i];
        if (i + 1 == count)
            *kept_count = place + is_kept;
    }
};

// Copies the items for which the view `keeps` is true. The output must lie apart from all that is read.
template <class W, class In, class Keeps, class Out>
MINICU_ANYWHERE Out compact(execution_policy<W> policy, In in, size_t count, Keeps keeps, Out out) {
    if (count == 0)
        return out;
    storage<size_t, W> kept_count(policy, 1);
    store_kept<In, Out> sink = {in, out, count, kept_count.items};
    detail::scan<size_t>(policy, ones<Keeps>{keeps}, count, sink, cub::Sum(), size_t(0));
    return out + detail::evaluate<size_t>(policy, kept_count.items);
}

// The host's output may be a std::back_inserter, or a stream.
template <class In, class Keeps, class Out>
MINICU_ANYWHERE Out compact(execution_policy<in_this_thread>, In in, size_t count, Keeps keeps, Out out) {
    for (size_t i = 0; i < count; i++)
        if (keeps[i])
            *out++ = in[i];
    return out;
}

template <class W, class It, class Keeps>
MINICU_ANYWHERE It compact_in_place(execution_policy<W> policy, It first, size_t count, Keeps keeps) {
    snapshot<bool, W> is_kept(policy, keeps, count);
    snapshot<value_of<It>, W> old(policy, first, count);
    return detail::compact(policy, old.items, count, is_kept.items, first);
}

// For an output that the user has chosen.
template <class W, class In, class Keeps, class Out>
MINICU_ANYWHERE Out compact_anywhere(execution_policy<W> policy, In in, size_t count, Keeps keeps, Out out) {
    if constexpr (may_be_in_place<W, In, Out>)
        if (detail::is_in_place(in, out))
            return detail::compact_in_place(policy, out, count, keeps);
    return detail::compact(policy, in, count, keeps, out);
}

} // namespace detail

// A `stencil` is tested in place of the items.

template <class W, class In, class Stencil, class Out, class Test>
MINICU_ANYWHERE Out copy_if(execution_policy<W> policy, In first, In last, Stencil stencil, Out out, Test test) {
    return detail::compact_anywhere(policy, first, last - first, detail::map(test, stencil), out);
}
template <class W, class In, class Out, class Test>
MINICU_ANYWHERE Out copy_if(execution_policy<W> policy, In first, In last, Out out, Test test) {
    return thrust::copy_if(policy, first, last, first, out, test);
}

template <class W, class In, class Stencil, class Out, class Test>
MINICU_ANYWHERE Out remove_copy_if(execution_policy<W> policy, In first, In last, Stencil stencil, Out out, Test test) {
    return thrust::copy_if(policy, first, last, stencil, out, thrust::not_fn(test));
}
template <class W, class In, class Out, class Test>
MINICU_ANYWHERE Out remove_copy_if(execution_policy<W> policy, In first, In last, Out out, Test test) {
    return thrust::remove_copy_if(policy, first, last, first, out, test);
}
template <class W, class In, class Out, class T>
MINICU_ANYWHERE Out remove_copy(execution_policy<W> policy, In first, In last, Out out, T value) {
    return thrust::remove_copy_if(policy, first, last, out, detail::equals<T>{value});
}

template <class W, class It, class Stencil, class Test>
MINICU_ANYWHERE It remove_if(execution_policy<W> policy, It first, It last, Stencil stencil, Test test) {
    return detail::compact_in_place(policy, first, last - first, detail::map(thrust::not_fn(test), stencil));
}
template <class W, class It, class Test>
MINICU_ANYWHERE It remove_if(execution_policy<W> policy, It first, It last, Test test) {
    return thrust::remove_if(policy, first, last, first, test);
}
template <class W, class It, class T>
MINICU_ANYWHERE It remove(execution_policy<W> policy, It first, It last, T value) {
    return thrust::remove_if(policy, first, last, detail::equals<T>{value});
}

template <class W, class It, class Stencil, class Test>
MINICU_ANYWHERE It stable_partition(execution_policy<W> policy, It first, It last, Stencil stencil, Test test) {
    detail::snapshot<bool, W> passes(policy, detail::map(test, stencil), last - first);
    detail::snapshot<detail::value_of<It>, W> old(policy, first, last - first);
    It middle = detail::compact(policy, old.items, old.count, passes.items, first);
    detail::compact(policy, old.items, old.count, detail::map(logical_not<bool>(), passes.items), middle);
    return middle;
}
template <class W, class It, class Test>
MINICU_ANYWHERE It stable_partition(execution_policy<W> policy, It first, It last, Test test) {
    return thrust::stable_partition(policy, first, last, first, test);
}
template <class W, class It, class Stencil, class Test>
MINICU_ANYWHERE It partition(execution_policy<W> policy, It first, It last, Stencil stencil, Test test) {
    return thrust::stable_partition(policy, first, last, stencil, test);
}
template <class W, class It, class Test>
MINICU_ANYWHERE It partition(execution_policy<W> policy, It first, It last, Test test) {
    return thrust::stable_partition(policy, first, last, test);
}

// ---- The first of each run of equal items ----

template <class W, class In, class Out, class Equal = equal_to<>>
MINICU_ANYWHERE Out unique_copy(execution_policy<W> policy, In first, In last, Out out, Equal equal = Equal()) {
    return detail::compact_anywhere(policy, first, last - first, detail::run_starts_for<W, In, Equal>{first, equal},
                                    out);
}
template <class W, class It, class Equal = equal_to<>>
MINICU_ANYWHERE It unique(execution_policy<W> policy, It first, It last, Equal equal = Equal()) {
    return detail::compact_in_place(policy, first, last - first, detail::run_starts_for<W, It, Equal>{first, equal});
}

template <class W, class Keys, class Values, class KeysOut, class ValuesOut, class Equal = equal_to<>>
MINICU_ANYWHERE pair<KeysOut, ValuesOut> unique_by_key_copy(execution_policy<W> policy, Keys first, Keys last,
                                                            Values values, KeysOut keys_out, ValuesOut values_out,
                                                            Equal equal = Equal()) {
    detail::run_starts_for<W, Keys, Equal> starts = {first, equal};
    ValuesOut values_end = detail::compact_anywhere(policy, values, last - first, starts, values_out);
    KeysOut keys_end = detail::compact_anywhere(policy, first, last - first, starts, keys_out);
    return {keys_end, values_end};
}
template <class W, class Keys, class Values, class Equal = equal_to<>>
MINICU_ANYWHERE pair<Keys, Values> unique_by_key(execution_policy<W> policy, Keys first, Keys last, Values values,
                                                 Equal equal = Equal()) {
    auto both = thrust::make_zip_iterator(first, values);
    size_t kept =
        detail::compact_in_place(policy, both, last - first, detail::run_starts_for<W, Keys, Equal>{first, equal}) -
        both;
    return {first + kept, values + kept};
}

MINICU_DEDUCE_POLICY(copy_if)
MINICU_DEDUCE_POLICY(remove)
MINICU_DEDUCE_POLICY(remove_if)
MINICU_DEDUCE_POLICY(remove_copy)
MINICU_DEDUCE_POLICY(remove_copy_if)
MINICU_DEDUCE_POLICY(partition)
MINICU_DEDUCE_POLICY(stable_partition)
MINICU_DEDUCE_POLICY(unique)
MINICU_DEDUCE_POLICY(unique_copy)
MINICU_DEDUCE_POLICY(unique_by_key)
MINICU_DEDUCE_POLICY(unique_by_key_copy)

} // namespace thrust
