// The scans, and the algorithms by key, which are scans that start afresh with each run of equal keys.
#pragma once

#include <thrust/detail/device.h>
#include <thrust/detail/functional.h>

namespace thrust {
namespace detail {

template <class T, class W, class In, class Out, class Op, class Initial>
MINICU_ANYWHERE Out scan_into(execution_policy<W> policy, In in, size_t count, Out out, Op op, Initial initial) {
    detail::scan<T>(policy, in, count, cub::detail::Store<Out>{out}, op, initial);
    return out + count;
}

// What some neighbouring items come to: how many runs start among them, and the total since the last start.
template <class T> struct run_total {
    size_t starts;
    T total;
};

template <class T, class Starts, class Values> struct run_items {
    Starts starts;
    Values values;
    MINICU_ANYWHERE run_total<T> operator[](size_t i) { return {starts[i] ? 1u : 0u, static_cast<T>(values[i])}; }
};

// This is associative whenever `op` is, so an ordinary scan can take it.
template <class Op> struct join_runs {
    Op op;
    template <class T> MINICU_ANYWHERE run_total<T> operator()(const run_total<T> &a, const run_total<T> &b) {
        if (b.starts > 0)
            return {a.starts + b.starts, b.total};
        return {a.starts, static_cast<T>(op(a.total, b.total))};
    }
};

template <class T, class W, class Starts, class Values, class Sink, class Op>
MINICU_ANYWHERE void scan_runs(execution_policy<W> policy, Starts starts, Values values, size_t count, Sink sink,
                               Op op) {
    run_items<T, Starts, Values> items = {starts, values};
    detail::scan<run_total<T>>(policy, items, count, sink, join_runs<Op>{op}, NullType());
}

template <class Out> struct store_total {
    Out out;
    template <class T> MINICU_ANYWHERE void operator()(size_t i, const T &, const T &result) { out[i] = result.total; }
};

// An exclusive scan is the inclusive one of these: the initial value, and then each run's values but its last.
template <class T, class Value> struct shifted_in_runs {
    const bool *starts;
    Value *values;
    T initial;
    MINICU_ANYWHERE T operator[](size_t i) { return starts[i] ? initial : T(values[i - 1]); }
};

// A run's first item writes its key, and its last its total.
template <class Starts, class Keys, class KeysOut, class TotalsOut> struct store_runs {
    Starts starts;
    Keys keys;
    KeysOut keys_out;
    TotalsOut totals_out;
    size_t count;
    size_t *run_count;

    template <class T> MINICU_ANYWHERE void operator()(size_t i, const T &item, const T &result) {
        if (item.starts > 0)
            keys_out[result.starts - 1] = keys[i];
        if (i + 1 == count || starts[i + 1])
            totals_out[result.starts - 1] = result.total;
        if (i + 1 == count)
            *run_count = result.starts;
    }
};

template <class W, class Keys, class Values, class KeysOut, class TotalsOut, class Equal, class Op>
MINICU_ANYWHERE pair<KeysOut, TotalsOut> reduce_runs(execution_policy<W> policy, Keys keys, Values values, size_t count,
                                                     KeysOut keys_out, TotalsOut totals_out, Equal equal, Op op) {
    if (count == 0)
        return {keys_out, totals_out};
    using Starts = run_starts_for<W, Keys, Equal>;
    Starts starts = {keys, equal};
    storage<size_t, W> run_count(policy, 1);
    store_runs<Starts, Keys, KeysOut, TotalsOut> sink = {starts, keys, keys_out, totals_out, count, run_count.items};
    detail::scan_runs<value_of<Values>>(policy, starts, values, count, sink, op);
    size_t runs = detail::evaluate<size_t>(policy, run_count.items);
    return {keys_out + runs, totals_out + runs};
}

// An inclusive scan that starts from a value is an exclusive one, whose results then take in their own items.
template <class Out, class Op> struct store_with_item {
    Out out;
    Op op;
    template <class T> MINICU_ANYWHERE void operator()(size_t i, const T &item, const T &before) {
        out[i] = static_cast<T>(op(before, item));
    }
};

template <class Item, class W, class In, class Out, class Initial, class Op>
MINICU_ANYWHERE Out scan_from(execution_policy<W> policy, In in, size_t count, Out out, Initial initial, Op op) {
    using T = typename cub::detail::accumulator<Op, Initial, Item>::type;
    detail::scan<T>(policy, in, count, store_with_item<Out, Op>{out, op}, op, T(initial));
    return out + count;
}

} // namespace detail

template <class W, class In, class Out, class Op = plus<>>
MINICU_ANYWHERE Out inclusive_scan(execution_policy<W> policy, In first, In last, Out out, Op op = Op()) {
    return detail::scan_into<detail::value_of<In>>(policy, first, last - first, out, op, detail::NullType());
}
template <class W, class In, class Out, class T, class Op>
MINICU_ANYWHERE Out inclusive_scan(execution_policy<W> policy, In first, In last, Out out, T initial, Op op) {
    return detail::scan_from<detail::value_of<In>>(policy, first, last - first, out, initial, op);
}

template <class W, class In, class Out, class T = detail::value_of<In>, class Op = plus<>>
MINICU_ANYWHERE Out exclusive_scan(execution_policy<W> policy, In first, In last, Out out, T initial = T(),
                                   Op op = Op()) {
    return detail::scan_into<T>(policy, first, last - first, out, op, initial);
}

template <class W, class In, class Out, class F, class Op>
MINICU_ANYWHERE Out transform_inclusive_scan(execution_policy<W> policy, In first, In last, Out out, F f, Op op) {
    using T = typename detail::mapped_value<detail::value_of<Out>, F, In>::type;
    return detail::scan_into<T>(policy, detail::map(f, first), last - first, out, op, detail::NullType());
}
template <class W, class In, class Out, class F, class T, class Op>
MINICU_ANYWHERE Out transform_inclusive_scan(execution_policy<W> policy, In first, In last, Out out, F f, T initial,
                                             Op op) {
    using Item = typename detail::mapped_value<T, F, In>::type;
    return detail::scan_from<Item>(policy, detail::map(f, first), last - first, out, initial, op);
}

template <class W, class In, class Out, class F, class T, class Op>
MINICU_ANYWHERE Out transform_exclusive_scan(execution_policy<W> policy, In first, In last, Out out, F f, T initial,
                                             Op op) {
    return detail::scan_into<T>(policy, detail::map(f, first), last - first, out, op, initial);
}

// The output of these two may be the keys or the values, so they first note where the runs start.
template <class W, class Keys, class Values, class Out, class Equal = equal_to<>, class Op = plus<>>
MINICU_ANYWHERE Out inclusive_scan_by_key(execution_policy<W> policy, Keys first, Keys last, Values values, Out out,
                                          Equal equal = Equal(), Op op = Op()) {
    detail::snapshot<bool, W> starts(policy, detail::run_starts<Keys, Equal>{first, equal}, last - first);
    detail::scan_runs<detail::value_of<Values>>(policy, starts.items, values, starts.count,
                                                detail::store_total<Out>{out}, op);
    return out + starts.count;
}

template <class W, class Keys, class Values, class Out, class T = detail::value_of<Values>, class Equal = equal_to<>,
          class Op = plus<>>
MINICU_ANYWHERE Out exclusive_scan_by_key(execution_policy<W> policy, Keys first, Keys last, Values values, Out out,
                                          T initial = T(), Equal equal = Equal(), Op op = Op()) {
    detail::snapshot<bool, W> starts(policy, detail::run_starts<Keys, Equal>{first, equal}, last - first);
    detail::snapshot<detail::value_of<Values>, W> kept(policy, values, starts.count);
    detail::shifted_in_runs<T, detail::value_of<Values>> shifted = {starts.items, kept.items, initial};
    detail::scan_runs<T>(policy, starts.items, shifted, starts.count, detail::store_total<Out>{out}, op);
    return out + starts.count;
}

template <class W, class Keys, class Values, class KeysOut, class TotalsOut, class Equal = equal_to<>,
          class Op = plus<>>
MINICU_ANYWHERE pair<KeysOut, TotalsOut> reduce_by_key(execution_policy<W> policy, Keys first, Keys last, Values values,
                                                       KeysOut keys_out, TotalsOut totals_out, Equal equal = Equal(),
                                                       Op op = Op()) {
    size_t count = last - first;
    if constexpr (detail::may_be_in_place<W, Keys, KeysOut> || detail::may_be_in_place<W, Values, TotalsOut>) {
        if (detail::is_in_place(first, keys_out) || detail::is_in_place(values, totals_out)) {
            detail::snapshot<detail::value_of<Keys>, W> old_keys(policy, first, count);
            detail::snapshot<detail::value_of<Values>, W> old_values(policy, values, count);
            return detail::reduce_runs(policy, old_keys.items, old_values.items, count, keys_out, totals_out, equal,
                                       op);
        }
    }
    return detail::reduce_runs(policy, first, values, count, keys_out, totals_out, equal, op);
}

MINICU_DEDUCE_POLICY(inclusive_scan)
MINICU_DEDUCE_POLICY(exclusive_scan)
MINICU_DEDUCE_POLICY(transform_inclusive_scan)
MINICU_DEDUCE_POLICY(transform_exclusive_scan)
MINICU_DEDUCE_POLICY(inclusive_scan_by_key)
MINICU_DEDUCE_POLICY(exclusive_scan_by_key)
MINICU_DEDUCE_POLICY(reduce_by_key)

} // namespace thrust
