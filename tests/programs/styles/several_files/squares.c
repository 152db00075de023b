/* Plain C, with names that minicu's own runtime uses inside. */
int arena_alloc, text_add;

void fill_with_squares(int *values, int new) {
    for (int i = 0; i < new; i++)
        values[i] = i * i + arena_alloc + text_add;
}
