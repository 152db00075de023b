// Forgets the parameters of small_float.cuh, so that the next format can give its own.
#undef MINICU_SMALL
#undef MINICU_PAIR
#undef MINICU_RAW
#undef MINICU_RAW_PAIR
#undef MINICU_NAME
#undef MINICU_NAME2
#undef MINICU_INFINITY
#undef MINICU_WIDEN
#undef MINICU_NARROW
#undef MINICU_NARROW_DOUBLE
#undef MINICU_COMPUTE
#undef MINICU_COMPUTE_PAIR
#undef MINICU_UNFUSED
#undef MINICU_BOTH
