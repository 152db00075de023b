/* The feature-test macros ([cpp.predefined]), as under nvcc with GCC 12. They say what nvcc has and not what minicu
 * has, so that a program takes the same branch of an `#if` under both. Each list adds to those before it. */
#include "lexer/preprocessor/preprocessor.h"

// clang-format off
static const char *const since_cxx11[] = {
    "__cpp_alias_templates 200704L", "__cpp_attributes 200809L", "__cpp_binary_literals 201304L",
    "__cpp_constexpr 200704L", "__cpp_decltype 200707L", "__cpp_delegating_constructors 200604L",
    "__cpp_exceptions 199711L", "__cpp_hex_float 201603L", "__cpp_inheriting_constructors 201511L",
    "__cpp_initializer_lists 200806L", "__cpp_lambdas 200907L", "__cpp_nsdmi 200809L", "__cpp_range_based_for 200907L",
    "__cpp_raw_strings 200710L", "__cpp_ref_qualifiers 200710L", "__cpp_rtti 199711L", "__cpp_runtime_arrays 198712L",
    "__cpp_rvalue_reference 200610L", "__cpp_rvalue_references 200610L", "__cpp_static_assert 200410L",
    "__cpp_threadsafe_static_init 200806L", "__cpp_unicode_characters 200704L", "__cpp_unicode_literals 200710L",
    "__cpp_user_defined_literals 200809L", "__cpp_variadic_templates 200704L", "__cpp_lib_is_null_pointer 201309L",
    "__cpp_lib_result_of_sfinae 201210L", NULL,
};

static const char *const since_cxx14[] = {
    "__cpp_aggregate_nsdmi 201304L", "__cpp_constexpr 201304L", "__cpp_decltype_auto 201304L",
    "__cpp_digit_separators 201309L", "__cpp_generic_lambdas 201304L", "__cpp_init_captures 201304L",
    "__cpp_return_type_deduction 201304L", "__cpp_sized_deallocation 201309L", "__cpp_variable_templates 201304L",
    "__cpp_lib_exchange_function 201304L", "__cpp_lib_integer_sequence 201304L",
    "__cpp_lib_integral_constant_callable 201304L", "__cpp_lib_is_final 201402L",
    "__cpp_lib_transformation_trait_aliases 201304L", "__cpp_lib_tuple_element_t 201402L",
    "__cpp_lib_tuples_by_type 201304L", NULL,
};

static const char *const since_cxx17[] = {
    "__cpp_aggregate_bases 201603L", "__cpp_aligned_new 201606L", "__cpp_capture_star_this 201603L",
    "__cpp_constexpr 201603L", "__cpp_deduction_guides 201703L", "__cpp_enumerator_attributes 201411L",
    "__cpp_fold_expressions 201603L", "__cpp_guaranteed_copy_elision 201606L", "__cpp_if_constexpr 201606L",
    "__cpp_inline_variables 201606L", "__cpp_namespace_attributes 201411L",
    "__cpp_nested_namespace_definitions 201411L", "__cpp_noexcept_function_type 201510L",
    "__cpp_nontype_template_args 201411L", "__cpp_nontype_template_parameter_auto 201606L",
    "__cpp_range_based_for 201603L", "__cpp_static_assert 201411L", "__cpp_structured_bindings 201606L",
    "__cpp_template_auto 201606L", "__cpp_template_template_args 201611L", "__cpp_unicode_characters 201411L",
    "__cpp_variadic_using 201611L", "__cpp_lib_addressof_constexpr 201603L", "__cpp_lib_array_constexpr 201803L",
    "__cpp_lib_as_const 201510L", "__cpp_lib_bool_constant 201505L", "__cpp_lib_hardware_interference_size 201703L",
    "__cpp_lib_has_unique_object_representations 201606L", "__cpp_lib_hypot 201603L", "__cpp_lib_is_aggregate 201703L",
    "__cpp_lib_is_invocable 201703L", "__cpp_lib_is_swappable 201603L", "__cpp_lib_launder 201606L",
    "__cpp_lib_logical_traits 201510L", "__cpp_lib_make_reverse_iterator 201402L",
    "__cpp_lib_math_special_functions 201603L", "__cpp_lib_robust_nonmodifying_seq_ops 201304L",
    "__cpp_lib_type_trait_variable_templates 201510L", "__cpp_lib_void_t 201411L", NULL,
};

static const char *const since_cxx20[] = {
    "__cpp_aggregate_paren_init 201902L", "__cpp_char8_t 201811L", "__cpp_concepts 202002L",
    "__cpp_conditional_explicit 201806L", "__cpp_consteval 201811L", "__cpp_constexpr 202002L",
    "__cpp_constexpr_dynamic_alloc 201907L", "__cpp_constexpr_in_decltype 201711L", "__cpp_constinit 201907L",
    "__cpp_deduction_guides 201907L", "__cpp_designated_initializers 201707L", "__cpp_generic_lambdas 201707L",
    "__cpp_impl_coroutine 201902L", "__cpp_impl_destroying_delete 201806L", "__cpp_impl_three_way_comparison 201907L",
    "__cpp_init_captures 201803L", "__cpp_nontype_template_args 201911L",
    "__cpp_nontype_template_parameter_class 201806L", "__cpp_using_enum 201907L", "__cpp_lib_array_constexpr 201811L",
    "__cpp_lib_bounded_array_traits 201902L", "__cpp_lib_char8_t 201907L", "__cpp_lib_concepts 202002L",
    "__cpp_lib_constexpr_iterator 201811L", "__cpp_lib_constexpr_memory 201811L", "__cpp_lib_constexpr_utility 201811L",
    "__cpp_lib_destroying_delete 201806L", "__cpp_lib_integer_comparison_functions 202002L",
    "__cpp_lib_interpolate 201902L", "__cpp_lib_is_constant_evaluated 201811L",
    "__cpp_lib_is_layout_compatible 201907L", "__cpp_lib_is_nothrow_convertible 201806L",
    "__cpp_lib_is_pointer_interconvertible 201907L", "__cpp_lib_ranges 202110L", "__cpp_lib_remove_cvref 201711L",
    "__cpp_lib_three_way_comparison 201907L", "__cpp_lib_to_address 201711L", "__cpp_lib_type_identity 201806L",
    "__cpp_lib_unwrap_ref 201811L", NULL,
};
// clang-format on

static const struct {
    unsigned standard;
    const char *const *macros;
} lists[] = {{11, since_cxx11}, {14, since_cxx14}, {17, since_cxx17}, {20, since_cxx20}};

void features_define(Preprocessor *pp) {
    if (pp->has_features)
        return;
    pp->has_features = true;
    unsigned standard = pp->options->standard ? pp->options->standard : 17;
    for (size_t i = 0; i < COUNT_OF(lists) && lists[i].standard <= standard; i++)
        for (const char *const *definition = lists[i].macros; *definition; definition++)
            macro_define_lazily(pp, *definition);
}
