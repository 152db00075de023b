// Reductions and scans within a warp, by shuffles. They keep the order of the lanes, so an operator need not commute.
#pragma once

#include <cub/detail/base.h>

namespace cub {
namespace detail {

// Some lanes in a row that work together: a whole warp, or a part of one.
struct Team {
    int first_lane, size;
    int rank; // the calling thread's

    // The caller's, when a warp is cut into teams of `size`. Unless that divides 32, there is only the first.
    __device__ static Team of(int size) {
        int rank = WARP % size == 0 ? lane_rank() % size : lane_rank();
        return {lane_rank() - rank, size, rank};
    }

    // Past either end of the team, this gives the caller's own value.
    template <class T> __device__ T value_of(int other, const T &value) const {
        bool is_member = other >= 0 && other < size;
        return shuffle(first_lanes(size) << first_lane, value, first_lane + (is_member ? other : rank));
    }

    // Of the first `count` members' values. Only the first member gets the result.
    template <class T, class Op> __device__ T reduce(T value, Op op, int count) const {
#pragma unroll
        for (int distance = 1; distance < WARP; distance *= 2) {
            if (distance >= size)
                break;
            bool has_partner = rank + distance < count; // the block may end before the team does
            T later = value_of(has_partner ? rank + distance : rank, value);
            if (has_partner)
                value = op(value, later);
        }
        return value;
    }

    // Hillis and Steele's: after each step, a value covers twice as many of the members up to its own.
    template <class T, class Op> __device__ T inclusive_scan(T value, Op op) const {
#pragma unroll
        for (int distance = 1; distance < WARP; distance *= 2) {
            if (distance >= size)
                break;
            T earlier = value_of(rank - distance, value);
            if (rank >= distance)
                value = op(earlier, value);
        }
        return value;
    }
};

} // namespace detail

template <class T, int LANES = detail::WARP> class WarpReduce {
  public:
    struct TempStorage {}; // shuffles need none
    __device__ WarpReduce(TempStorage &) {}

    template <class Op> __device__ T Reduce(T input, Op op, int valid_items = LANES) {
        return detail::Team::of(LANES).reduce(input, op, valid_items < LANES ? valid_items : LANES);
    }
    __device__ T Sum(T input, int valid_items = LANES) { return Reduce(input, cub::Sum(), valid_items); }
    __device__ T Min(T input, int valid_items = LANES) { return Reduce(input, cub::Min(), valid_items); }
    __device__ T Max(T input, int valid_items = LANES) { return Reduce(input, cub::Max(), valid_items); }

    // Left out, these would look like the user's mistake.
#define MINICU_REFUSE(name)                                                                                            \
    template <class Flag, class... Op> __device__ T name(T input, Flag, Op...) {                                       \
        static_assert(sizeof(Flag) == 0, "a segmented reduction is not supported");                                    \
        return input;                                                                                                  \
    }
    MINICU_REFUSE(HeadSegmentedSum)
    MINICU_REFUSE(TailSegmentedSum)
    MINICU_REFUSE(HeadSegmentedReduce)
    MINICU_REFUSE(TailSegmentedReduce)
#undef MINICU_REFUSE
};

template <class T, int LANES = detail::WARP> class WarpScan {
    detail::Team team = detail::Team::of(LANES);

  public:
    struct TempStorage {};
    __device__ WarpScan(TempStorage &) {}

    __device__ T Broadcast(T input, unsigned from_lane) { return team.value_of(from_lane, input); }

    template <class Op> __device__ void InclusiveScan(T input, T &output, Op op) {
        output = team.inclusive_scan(input, op);
    }
    template <class Op> __device__ void InclusiveScan(T input, T &output, Op op, T &total) {
        InclusiveScan(input, output, op);
        total = Broadcast(output, LANES - 1);
    }

    template <class Op> __device__ void InclusiveScan(T input, T &output, T initial, Op op, T &total) {
        InclusiveScan(input, output, op, total);
        output = op(initial, output);
    }
    template <class Op> __device__ void InclusiveScan(T input, T &output, T initial, Op op) {
        InclusiveScan(input, output, initial, op, input);
    }

    // With no initial value, the first lane's output means nothing.
    template <class Op> __device__ void ExclusiveScan(T input, T &output, Op op, T &total) {
        InclusiveScan(input, input, op, total);
        output = team.value_of(team.rank - 1, input);
    }
    template <class Op> __device__ void ExclusiveScan(T input, T &output, Op op) {
        ExclusiveScan(input, output, op, input);
    }
    template <class Op> __device__ void ExclusiveScan(T input, T &output, T initial, Op op, T &total) {
        ExclusiveScan(input, output, op, total);
        output = team.rank == 0 ? initial : T(op(initial, output));
    }
    template <class Op> __device__ void ExclusiveScan(T input, T &output, T initial, Op op) {
        ExclusiveScan(input, output, initial, op, input);
    }

    template <class Op> __device__ void Scan(T input, T &inclusive, T &exclusive, Op op) {
        InclusiveScan(input, inclusive, op);
        exclusive = team.value_of(team.rank - 1, inclusive);
    }
    template <class Op> __device__ void Scan(T input, T &inclusive, T &exclusive, T initial, Op op) {
        InclusiveScan(input, inclusive, initial, op);
        T before = team.value_of(team.rank - 1, inclusive);
        exclusive = team.rank == 0 ? initial : before;
    }

    __device__ void InclusiveSum(T input, T &output) { InclusiveScan(input, output, cub::Sum()); }
    __device__ void InclusiveSum(T input, T &output, T &total) { InclusiveScan(input, output, cub::Sum(), total); }
    __device__ void ExclusiveSum(T input, T &output) { ExclusiveScan(input, output, T(), cub::Sum()); }
    __device__ void ExclusiveSum(T input, T &output, T &total) { ExclusiveScan(input, output, T(), cub::Sum(), total); }
};

} // namespace cub
