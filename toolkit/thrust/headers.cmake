# The names under which programs include Thrust. Where minicu lacks the part, it is the first use that is refused.
set(names
  adjacent_difference advance binary_search complex copy count detail/config detail/type_traits device_allocator
  device_delete device_free device_malloc device_malloc_allocator device_new device_ptr device_reference device_vector distance equal
  execution_policy extrema fill find for_each functional gather generate host_vector inner_product logical memory merge
  mismatch pair partition random reduce remove replace reverse scan scatter sequence set_operations shuffle sort swap
  system_error tabulate transform transform_reduce transform_scan tuple uninitialized_copy uninitialized_fill unique
  universal_ptr universal_vector version zip_function
  iterator/constant_iterator iterator/counting_iterator iterator/discard_iterator iterator/iterator_traits
  iterator/permutation_iterator iterator/reverse_iterator iterator/transform_iterator
  iterator/transform_output_iterator iterator/zip_iterator
  random/linear_congruential_engine random/normal_distribution random/uniform_int_distribution
  random/uniform_real_distribution
  system/cuda/error system/cuda/execution_policy system/system_error)

# Those that hold nothing, or next to nothing, that minicu has.
list(APPEND names
  addressof allocate_unique detail/raw_pointer_cast detail/raw_reference_cast device_make_unique device_new_allocator
  per_device_resource universal_allocator
  iterator/iterator_adaptor iterator/iterator_categories iterator/iterator_facade iterator/offset_iterator iterator/retag
  iterator/tabulate_output_iterator iterator/transform_input_output_iterator
  mr/allocator mr/device_memory_resource mr/disjoint_pool mr/host_memory_resource mr/memory_resource mr/new mr/pool
  mr/universal_memory_resource
  random/discard_block_engine random/linear_feedback_shift_engine random/subtract_with_carry_engine
  random/xor_combine_engine
  system/cpp/execution_policy system/cpp/vector system/cuda/config system/cuda/memory system/cuda/memory_resource
  system/cuda/pointer system/cuda/vector system/error_code system/omp/execution_policy system/omp/vector
  system/tbb/execution_policy system/tbb/vector)
list(TRANSFORM names REPLACE "(.+)" "thrust/\\1.h")
minicu_library_aliases(thrust/detail/thrust.h ${names})
