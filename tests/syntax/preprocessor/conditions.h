#define TWO 2
#define HAS_TWO defined(TWO)
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#if -1 < 0u || 0xffffffffffffffff < 0 || (1 ? -1 : 0u) < 0
wrong
#elif HAS_TWO && defined TWO && !defined(THREE) && MAX(TWO, UNKNOWN) == 2 && true && not false
right
#elif 1 / 0
never evaluated
#endif
#if 'a' == 97 && '\n' == 10 && -7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4 && (1 || 1 / 0) && 1'000 == 01750
arithmetic
#endif
#if 0
#unknown directive, with an apostrophe's worth of prose
#if garbage (((
#else
nested
#endif
#else
  #  ifndef TWO
wrong
  #  else
spaced
  #  endif
#endif
#
#pragma push_macro("TWO")
#undef TWO
#define TWO 3
TWO
#pragma pop_macro("TWO")
TWO
