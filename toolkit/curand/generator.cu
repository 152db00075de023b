// The host's generators. Each is many of the device's, on subsequences 0, 1, 2..., which take turns to fill the buffer.
// How many there are, and how much each writes in its turn, is as in cuRAND, since the order of the numbers depends on
// it.
#include <cub/detail/base.h>
#include <curand_kernel.h>
#include <stdlib.h>

struct curandGenerator_st {
    bool is_philox, is_on_host;
    bool is_seeded; // the states agree with `seed` and `offset`
    unsigned long long seed;
    unsigned long long offset;  // counts Philox's values, but XORWOW's turns
    unsigned long long restart; // Philox's offset after a new seed, which in cuRAND grows by 1 for each turn
    cudaStream_t stream;
    void *states;
};

namespace __curand {

using Xorwow = curandStateXORWOW;
using Philox = curandStatePhilox4_32_10;

constexpr unsigned THREADS = 128;
constexpr unsigned XORWOW_STATES = 4096;
constexpr unsigned PHILOX_STATES = 65536;

// ---- Distributions. Each `draw` makes COUNT values. ----

struct Bits {
    static constexpr int COUNT = 1;
    template <class State> MINICU_ANYWHERE void draw(State *state, unsigned *values) { *values = curand(state); }
};

struct Uniform {
    static constexpr int COUNT = 1;
    template <class State> MINICU_ANYWHERE void draw(State *state, float *values) { *values = curand_uniform(state); }
    template <class State> MINICU_ANYWHERE void draw(State *state, double *values) {
        unsigned low = curand(state);
        *values = uniform(low, curand(state));
    }
};

template <class T> struct Normal {
    static constexpr int COUNT = 2;
    T mean, deviation;
    bool is_logarithm;

    template <class State> MINICU_ANYWHERE void draw(State *state, float *values) {
        scale(curand_normal2(state), values);
    }
    template <class State> MINICU_ANYWHERE void draw(State *state, double *values) {
        scale(curand_normal2_double(state), values);
    }
    template <class Pair> MINICU_ANYWHERE void scale(Pair pair, T *values) {
        values[0] = mean + deviation * pair.x;
        values[1] = mean + deviation * pair.y;
        for (int i = 0; i < COUNT && is_logarithm; i++)
            values[i] = exp(values[i]);
    }
};

// ---- What each state does, in a thread of its own or in the host's loop ----

template <class State> struct Seed {
    State *states;
    unsigned state_count;
    unsigned long long seed, turns_so_far;
    unsigned steps_in_turn;

    MINICU_ANYWHERE void operator()(unsigned i) {
        unsigned long long own_turns = turns_so_far / state_count + (i < turns_so_far % state_count);
        curand_init(seed, i, own_turns * steps_in_turn, &states[i]);
    }
};

// A call may start and end in the middle of a turn. A state moves on only when the last value of its turn is used.
template <class State, int TURN, class T, class Distribution> struct Fill {
    State *states;
    unsigned state_count;
    unsigned first_state; // whose turn it is
    unsigned skipped;     // the values of that turn which an earlier call has used
    T *output;
    size_t count;
    Distribution distribution;

    MINICU_ANYWHERE void operator()(unsigned i) {
        State *home = &states[(first_state + i) % state_count];
        State state = *home;
        size_t end = skipped + count;
        for (size_t start = (size_t)i * TURN; start < end; start += (size_t)state_count * TURN) {
            State after = state;
            T values[TURN];
#pragma unroll
            for (int k = 0; k < TURN; k += Distribution::COUNT)
                distribution.draw(&after, values + k);
#pragma unroll
            for (int k = 0; k < TURN; k++)
                if (start + k >= skipped && start + k < end)
                    output[start + k - skipped] = values[k];
            if (start + TURN <= end)
                state = after;
        }
        *home = state;
    }
};

template <class Work> __global__ void each_state(unsigned count, Work work) {
    if (cub::detail::grid_rank() < count)
        work(cub::detail::grid_rank());
}

template <class Work> static curandStatus_t run(curandGenerator_t g, unsigned count, Work work) {
    if (g->is_on_host) {
        for (unsigned i = 0; i < count; i++)
            work(i);
        return CURAND_STATUS_SUCCESS;
    }
    unsigned blocks = cub::detail::divide_up(count, THREADS);
    cudaError_t error = cub::detail::launch(each_state<Work>, blocks, THREADS, g->stream, count, work);
    return error ? CURAND_STATUS_LAUNCH_FAILURE : CURAND_STATUS_SUCCESS;
}

template <class State, int TURN, class T, class Distribution>
static curandStatus_t fill(curandGenerator_t g, unsigned state_count, unsigned long long turns_so_far, unsigned skipped,
                           T *output, size_t count, Distribution distribution) {
    unsigned first_state = turns_so_far % state_count;
    Fill<State, TURN, T, Distribution> work = {
        static_cast<State *>(g->states), state_count, first_state, skipped, output, count, distribution};
    return run(g, cub::detail::smaller(cub::detail::divide_up(skipped + count, TURN), state_count), work);
}

template <class T, class Distribution>
static curandStatus_t generate(curandGenerator_t g, T *output, size_t count, Distribution distribution) {
    if (!g)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (!g->is_philox && count % Distribution::COUNT != 0)
        return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    if (count == 0)
        return CURAND_STATUS_SUCCESS;
    if (curandStatus_t status = curandGenerateSeeds(g))
        return status;
    unsigned long long offset = g->offset;
    if (g->is_philox) {
        g->offset += count;
        g->restart += (offset % 4 + count) / 4;
        return fill<Philox, 4>(g, PHILOX_STATES, offset / 4, offset % 4, output, count, distribution);
    }
    g->offset += count / Distribution::COUNT;
    return fill<Xorwow, Distribution::COUNT>(g, XORWOW_STATES, offset, 0, output, count, distribution);
}

static curandStatus_t create(curandGenerator_t *generator, curandRngType_t type, bool is_on_host) {
    bool is_philox = type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
    if (!is_philox && type != CURAND_RNG_PSEUDO_DEFAULT && type != CURAND_RNG_PSEUDO_XORWOW)
        return CURAND_STATUS_TYPE_ERROR;
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    curandGenerator_t g = static_cast<curandGenerator_t>(calloc(1, sizeof *g));
    if (!g)
        return CURAND_STATUS_ALLOCATION_FAILED;
    g->is_philox = is_philox;
    g->is_on_host = is_on_host;
    size_t bytes = is_philox ? PHILOX_STATES * sizeof(Philox) : XORWOW_STATES * sizeof(Xorwow);
    if (is_on_host)
        g->states = malloc(bytes);
    else
        cudaMalloc(&g->states, bytes);
    if (!g->states) {
        free(g);
        return CURAND_STATUS_ALLOCATION_FAILED;
    }
    *generator = g;
    return CURAND_STATUS_SUCCESS;
}

} // namespace __curand

