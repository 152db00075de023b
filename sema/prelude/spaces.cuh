// Which memory a pointer is to, and its address within that memory, which is what inline PTX such as `ld.shared` takes.

#define SPACE(Name, name, ptx_name)                                                                                    \
    __device__ unsigned __is##Name(const void *pointer) { return __builtin_is_in_##name(pointer); }                    \
    __device__ size_t __cvta_generic_to_##name(const void *pointer) { return __builtin_address_in_##name(pointer); }   \
    __device__ void *__cvta_##name##_to_generic(size_t address) {                                                      \
        void *pointer;                                                                                                 \
        asm("cvta." ptx_name ".u64 %0, %1;" : "=l"(pointer) : "l"(address));                                           \
        return pointer;                                                                                                \
    }

SPACE(Global, global, "global")
SPACE(Shared, shared, "shared")
SPACE(Constant, constant, "const")
SPACE(Local, local, "local")

#undef SPACE
