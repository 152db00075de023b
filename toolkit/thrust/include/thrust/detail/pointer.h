// A pointer whose type says that it is to device memory, so that an algorithm knows where to run.
#pragma once

#include <iosfwd>
#include <thrust/detail/error.h>
#include <thrust/detail/iterator.h>

namespace thrust {

template <class T> class device_ptr;

#ifdef __CUDA_ARCH__

template <class T> using device_reference = typename std::add_lvalue_reference<T>::type;

#else

// What host code has in place of a T &. Each read and each write is a copy to or from the device.
template <class T> class device_reference {
    T *address;

  public:
    using value_type = typename std::remove_cv<T>::type;

    explicit device_reference(device_ptr<T> pointer) : address(pointer.get()) {}
    device_reference(const device_reference &) = default;
    template <class U, class = typename std::enable_if<std::is_convertible<U *, T *>::value>::type>
    device_reference(const device_reference<U> &other) : device_reference(&other) {}

    device_ptr<T> operator&() const { return device_ptr<T>(address); }
    operator value_type() const { return detail::read_device(address); }

    const device_reference &operator=(const value_type &value) const {
        static_assert(!std::is_const<T>::value, "this assigns to a constant");
        detail::copy_bytes(address, __builtin_addressof(value), sizeof(T), cudaMemcpyHostToDevice);
        return *this;
    }
    const device_reference &operator=(const device_reference &other) const { return *this = value_type(other); }
    template <class U> const device_reference &operator=(const device_reference<U> &other) const {
        return *this = value_type(typename device_reference<U>::value_type(other));
    }

#define MINICU_UPDATE(op)                                                                                              \
    const device_reference &operator op(const value_type &operand) const {                                             \
        value_type value = *this;                                                                                      \
        value op operand;                                                                                              \
        return *this = value;                                                                                          \
    }
    MINICU_UPDATE(+=)
    MINICU_UPDATE(-=)
    MINICU_UPDATE(*=)
    MINICU_UPDATE(/=)
    MINICU_UPDATE(%=)
    MINICU_UPDATE(&=)
    MINICU_UPDATE(|=)
    MINICU_UPDATE(^=)
    MINICU_UPDATE(<<=)
    MINICU_UPDATE(>>=)
#undef MINICU_UPDATE

    const device_reference &operator++() const { return *this += 1; }
    const device_reference &operator--() const { return *this -= 1; }
    value_type operator++(int) const { return exchange(value_type(*this) + 1); }
    value_type operator--(int) const { return exchange(value_type(*this) - 1); }

    value_type exchange(const value_type &value) const {
        value_type old = *this;
        *this = value;
        return old;
    }

    template <class Char, class Traits>
    friend std::basic_ostream<Char, Traits> &operator<<(std::basic_ostream<Char, Traits> &out, device_reference r) {
        return out << value_type(r);
    }
};

template <class T> void swap(device_reference<T> a, device_reference<T> b) { a = b.exchange(a); }

#endif

namespace detail {

template <class Derived, class T> class pointer_base : public stepper<Derived, T *> {
  public:
    using value_type = typename std::remove_cv<T>::type;
    using needed_memory = std::integral_constant<int, DEVICE_MEMORY>;

    MINICU_ANYWHERE explicit pointer_base(T *address) : stepper<Derived, T *>(address) {}
    MINICU_ANYWHERE T *get() const { return this->base(); }
    MINICU_ANYWHERE T *operator->() const { return get(); }
    MINICU_ANYWHERE explicit operator bool() const { return get() != nullptr; }
    MINICU_ANYWHERE friend bool operator==(const Derived &p, decltype(nullptr)) { return !p; }
    MINICU_ANYWHERE friend bool operator!=(const Derived &p, decltype(nullptr)) { return bool(p); }
    MINICU_ANYWHERE friend bool operator==(decltype(nullptr), const Derived &p) { return !p; }
    MINICU_ANYWHERE friend bool operator!=(decltype(nullptr), const Derived &p) { return bool(p); }
};

template <class From, class To> using if_converts = typename std::enable_if<std::is_convertible<From, To>::value>::type;

} // namespace detail

template <class T> class device_ptr : public detail::pointer_base<device_ptr<T>, T> {
    using base_type = detail::pointer_base<device_ptr, T>;

  public:
    using reference = device_reference<T>;

    MINICU_ANYWHERE device_ptr(decltype(nullptr) = nullptr) : base_type(nullptr) {}
    template <class U> MINICU_ANYWHERE explicit device_ptr(U *address) : base_type(static_cast<T *>(address)) {}
    template <class U, class = detail::if_converts<U *, T *>>
    MINICU_ANYWHERE device_ptr(const device_ptr<U> &other) : base_type(other.get()) {}

    MINICU_ANYWHERE reference operator[](ptrdiff_t i) const {
#ifdef __CUDA_ARCH__
        return this->get()[i];
#else
        return reference(*this + i);
#endif
    }
};

template <class T> device_ptr(T *) -> device_ptr<T>;

// To managed memory: algorithms run on the device, and the host may follow it too.
template <class T> class universal_ptr : public detail::pointer_base<universal_ptr<T>, T> {
    using base_type = detail::pointer_base<universal_ptr, T>;

  public:
    using reference = T &;

    MINICU_ANYWHERE explicit universal_ptr(T *address = nullptr) : base_type(address) {}
    template <class U, class = detail::if_converts<U *, T *>>
    MINICU_ANYWHERE universal_ptr(const universal_ptr<U> &other) : base_type(other.get()) {}
    MINICU_ANYWHERE T &operator[](ptrdiff_t i) const { return this->get()[i]; }
};

namespace detail {

// The same, to the host's pinned memory.
template <class T> class pinned_ptr : public pointer_base<pinned_ptr<T>, T> {
  public:
    using reference = T &;

    MINICU_ANYWHERE explicit pinned_ptr(T *address = nullptr) : pointer_base<pinned_ptr, T>(address) {}
    template <class U, class = if_converts<U *, T *>>
    MINICU_ANYWHERE pinned_ptr(const pinned_ptr<U> &other) : pinned_ptr(other.get()) {}
    MINICU_ANYWHERE T &operator[](ptrdiff_t i) const { return this->get()[i]; }
};

} // namespace detail

template <class T> MINICU_ANYWHERE T *raw_pointer_cast(T *pointer) { return pointer; }
template <class Derived, class T> MINICU_ANYWHERE T *raw_pointer_cast(const detail::pointer_base<Derived, T> &pointer) {
    return pointer.get();
}

template <class T> MINICU_ANYWHERE device_ptr<T> device_pointer_cast(T *pointer) { return device_ptr<T>(pointer); }
template <class T> MINICU_ANYWHERE device_ptr<T> device_pointer_cast(device_ptr<T> pointer) { return pointer; }

#ifndef __CUDA_ARCH__

template <class T> device_ptr<T> device_malloc(size_t count) {
    if (count > size_t(-1) / sizeof(T))
        throw std::bad_alloc();
    return device_ptr<T>(detail::allocate(count * sizeof(T)));
}
inline device_ptr<void> device_malloc(size_t bytes) { return device_malloc<char>(bytes); }
inline void device_free(device_ptr<void> pointer) { detail::check(cudaFree(pointer.get()), "device_free failed"); }

#endif

namespace detail {

// The type of an iterator's items if they lie in a row in memory, and else void.
template <class It> struct contiguous : cub::detail::same<void> {};
template <class T> struct contiguous<T *> : std::remove_const<T> {};
template <class T> struct contiguous<device_ptr<T>> : std::remove_const<T> {};
template <class T> struct contiguous<universal_ptr<T>> : std::remove_const<T> {};
template <class T> struct contiguous<pinned_ptr<T>> : std::remove_const<T> {};

// What device code gets where the host gets `Reference`.
template <class Reference> struct raw_reference : cub::detail::same<Reference> {};
template <class... References> struct raw_reference<tuple<References...>> {
    using type = tuple<typename raw_reference<References>::type...>;
};
#ifndef __CUDA_ARCH__
template <class T> struct raw_reference<device_reference<T>> : cub::detail::same<T &> {};
#endif

} // namespace detail
} // namespace thrust
