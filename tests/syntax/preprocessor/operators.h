// # and ##, with empty and variable arguments.
#define text(x) #x
#define value_text(x) text(x)
#define all_text(...) #__VA_ARGS__
#define N 4
#define none
text(N) value_text(N) text() text(  a  +   b  ) text("q\n" '\'' '"') text(a/**/b) text(\n) text(@)
value_text(a none b) value_text(a(none)b) value_text(-N) all_text(a ,b, c) text(one
two)
#define join(a, b) a##b
#define join3(a, b, c) a ## b ## c
#define N2 replaced
join(N, 2) join(, N) join(N, ) join(, ) join(+, =) join(1e, +) join(x y, z w) join(., 5) join(L, "s")
join3(a, , c) join3(, , c) join3(, , ) join3(<, <, =) join3(a, b c, d)
#define hashes # ## #
value_text(hashes)
#define log(format, ...) print(format, ##__VA_ARGS__)
#define named(format, rest...) print(format, rest)
#define optional(x, ...) f(x __VA_OPT__(, (0)) __VA_ARGS__)
log("a") log("a", N, 2) named("b", 1, 2) optional(1) optional(1, 2) optional(1, none)
#define unique(name) value_join(name, __COUNTER__)
#define value_join(a, b) join(a, b)
unique(v) unique(v) value_join(line, __LINE__)
