# The names under which programs include CUB. Where minicu lacks the part, it is the first use that is refused.
set(block adjacent_difference discontinuity exchange histogram load merge_sort radix_rank radix_sort reduce
          run_length_decode scan shuffle store)
set(device adjacent_difference copy for histogram memcpy merge merge_sort partition radix_sort reduce run_length_encode
           scan segmented_radix_sort segmented_reduce segmented_sort select transform)
set(warp exchange load merge_sort reduce scan store)
set(thread load operators reduce scan search sort store)
foreach(level block device warp thread)
  list(TRANSFORM ${level} REPLACE "(.+)" "cub/${level}/${level}_\\1.cuh")
endforeach()
set(utilities allocator arch debug device macro math ptx type)
list(TRANSFORM utilities REPLACE "(.+)" "cub/util_\\1.cuh")
minicu_library_aliases(cub/cub.cuh ${block} ${device} ${warp} ${thread} ${utilities} cub/config.cuh cub/version.cuh
                       cub/iterator/arg_index_input_iterator.cuh cub/iterator/cache_modified_input_iterator.cuh)
minicu_library_aliases(cub/detail/operators.h cuda/functional cuda/std/functional)
