// Splices, comments and line numbers.
#define LONG(a, \
             b) a + \
    b /* a comment
    over lines */ + 1
LONG(1, 2) __LINE__
spl\
iced "str\
ing" 1\
2 +\
= __LINE__
// a comment that goes on \
here
/* leading */ #define AFTER_COMMENT 1
AFTER_COMMENT "// no comment" '"' /*/ still one */ R"(raw
#define NOT 1
)" NOT __LINE__
#line 100
__LINE__
#line 7 "other.c"
__LINE__ __FILE__
