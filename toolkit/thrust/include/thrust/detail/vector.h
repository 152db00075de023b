// The vectors. They are for host code, which hands a kernel raw_pointer_cast(v.data()).
#pragma once

#include <initializer_list>
#include <stdexcept>
#include <thrust/detail/copy.h>
#include <vector>

#ifdef __CUDA_ARCH__

// Device code may name a vector's types, or be a method of a class that has a vector, but can call nothing of it.
namespace thrust {

template <class T> class device_vector {
    T *items;
    size_t length, room;

  public:
    using value_type = T;
    using size_type = size_t;
    using difference_type = ptrdiff_t;
    using pointer = device_ptr<T>;
    using iterator = device_ptr<T>;
    using const_iterator = device_ptr<const T>;

    size_t size() const;
    pointer data() const;
    iterator begin() const;
    iterator end() const;
    T &operator[](size_t) const;
};

} // namespace thrust

#else

namespace thrust {
namespace detail {

template <class It> using if_iterator = typename std::enable_if<!std::is_arithmetic<It>::value>::type;

// A parameter that nobody passes. Its default says which of the user's lines has called, for findings to name.
using caller = const __minicu_library_call &;
#define MINICU_CALLER __minicu_library_call(__builtin_FILE(), __builtin_LINE())

// An operator can have no default argument, but the conversion of its operand can.
struct subscript {
    size_t value;
    template <class Number> subscript(const Number &number, caller = MINICU_CALLER) : value(number) {}
};

template <template <class> class Pointer> constexpr cudaMemoryType memory_type = cudaMemoryTypeDevice;
template <> inline constexpr cudaMemoryType memory_type<universal_ptr> = cudaMemoryTypeManaged;
template <> inline constexpr cudaMemoryType memory_type<pinned_ptr> = cudaMemoryTypeHost;

// `Pointer` is device_ptr, or one of those two. When the vector grows, its items move as bytes.
template <class T, template <class> class Pointer> class vector_base {
  public:
    using value_type = T;
    using size_type = size_t;
    using difference_type = ptrdiff_t;
    using pointer = Pointer<T>;
    using const_pointer = Pointer<const T>;
    using iterator = pointer;
    using const_iterator = const_pointer;
    using reverse_iterator = thrust::reverse_iterator<iterator>;
    using const_reverse_iterator = thrust::reverse_iterator<const_iterator>;
    using reference = typename pointer::reference;
    using const_reference = typename const_pointer::reference;

    // The others delegate to the first, so that the destructor runs if they throw.
    vector_base() {}
    explicit vector_base(size_t count, caller = MINICU_CALLER) : vector_base() { resize(count); }
    vector_base(size_t count, const T &value, caller = MINICU_CALLER) : vector_base() { resize(count, value); }
    template <class It, class = if_iterator<It>>
    vector_base(It first, It last, caller = MINICU_CALLER) : vector_base() {
        assign(first, last);
    }
    vector_base(std::initializer_list<T> values, caller = MINICU_CALLER) : vector_base(values.begin(), values.end()) {}
    vector_base(const vector_base &other, caller = MINICU_CALLER) : vector_base(other.begin(), other.end()) {}
    template <class U, template <class> class P>
    vector_base(const vector_base<U, P> &other, caller = MINICU_CALLER) : vector_base(other.begin(), other.end()) {}
    template <class U, class Allocator>
    vector_base(const std::vector<U, Allocator> &other, caller = MINICU_CALLER)
        : vector_base(other.begin(), other.end()) {}
    vector_base(vector_base &&other) noexcept { swap(other); }

    ~vector_base() {
        try {
            clear();
        } catch (const system_error &) { // the device has failed, and the program will hear of it elsewhere
        }
        if (memory_type<Pointer> == cudaMemoryTypeHost)
            cudaFreeHost(items);
        else
            cudaFree(items);
    }

    // A vector that is large enough keeps its memory, and so a pointer into it stays good.
    vector_base &operator=(const vector_base &other) { return this == &other ? *this : take(other); }
    template <class U, template <class> class P> vector_base &operator=(const vector_base<U, P> &other) {
        return take(other);
    }
    template <class U, class Allocator> vector_base &operator=(const std::vector<U, Allocator> &other) {
        return take(other);
    }
    vector_base &operator=(std::initializer_list<T> values) { return take(values); }
    vector_base &operator=(vector_base &&other) noexcept {
        vector_base(static_cast<vector_base &&>(other)).swap(*this);
        return *this;
    }

    size_t size() const { return length; }
    size_t capacity() const { return room; }
    size_t max_size() const { return size_t(-1) / sizeof(T); }
    bool empty() const { return length == 0; }

    pointer data() { return pointer(items); }
    const_pointer data() const { return const_pointer(items); }
    iterator begin() { return data(); }
    iterator end() { return data() + length; }
    const_iterator begin() const { return data(); }
    const_iterator end() const { return data() + length; }
    const_iterator cbegin() const { return begin(); }
    const_iterator cend() const { return end(); }
    reverse_iterator rbegin() { return reverse_iterator(end()); }
    reverse_iterator rend() { return reverse_iterator(begin()); }
    const_reverse_iterator rbegin() const { return const_reverse_iterator(end()); }
    const_reverse_iterator rend() const { return const_reverse_iterator(begin()); }
    const_reverse_iterator crbegin() const { return rbegin(); }
    const_reverse_iterator crend() const { return rend(); }

    reference operator[](subscript i) { return begin()[i.value]; }
    const_reference operator[](subscript i) const { return begin()[i.value]; }
    reference front() { return begin()[0]; }
    const_reference front() const { return begin()[0]; }
    reference back() { return end()[-1]; }
    const_reference back() const { return end()[-1]; }

    void reserve(size_t count, caller = MINICU_CALLER) {
        if (count > room)
            move_to_room_for(count);
    }
    void shrink_to_fit(caller = MINICU_CALLER) {
        if (length < room)
            move_to_room_for(length);
    }

    void resize(size_t count, caller = MINICU_CALLER) {
        if (count <= length)
            return truncate(count);
        T *added = grow_to(count);
        if constexpr (std::is_trivially_default_constructible<T>::value)
            finish(device, cudaMemsetAsync((void *)added, 0, (count - length) * sizeof(T), 0));
        else
            detail::repeat(device, count - length, construct<T, NullType>{added, {}});
        length = count;
    }
    void resize(size_t count, const T &value, caller = MINICU_CALLER) {
        if (count <= length)
            return truncate(count);
        constant_iterator<T> values(value); // `value` may be one of the items, which are about to move
        detail::repeat(device, count - length, construct<T, constant_iterator<T>>{grow_to(count), values});
        length = count;
    }
    void clear() { truncate(0); }

    void assign(size_t count, T value, caller = MINICU_CALLER) {
        clear();
        resize(count, value);
    }
    template <class It, class = if_iterator<It>> void assign(It first, It last, caller = MINICU_CALLER) {
        clear();
        append(first, last);
    }

    void push_back(T value, caller = MINICU_CALLER) { append(&value, &value + 1); }
    void pop_back() { truncate(length - 1); }

    template <class It, class = if_iterator<It>>
    iterator insert(const_iterator place, It first, It last, caller = MINICU_CALLER) {
        size_t index = place - cbegin();
        vector_base rest(first, last);
        rest.append(place, cend());
        truncate(index);
        append(rest.begin(), rest.end());
        return begin() + index;
    }
    iterator insert(const_iterator place, size_t count, const T &value, caller = MINICU_CALLER) {
        return insert(place, constant_iterator<T>(value), constant_iterator<T>(value, count));
    }
    iterator insert(const_iterator place, T value, caller = MINICU_CALLER) { return insert(place, &value, &value + 1); }

    iterator erase(const_iterator first, const_iterator last, caller = MINICU_CALLER) {
        size_t index = first - cbegin();
        vector_base rest(last, cend());
        truncate(index);
        append(rest.begin(), rest.end());
        return begin() + index;
    }
    iterator erase(const_iterator place, caller = MINICU_CALLER) { return erase(place, place + 1); }

    void swap(vector_base &other) noexcept {
        std::swap(items, other.items);
        std::swap(length, other.length);
        std::swap(room, other.room);
    }

  private:
    T *items = nullptr;
    size_t length = 0, room = 0;

    void move_to_room_for(size_t count) {
        if (count > max_size())
            throw std::length_error("the vector would be too long");
        vector_base moved;
        moved.items = static_cast<T *>(allocate(count * sizeof(T), memory_type<Pointer>));
        copy_bytes(moved.items, items, length * sizeof(T));
        std::swap(items, moved.items);
        room = count;
    }

    // Returns where the new items go.
    T *grow_to(size_t count) {
        if (count > room)
            move_to_room_for(count > 2 * room ? count : 2 * room);
        return items + length;
    }

    void truncate(size_t count) {
        if constexpr (!std::is_trivially_destructible<T>::value)
            detail::repeat(device, length - count, destroy<T>{items + count});
        length = count;
    }

    template <class It> void append(It first, It last) {
        using Category = typename std::iterator_traits<It>::iterator_category;
        if constexpr (std::is_same<Category, std::input_iterator_tag>::value) { // which can be read only once
            std::vector<T> all(first, last);
            append(all.begin(), all.end());
        } else {
            size_t count = std::distance(first, last);
            T *added = grow_to(length + count);
            if constexpr (memory_of<It>::value == HOST_MEMORY || is_plain_copy<It, T *>::value)
                thrust::copy(first, last, device_ptr<T>(added));
            else
                detail::repeat(device, count, construct<T, It>{added, first});
            length += count;
        }
    }

    template <class Range> vector_base &take(const Range &other) {
        assign(other.begin(), other.end(), __minicu_library_call(nullptr, 0));
        return *this;
    }
};

} // namespace detail

template <class T> struct device_vector : detail::vector_base<T, device_ptr> {
    using detail::vector_base<T, device_ptr>::vector_base;
    using detail::vector_base<T, device_ptr>::operator=;
    device_vector() = default;
    device_vector(device_vector &&) = default;
    device_vector(const device_vector &other, detail::caller = MINICU_CALLER)
        : device_vector(other.begin(), other.end()) {}
    device_vector &operator=(const device_vector &) = default;
    device_vector &operator=(device_vector &&) = default;
};

template <class T> using universal_vector = detail::vector_base<T, universal_ptr>;
template <class T> using universal_host_pinned_vector = detail::vector_base<T, detail::pinned_ptr>;

// A std::vector that can also be made from one on the device.
template <class T, class Allocator = std::allocator<T>> class host_vector : public std::vector<T, Allocator> {
    using base = std::vector<T, Allocator>;

  public:
    host_vector() = default;
    explicit host_vector(size_t count) : base(count) {}
    host_vector(size_t count, const T &value) : base(count, value) {}
    host_vector(std::initializer_list<T> values) : base(values) {}
    template <class It, class = detail::if_iterator<It>>
    host_vector(It first, It last, detail::caller = MINICU_CALLER) {
        assign(first, last);
    }
    template <class U, class A> host_vector(const std::vector<U, A> &other) : base(other.begin(), other.end()) {}
    template <class U, template <class> class P>
    host_vector(const detail::vector_base<U, P> &other, detail::caller = MINICU_CALLER) {
        *this = other;
    }

    template <class U, template <class> class P> host_vector &operator=(const detail::vector_base<U, P> &other) {
        assign(other.begin(), other.end(), __minicu_library_call(nullptr, 0));
        return *this;
    }

    void assign(size_t count, const T &value) { base::assign(count, value); }
    template <class It, class = detail::if_iterator<It>>
    void assign(It first, It last, detail::caller = MINICU_CALLER) {
        if constexpr (detail::memory_of<It>::value != detail::DEVICE_MEMORY) {
            base::assign(first, last);
        } else if constexpr (std::is_trivially_default_constructible<T>::value) {
            this->resize(last - first);
            thrust::copy(first, last, this->begin());
        } else {
            detail::storage<detail::value_of<It>, detail::in_this_thread> row(host, last - first);
            base::assign(row.items, thrust::copy(first, last, row.items));
        }
    }
};

#undef MINICU_CALLER

namespace detail {
struct flag {
    bool value;
    flag(bool value = false) : value(value) {}
    operator bool() const { return value; }
};
} // namespace detail

// A std::vector<bool> packs its items into bits. Thrust's is an array like any other, which cudaMemcpy can take.
template <> class host_vector<bool> : public host_vector<detail::flag> {
    using flags = host_vector<detail::flag>;
    flags::const_iterator flag_at(const bool *place) const { return flags::begin() + (place - data()); }
    bool *item_at(flags::iterator place) { return data() + (place - flags::begin()); }

  public:
    using value_type = bool;
    using reference = bool &;
    using const_reference = const bool &;
    using pointer = bool *;
    using const_pointer = const bool *;
    using iterator = bool *;
    using const_iterator = const bool *;
    using flags::flags;

    bool *data() { return reinterpret_cast<bool *>(flags::data()); }
    const bool *data() const { return reinterpret_cast<const bool *>(flags::data()); }
    bool *begin() { return data(); }
    bool *end() { return data() + size(); }
    const bool *begin() const { return data(); }
    const bool *end() const { return data() + size(); }
    const bool *cbegin() const { return begin(); }
    const bool *cend() const { return end(); }

    bool &operator[](size_t i) { return data()[i]; }
    const bool &operator[](size_t i) const { return data()[i]; }
    bool &front() { return *begin(); }
    const bool &front() const { return *begin(); }
    bool &back() { return end()[-1]; }
    const bool &back() const { return end()[-1]; }

    template <class... What> bool *insert(const bool *place, What... what) {
        return item_at(flags::insert(flag_at(place), what...));
    }
    bool *erase(const bool *first, const bool *last) { return item_at(flags::erase(flag_at(first), flag_at(last))); }
    bool *erase(const bool *place) { return erase(place, place + 1); }
};

namespace detail {

template <class T, template <class> class P, class U, class A>
bool operator==(const vector_base<T, P> &a, const std::vector<U, A> &b) {
    host_vector<T> items = a;
    return std::equal(items.begin(), items.end(), b.begin(), b.end());
}
template <class T, template <class> class P, class U, class A>
bool operator==(const std::vector<U, A> &a, const vector_base<T, P> &b) {
    return b == a;
}
template <class T, template <class> class P, class U, template <class> class Q>
bool operator==(const vector_base<T, P> &a, const vector_base<U, Q> &b) {
    return a == host_vector<U>(b);
}
template <class T, template <class> class P, class Other> bool operator!=(const vector_base<T, P> &a, const Other &b) {
    return !(a == b);
}
template <class T, template <class> class P, class U, class A>
bool operator!=(const std::vector<U, A> &a, const vector_base<T, P> &b) {
    return !(b == a);
}

} // namespace detail
} // namespace thrust

#endif
