// How a kernel hands work to the host: it adds a request to a queue in pinned memory, and the host makes the launches
// once the kernel has ended. This is C as well, for toolkit/cudart/launch/children.c.

enum {
    __minicu_queue_bytes = 16 << 20,
    __minicu_error_slots = 1 << 16, // of which half may be used
    __minicu_error_bits = 16,
    __minicu_request_alignment = 16,
};

// After it come the kernel's name with its NUL and then each argument, all at multiples of the alignment.
struct __minicu_request {
    unsigned size; // with all of those
    bool is_tail;
    unsigned stream; // for estimates: not 0, and alike, for the requests in one block's default stream
    unsigned grid[3], block[3];
    unsigned long long shared_bytes;
};

struct __minicu_queue {
    unsigned long long used;           // bytes that threads have asked for, which may be more than there are
    unsigned long long failed_threads; // that have an entry in `errors`
    // Each thread's last error, in a hash table. An entry has the thread's number + 1 above the bits of the code.
    unsigned long long errors[__minicu_error_slots];
    unsigned char requests[__minicu_queue_bytes];
};
