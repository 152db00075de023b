# The names under which programs include CUB. Where minicu lacks the part, it is the first use that is refused.
set(block discontinuity exchange histogram load merge_sort radix_sort reduce scan store)
set(device histogram merge_sort partition radix_sort reduce run_length_encode scan segmented_radix_sort segmented_reduce
           select)
set(warp reduce scan)
foreach(level block device warp)
  list(TRANSFORM ${level} REPLACE "(.+)" "cub/${level}/${level}_\\1.cuh")
endforeach()
minicu_library_aliases(cub/cub.cuh ${block} ${device} ${warp} cub/thread/thread_operators.cuh cub/util_allocator.cuh
                       cub/util_type.cuh cub/version.cuh)
minicu_library_aliases(cub/detail/operators.h cuda/functional cuda/std/functional)