using namespace __curand;

curandStatus_t curandCreateGenerator(curandGenerator_t *g, curandRngType_t type) { return create(g, type, false); }
curandStatus_t curandCreateGeneratorHost(curandGenerator_t *g, curandRngType_t type) { return create(g, type, true); }

curandStatus_t curandDestroyGenerator(curandGenerator_t g) {
    if (!g)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (g->is_on_host)
        free(g->states);
    else
        cudaFree(g->states);
    free(g);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetVersion(int *version) {
    *version = CURAND_VERSION;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t g, cudaStream_t stream) {
    if (!g)
        return CURAND_STATUS_NOT_INITIALIZED;
    g->stream = stream;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t g, curandOrdering_t ordering) {
    if (!g)
        return CURAND_STATUS_NOT_INITIALIZED;
    bool is_known = ordering == CURAND_ORDERING_PSEUDO_BEST || ordering == CURAND_ORDERING_PSEUDO_DEFAULT;
    return is_known ? CURAND_STATUS_SUCCESS : CURAND_STATUS_OUT_OF_RANGE;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t g, unsigned long long seed) {
    if (!g)
        return CURAND_STATUS_NOT_INITIALIZED;
    g->seed = seed;
    if (g->is_philox && g->restart > 0)
        g->offset = g->restart;
    g->is_seeded = false;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t g, unsigned long long offset) {
    if (!g)
        return CURAND_STATUS_NOT_INITIALIZED;
    g->offset = g->restart = offset;
    g->is_seeded = false;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGenerateSeeds(curandGenerator_t g) {
    if (!g)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (g->is_seeded)
        return CURAND_STATUS_SUCCESS;
    g->is_seeded = true;
    if (g->is_philox)
        return run(g, PHILOX_STATES, Seed<Philox>{(Philox *)g->states, PHILOX_STATES, g->seed, g->offset / 4, 4});
    return run(g, XORWOW_STATES, Seed<Xorwow>{(Xorwow *)g->states, XORWOW_STATES, g->seed, g->offset, 1});
}

curandStatus_t curandGenerate(curandGenerator_t g, unsigned *output, size_t count) {
    return generate(g, output, count, Bits());
}
curandStatus_t curandGenerateUniform(curandGenerator_t g, float *output, size_t count) {
    return generate(g, output, count, Uniform());
}
curandStatus_t curandGenerateUniformDouble(curandGenerator_t g, double *output, size_t count) {
    return generate(g, output, count, Uniform());
}

curandStatus_t curandGenerateNormal(curandGenerator_t g, float *output, size_t count, float mean, float deviation) {
    return generate(g, output, count, Normal<float>{mean, deviation, false});
}
curandStatus_t curandGenerateNormalDouble(curandGenerator_t g, double *output, size_t count, double mean,
                                          double deviation) {
    return generate(g, output, count, Normal<double>{mean, deviation, false});
}
curandStatus_t curandGenerateLogNormal(curandGenerator_t g, float *output, size_t count, float mean, float deviation) {
    return generate(g, output, count, Normal<float>{mean, deviation, true});
}
curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t g, double *output, size_t count, double mean,
                                             double deviation) {
    return generate(g, output, count, Normal<double>{mean, deviation, true});
}
