// What the tests of the libraries share: repeatable inputs, and a short way to print a long result.
#pragma once

#include <cstdio>
#include <vector>

// Whole numbers from `low` on, of `range` kinds. Their sums are exact even as floats, in whatever order they are added.
template <class T> std::vector<T> numbers(size_t count, int low, int range, unsigned seed = 1) {
    std::vector<T> items;
    for (size_t i = 0; i < count; i++) {
        seed = seed * 1664525 + 1013904223;
        items.push_back(T(low + int((seed >> 8) % range)));
    }
    return items;
}

// The length, the first items, and a hash that depends on each item and on its place.
template <class Items> void show(const char *name, const Items &items) {
    unsigned long long hash = 0;
    printf("%s: %zu:", name, items.size());
    for (size_t i = 0; i < items.size(); i++) {
        double item = items[i];
        hash = hash * 1000003 + (long long)(item * 16);
        if (i < 5)
            printf(" %.10g", item + 0); // which makes 0 of -0
    }
    printf(" #%08x\n", unsigned(hash ^ hash >> 32));
}

template <class T> struct Buffer {
    T *items = nullptr;
    size_t count;

    explicit Buffer(size_t count) : count(count) {
        cudaMalloc(&items, count * sizeof(T));
    }
    Buffer(const std::vector<T> &values) : Buffer(values.size()) {
        cudaMemcpy(items, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
    }
    Buffer(const Buffer &) = delete;
    ~Buffer() {
        cudaFree(items);
    }
    operator T *() const {
        return items;
    }
    std::vector<T> read() const {
        std::vector<T> values(count);
        cudaMemcpy(values.data(), items, count * sizeof(T), cudaMemcpyDeviceToHost);
        return values;
    }
};
