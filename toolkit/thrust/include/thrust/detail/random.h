// Random numbers for both sides: the "minimal standard" generator, and three distributions.
#pragma once

#include <cub/detail/base.h>
#include <limits>
#include <math.h>

namespace thrust {
namespace random {
namespace detail {

// x = x * MULTIPLIER mod (2^31 - 1), after Park and Miller.
template <unsigned MULTIPLIER> class lehmer_engine {
    static constexpr unsigned MODULUS = 2147483647;
    unsigned state;

    MINICU_ANYWHERE static unsigned multiply(unsigned long long a, unsigned b) { return a * b % MODULUS; }

  public:
    using result_type = unsigned;
    static constexpr unsigned min = 1, max = MODULUS - 1, default_seed = 1;

    MINICU_ANYWHERE explicit lehmer_engine(unsigned value = default_seed) { seed(value); }
    MINICU_ANYWHERE void seed(unsigned value = default_seed) { state = value % MODULUS == 0 ? 1 : value % MODULUS; }
    MINICU_ANYWHERE unsigned operator()() { return state = multiply(state, MULTIPLIER); }
    MINICU_ANYWHERE bool operator==(const lehmer_engine &other) const { return state == other.state; }
    MINICU_ANYWHERE bool operator!=(const lehmer_engine &other) const { return state != other.state; }

    // By repeated squaring, so that each thread can quickly find its own place in one sequence.
    MINICU_ANYWHERE void discard(unsigned long long count) {
        for (unsigned power = MULTIPLIER; count != 0; count /= 2, power = multiply(power, power))
            if (count % 2 != 0)
                state = multiply(state, power);
    }
};

// What the uniform distributions share.
template <class T> class interval {
    T low, high;

  public:
    using result_type = T;
    MINICU_ANYWHERE interval(T low, T high) : low(low), high(high) {}
    MINICU_ANYWHERE T a() const { return low; }
    MINICU_ANYWHERE T b() const { return high; }
    MINICU_ANYWHERE T min() const { return low; }
    MINICU_ANYWHERE T max() const { return high; }
    MINICU_ANYWHERE void reset() {}
};

} // namespace detail

using minstd_rand0 = detail::lehmer_engine<16807>;
using minstd_rand = detail::lehmer_engine<48271>;
using default_random_engine = minstd_rand;

// From `low` up to `high`, but not with it.
template <class Real = double> struct uniform_real_distribution : detail::interval<Real> {
    MINICU_ANYWHERE explicit uniform_real_distribution(Real low = 0, Real high = 1)
        : detail::interval<Real>(low, high) {}

    template <class Engine> MINICU_ANYWHERE Real operator()(Engine &engine) const {
        Real fraction = Real(engine() - Engine::min) / (Real(1) + Real(Engine::max - Engine::min));
        return fraction * (this->b() - this->a()) + this->a();
    }
};

// From `low` to `high`, with both.
template <class Integer = int> struct uniform_int_distribution : detail::interval<Integer> {
    MINICU_ANYWHERE explicit uniform_int_distribution(Integer low = 0,
                                                      Integer high = std::numeric_limits<Integer>::max())
        : detail::interval<Integer>(low, high) {}

    template <class Engine> MINICU_ANYWHERE Integer operator()(Engine &engine) const {
        uniform_real_distribution<double> real(double(this->a()), double(this->b()) + 1);
        return Integer(real(engine));
    }
};

template <class Real = double> class normal_distribution {
    Real middle, deviation;

  public:
    using result_type = Real;
    MINICU_ANYWHERE explicit normal_distribution(Real mean = 0, Real deviation = 1)
        : middle(mean), deviation(deviation) {}
    MINICU_ANYWHERE Real mean() const { return middle; }
    MINICU_ANYWHERE Real stddev() const { return deviation; }
    MINICU_ANYWHERE void reset() {}

    // The inverse of the cumulative distribution. The upper half mirrors the lower, where small values are exact.
    template <class Engine> MINICU_ANYWHERE Real operator()(Engine &engine) const {
        constexpr unsigned RANGE = Engine::max - Engine::min;
        constexpr Real STEP = Real(1) / Real(RANGE);
        unsigned drawn = engine() - Engine::min;
        bool is_upper = drawn > RANGE / 2;
        Real tail = (is_upper ? RANGE - drawn : drawn) * STEP + STEP / 2;
        return middle + deviation * Real(is_upper ? M_SQRT2 : -M_SQRT2) * erfcinv(2 * tail);
    }
};

} // namespace random

using random::default_random_engine;
using random::minstd_rand;
using random::minstd_rand0;
using random::normal_distribution;
using random::uniform_int_distribution;
using random::uniform_real_distribution;

} // namespace thrust
