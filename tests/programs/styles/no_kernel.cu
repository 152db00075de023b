// No kernel, and little included: it counts on what nvcc brings in by itself.
#include <stdio.h>

int max(int a, int b); // CUDA defines it

int main(void) {
    char *text = (char *)malloc(16);
    strcpy(text, "plain");
    text[0] = toupper(text[0]);
    printf("%s %d %.1f %.3f %.2f %d\n", text, max(3, 4), min(2.5f, 7.0), sqrt(M_PI), rsqrtf(16.0f), abs(-2.5) > 2);
    printf("%d %d\n", std::min(1, std::make_pair(2, 3).first), std::numeric_limits<short>::max());
    free(text);
    return 0;
}
