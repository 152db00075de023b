// <type_traits>.

// What only the compiler can know. sema/cxx/template/introspect.c gives these their values.
template <class T> extern const bool __type_is_class;
template <class T> extern const bool __type_is_union;
template <class T> extern const bool __type_is_enum;
template <class T> extern const bool __type_is_empty;
template <class T> extern const bool __type_is_polymorphic;
template <class T> extern const bool __type_is_trivially_copyable;
template <class T> extern const bool __type_is_trivial;
template <class T> extern const bool __type_is_standard_layout;
template <class T> extern const bool __type_starts_trivially;
template <class T> extern const bool __type_copies_trivially;
template <class T> extern const bool __type_assigns_trivially;
template <class T> extern const bool __type_is_trivially_destructible;
template <class T> extern const bool __type_is_abstract;
template <class T> extern const bool __type_is_final;
template <class T> extern const bool __type_is_aggregate;
template <class T> extern const bool __type_has_virtual_destructor;
template <class Base, class Derived> extern const bool __type_is_base_of;
template <class T> extern const int __type_underlying_zero;

namespace std {

template <class T, T constant> struct integral_constant {
    static constexpr T value = constant;
    using value_type = T;
    using type = integral_constant;
    __device__ constexpr operator T() const { return constant; }
    __device__ constexpr T operator()() const { return constant; }
};

template <bool holds> using bool_constant = integral_constant<bool, holds>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <class...> using void_t = void;

template <bool holds, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool holds, class T = void> using enable_if_t = typename enable_if<holds, T>::type;

template <bool holds, class Yes, class No> struct conditional { using type = Yes; };
template <class Yes, class No> struct conditional<false, Yes, No> { using type = No; };
template <bool holds, class Yes, class No> using conditional_t = typename conditional<holds, Yes, No>::type;

// ---- From one type to another ----

// The primary template gives `result`, and specialisations for the exceptions follow it.
#define TRANSFORM(name, ...)                                                                                           \
    template <class T> struct name { using type = __VA_ARGS__; };                                                      \
    template <class T> using name##_t = typename name<T>::type;

TRANSFORM(type_identity, T)
TRANSFORM(add_const, const T)
TRANSFORM(add_volatile, volatile T)
TRANSFORM(add_cv, const volatile T)

TRANSFORM(remove_const, T)
template <class T> struct remove_const<const T> { using type = T; };

TRANSFORM(remove_volatile, T)
template <class T> struct remove_volatile<volatile T> { using type = T; };

TRANSFORM(remove_cv, remove_const_t<remove_volatile_t<T>>)

TRANSFORM(remove_reference, T)
template <class T> struct remove_reference<T &> { using type = T; };
template <class T> struct remove_reference<T &&> { using type = T; };

TRANSFORM(remove_cvref, remove_cv_t<remove_reference_t<T>>)

template <class T, class Whole> struct __pointee { using type = Whole; };
template <class T, class Whole> struct __pointee<T *, Whole> { using type = T; };
TRANSFORM(remove_pointer, typename __pointee<remove_cv_t<T>, T>::type)
TRANSFORM(add_pointer, remove_reference_t<T> *)

TRANSFORM(remove_extent, T)
template <class T> struct remove_extent<T[]> { using type = T; };
template <class T, size_t N> struct remove_extent<T[N]> { using type = T; };

TRANSFORM(remove_all_extents, T)
template <class T> struct remove_all_extents<T[]> { using type = remove_all_extents_t<T>; };
template <class T, size_t N> struct remove_all_extents<T[N]> { using type = remove_all_extents_t<T>; };

// There is no reference to void.
template <class T, class = void> struct __references {
    using lvalue = T;
    using rvalue = T;
};
template <class T> struct __references<T, void_t<T &>> {
    using lvalue = T &;
    using rvalue = T &&;
};
TRANSFORM(add_lvalue_reference, typename __references<T>::lvalue)
TRANSFORM(add_rvalue_reference, typename __references<T>::rvalue)

template <class T> __device__ add_rvalue_reference_t<T> declval();

// ---- What a type is ----

// `name_v` is the answer, and `name` is a class that holds it. Specialisations of `name_v` may follow.
#define PROPERTY(name, ...)                                                                                            \
    template <class T> constexpr bool name##_v = __VA_ARGS__;                                                          \
    template <class T> struct name : bool_constant<name##_v<T>> {};

#define RELATION(name, ...)                                                                                            \
    template <class A, class B> constexpr bool name##_v = __VA_ARGS__;                                                 \
    template <class A, class B> struct name : bool_constant<name##_v<A, B>> {};

RELATION(is_same, false)
template <class T> constexpr bool is_same_v<T, T> = true;

template <class T, class... Choices> constexpr bool __is_one_of = (is_same_v<remove_cv_t<T>, Choices> || ...);

PROPERTY(is_const, false)
template <class T> constexpr bool is_const_v<const T> = true;

PROPERTY(is_volatile, false)
template <class T> constexpr bool is_volatile_v<volatile T> = true;

PROPERTY(is_lvalue_reference, false)
template <class T> constexpr bool is_lvalue_reference_v<T &> = true;

PROPERTY(is_rvalue_reference, false)
template <class T> constexpr bool is_rvalue_reference_v<T &&> = true;

PROPERTY(is_reference, is_lvalue_reference_v<T> || is_rvalue_reference_v<T>)
PROPERTY(is_void, __is_one_of<T, void>)
PROPERTY(is_null_pointer, __is_one_of<T, decltype(nullptr)>)
PROPERTY(is_integral, __is_one_of<T, bool, char, signed char, unsigned char, short, unsigned short, int, unsigned, long,
                                  unsigned long, long long, unsigned long long>)
PROPERTY(is_floating_point, __is_one_of<T, float, double, long double>)
PROPERTY(is_arithmetic, is_integral_v<T> || is_floating_point_v<T>)
PROPERTY(is_unsigned, __is_one_of<T, bool, unsigned char, unsigned short, unsigned, unsigned long, unsigned long long>)
PROPERTY(is_signed, is_arithmetic_v<T> && !is_unsigned_v<T>)
PROPERTY(is_pointer, !is_same_v<remove_pointer_t<T>, T>)
PROPERTY(is_array, !is_same_v<remove_extent_t<T>, T>)
PROPERTY(is_function, !is_const_v<const T> && !is_reference_v<T>) // only those two cannot be made const
PROPERTY(is_class, __type_is_class<T>)
PROPERTY(is_union, __type_is_union<T>)
PROPERTY(is_enum, __type_is_enum<T>)
PROPERTY(is_fundamental, is_arithmetic_v<T> || is_void_v<T> || is_null_pointer_v<T>)
PROPERTY(is_compound, !is_fundamental_v<T>)
PROPERTY(is_scalar, is_arithmetic_v<T> || is_enum_v<T> || is_pointer_v<T> || is_null_pointer_v<T>)
PROPERTY(is_object, !is_function_v<T> && !is_reference_v<T> && !is_void_v<T>)
PROPERTY(is_empty, __type_is_empty<T>)
PROPERTY(is_polymorphic, __type_is_polymorphic<T>)
PROPERTY(is_trivially_copyable, __type_is_trivially_copyable<T>)
PROPERTY(is_trivially_destructible, __type_is_trivially_destructible<T> || is_reference_v<T>)
PROPERTY(is_trivial, __type_is_trivial<T>)
PROPERTY(is_standard_layout, __type_is_standard_layout<T>)
PROPERTY(is_pod, is_trivial_v<T> && is_standard_layout_v<T>)
PROPERTY(is_abstract, __type_is_abstract<T>)
PROPERTY(is_final, __type_is_final<T>)
PROPERTY(is_aggregate, __type_is_aggregate<T>)
PROPERTY(has_virtual_destructor, __type_has_virtual_destructor<T>)
RELATION(is_base_of, __type_is_base_of<A, B>)

template <class T> constexpr size_t alignment_of_v = alignof(T);
template <class T> struct alignment_of : integral_constant<size_t, alignof(T)> {};

template <class T> constexpr size_t rank_v = 0;
template <class T> constexpr size_t rank_v<T[]> = 1 + rank_v<T>;
template <class T, size_t N> constexpr size_t rank_v<T[N]> = 1 + rank_v<T>;
template <class T> struct rank : integral_constant<size_t, rank_v<T>> {};

template <class T, unsigned axis = 0> constexpr size_t extent_v = 0;
template <class T, unsigned axis> constexpr size_t extent_v<T[], axis> = axis == 0 ? 0 : extent_v<T, axis - 1>;
template <class T, size_t N, unsigned axis> constexpr size_t extent_v<T[N], axis> = axis == 0 ? N : extent_v<T, axis - 1>;
template <class T, unsigned axis = 0> struct extent : integral_constant<size_t, extent_v<T, axis>> {};

// ---- Logic, which stops at the first trait that decides ----

template <class... Traits> struct conjunction : true_type {};
template <class Last> struct conjunction<Last> : Last {};
template <class First, class... Rest>
struct conjunction<First, Rest...> : conditional_t<bool(First::value), conjunction<Rest...>, First> {};
template <class... Traits> constexpr bool conjunction_v = conjunction<Traits...>::value;

template <class... Traits> struct disjunction : false_type {};
template <class Last> struct disjunction<Last> : Last {};
template <class First, class... Rest>
struct disjunction<First, Rest...> : conditional_t<bool(First::value), First, disjunction<Rest...>> {};
template <class... Traits> constexpr bool disjunction_v = disjunction<Traits...>::value;

PROPERTY(negation, !bool(T::value))

// ---- What can be done with a type. Each tries an expression, where a failure is not an error ----

template <class T> __device__ void __accept(T);

template <class From, class To, class = void> constexpr bool __converts = is_void_v<From> && is_void_v<To>;
template <class From, class To>
constexpr bool __converts<From, To, decltype(std::__accept<To>(std::declval<From>()))> = !is_array_v<To> && !is_function_v<To>;
RELATION(is_convertible, __converts<A, B>)

template <class T, class = void> constexpr bool __destroys = false;
template <class T> constexpr bool __destroys<T, void_t<decltype(std::declval<T &>().~T())>> = true;
PROPERTY(is_destructible, is_reference_v<T> || (is_object_v<T> && __destroys<remove_all_extents_t<T>>))

template <class Void, class T, class... Arguments> constexpr bool __constructs = false;
template <class T, class... Arguments>
constexpr bool __constructs<void_t<decltype(T(std::declval<Arguments>()...))>, T, Arguments...> = true;

// With one argument, `T(x)` is a cast, which can do more than an initializer.
template <class T, class... Arguments> constexpr bool is_constructible_v = is_destructible_v<T> && __constructs<void, T, Arguments...>;
template <class T, class From>
constexpr bool is_constructible_v<T, From> =
    is_class_v<T> || is_union_v<T> || is_same_v<remove_cv_t<T>, bool> || (is_class_v<remove_reference_t<From>> && !is_reference_v<T>)
        ? is_destructible_v<T> && __constructs<void, T, From>
        : !is_void_v<T> && __converts<From, T>;
template <class T, class... Arguments> struct is_constructible : bool_constant<is_constructible_v<T, Arguments...>> {};

PROPERTY(is_default_constructible, is_constructible_v<T>)
PROPERTY(is_copy_constructible, is_constructible_v<T, add_lvalue_reference_t<const T>>)
PROPERTY(is_move_constructible, is_constructible_v<T, add_rvalue_reference_t<T>>)

template <class To, class From, class = void> constexpr bool __assigns = false;
template <class To, class From>
constexpr bool __assigns<To, From, void_t<decltype(std::declval<To>() = std::declval<From>())>> = true;
RELATION(is_assignable, __assigns<A, B>)
PROPERTY(is_copy_assignable, __assigns<add_lvalue_reference_t<T>, add_lvalue_reference_t<const T>>)
PROPERTY(is_move_assignable, __assigns<add_lvalue_reference_t<T>, add_rvalue_reference_t<T>>)

PROPERTY(is_trivially_default_constructible,
         is_default_constructible_v<T> && is_trivially_destructible_v<T> && __type_starts_trivially<T>)
PROPERTY(is_trivially_copy_constructible, is_copy_constructible_v<T> && is_trivially_destructible_v<T> &&
                                              (is_reference_v<T> || __type_copies_trivially<T>))
PROPERTY(is_trivially_copy_assignable, is_copy_assignable_v<T> && __type_assigns_trivially<remove_reference_t<T>>)

template <class Void, class F, class... Arguments> struct __invocation {};
template <class F, class... Arguments>
struct __invocation<void_t<decltype(std::declval<F>()(std::declval<Arguments>()...))>, F, Arguments...> {
    using type = decltype(std::declval<F>()(std::declval<Arguments>()...));
};
template <class F, class... Arguments> struct invoke_result : __invocation<void, F, Arguments...> {};
template <class F, class... Arguments> using invoke_result_t = typename __invocation<void, F, Arguments...>::type;

template <class Call> struct result_of;
template <class F, class... Arguments> struct result_of<F(Arguments...)> : invoke_result<F, Arguments...> {};
template <class Call> using result_of_t = typename result_of<Call>::type;

template <class Trait, class = void> constexpr bool __has_type = false;
template <class Trait> constexpr bool __has_type<Trait, void_t<typename Trait::type>> = true;
template <class F, class... Arguments> constexpr bool is_invocable_v = __has_type<__invocation<void, F, Arguments...>>;
template <class F, class... Arguments> struct is_invocable : bool_constant<is_invocable_v<F, Arguments...>> {};
template <class R, class Call, class = void> constexpr bool __gives = false;
template <class R, class Call>
constexpr bool __gives<R, Call, void_t<typename Call::type>> = is_void_v<R> || __converts<typename Call::type, R>;
template <class R, class F, class... Arguments>
constexpr bool is_invocable_r_v = __gives<R, __invocation<void, F, Arguments...>>;
template <class R, class F, class... Arguments>
struct is_invocable_r : bool_constant<is_invocable_r_v<R, F, Arguments...>> {};

// ---- Transformations that need the properties ----

template <class T>
using __decayed = conditional_t<is_array_v<T>, remove_extent_t<T> *, conditional_t<is_function_v<T>, T *, remove_cv_t<T>>>;
TRANSFORM(decay, __decayed<remove_reference_t<T>>)

TRANSFORM(underlying_type, decltype(__type_underlying_zero<T>))

template <size_t size, size_t alignment = 16> struct aligned_storage {
    struct alignas(alignment) type {
        unsigned char bytes[size];
    };
};
template <size_t size, size_t alignment = 16> using aligned_storage_t = typename aligned_storage<size, alignment>::type;

template <class T> struct __signs : __signs<underlying_type_t<T>> {};
#define SIGNS(T, Signed, Unsigned)                                                                                     \
    template <> struct __signs<T> {                                                                                    \
        using with = Signed;                                                                                           \
        using without = Unsigned;                                                                                      \
    };
#define BOTH_SIGNS(T) SIGNS(signed T, signed T, unsigned T) SIGNS(unsigned T, signed T, unsigned T)
SIGNS(char, signed char, unsigned char)
BOTH_SIGNS(char)
BOTH_SIGNS(short)
BOTH_SIGNS(int)
BOTH_SIGNS(long)
BOTH_SIGNS(long long)

template <class Model, class T> using __as_const = conditional_t<is_const_v<Model>, const T, T>;
template <class Model, class T>
using __qualified_as = conditional_t<is_volatile_v<Model>, volatile __as_const<Model, T>, __as_const<Model, T>>;
TRANSFORM(make_signed, __qualified_as<T, typename __signs<remove_cv_t<T>>::with>)
TRANSFORM(make_unsigned, __qualified_as<T, typename __signs<remove_cv_t<T>>::without>)

template <class A, class B, class = void> struct __common {};
template <class A, class B> struct __common<A, B, void_t<decltype(true ? std::declval<A>() : std::declval<B>())>> {
    using type = decay_t<decltype(true ? std::declval<A>() : std::declval<B>())>;
};
template <class... Types> struct common_type {};
template <class... Types> using common_type_t = typename common_type<Types...>::type;
template <class T> struct common_type<T> { using type = decay_t<T>; };
template <class A, class B> struct common_type<A, B> : __common<decay_t<A>, decay_t<B>> {};
template <class A, class B, class C, class... Rest>
struct common_type<A, B, C, Rest...> : common_type<common_type_t<A, B>, C, Rest...> {};

#undef TRANSFORM
#undef PROPERTY
#undef RELATION
#undef SIGNS
#undef BOTH_SIGNS

} // namespace std
