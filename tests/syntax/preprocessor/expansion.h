// Rescanning, painting, and names that become uses only later.
#define self self + 1
#define ping pong
#define pong ping
self ping pong
#define id(x) x
#define call id
call(call)(1) id(id)(2) id(id(self)) call
(3)
#define left (
#define right )
#define apply(f, x) f left x right
apply(id, 4) id(apply(id, 5))
#define curry(a) a * again
#define again(a) curry(a)
curry(2)(9)(4)
#define nothing
#define defer(f) f nothing
#define loop() step defer(later)()()
#define later() loop
id(id(loop()))
#define comma ,
#define first(a, ...) a
#define forward(...) first(__VA_ARGS__)
first(1 comma 2) forward(1 comma 2) first((1, 2), 3) first() first(,)
#define minus -
-minus minus-1 +id(+) id(a)id(b) id(1)id(.) id(<)id(<)
#undef self
#define int long
self int
id(
#ifdef ping
  inside
#else
  outside
#endif
)
