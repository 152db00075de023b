# More names under which programs include libcu++. Where minicu lacks the part, it is the first use that is refused.
minicu_library_aliases(cuda/std/span cuda/mdspan cuda/std/mdspan)

set(standard array bit bitset cassert cfloat climits cmath concepts cstddef cstdlib cstring ctime expected initializer_list
             iterator latch memory numbers numeric optional ratio semaphore variant version)
list(TRANSFORM standard PREPEND cuda/std/)
set(extended bit cmath discard_memory memory_resource numeric stream_ref type_traits version warp)
list(TRANSFORM extended PREPEND cuda/)
minicu_library_aliases(cuda/std/utility ${standard} ${extended})
