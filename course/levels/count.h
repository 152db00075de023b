/* How many levels the course has, for minicuc and for the grader. */
#ifndef MINICU_COURSE_LEVELS_COUNT_H
#define MINICU_COURSE_LEVELS_COUNT_H

enum { LAST_LEVEL = 7 };

#endif
