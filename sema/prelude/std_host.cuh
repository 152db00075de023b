// The classes of the standard library that only the host can use. A class that a kernel is given may hold one all the
// same, so here is the room that each takes in libstdc++. Sema refuses any use of their members. With another library,
// parser/pieces/prelude.c leaves all of this out.

namespace std {

template <size_t bytes> class __host_object {
    static_assert(bytes > 0, "a container with an allocator, a deleter or an order of its own is not supported");
    void *words[bytes / sizeof(void *)];

  public:
    __device__ __host_object(const __host_object &);
};

// `Options` are the arguments that have defaults.
#define ROOM(bytes) __host_object<sizeof...(Options) == 0 ? bytes : 0>

class string : __host_object<32> {};
template <class T, class... Options> class vector : ROOM(24) {};
template <class... Options> class vector<bool, Options...> : ROOM(40) {};
template <class T, class... Options> class list : ROOM(24) {};
template <class T, class... Options> class deque : ROOM(80) {};
template <class Key, class... Options> class set : ROOM(48) {};
template <class Key, class T, class... Options> class map : ROOM(48) {};
template <class Key, class... Options> class unordered_set : ROOM(56) {};
template <class Key, class T, class... Options> class unordered_map : ROOM(56) {};
template <class T, class... Options> class unique_ptr : ROOM(8) {};
template <class T> class shared_ptr : __host_object<16> {};
template <class T> class weak_ptr : __host_object<16> {};
template <class Signature> class function : __host_object<32> {};

#undef ROOM

} // namespace std
