/* Run by the build: writes the table with which XORWOW skips ahead (curand/xorwow.h).
 *
 * One step multiplies the generator's 160 bits by a matrix M, over the field of two elements. M is a root of its own
 * characteristic polynomial P (Cayley and Hamilton), so M^n is what x^n mod P gives at M: a sum of the next 160 states.
 * The table holds that remainder for each hexadecimal digit of n, in each place. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { WORDS = 5, DEGREE = 32 * WORDS, PLACES = 16, SUBSEQUENCE_BITS = 67 };

/* The coefficient of x^i is `term[i]`. */
typedef struct Polynomial {
    bool term[2 * DEGREE + 1];
} Polynomial;

static uint32_t step(uint32_t v[WORDS]) {
    uint32_t t = v[0] ^ (v[0] >> 2);
    for (int i = 0; i + 1 < WORDS; i++)
        v[i] = v[i + 1];
    v[4] ^= (v[4] << 4) ^ t ^ (t << 1);
    return v[4];
}

/* Adds x^shift times `b` to `a`. */
static void add_shifted(Polynomial *a, const Polynomial *b, int shift) {
    for (int i = 0; i + shift <= 2 * DEGREE; i++)
        a->term[i + shift] ^= b->term[i];
}

/* Berlekamp and Massey's algorithm finds the shortest recurrence of one bit of the output. P is that, backwards. */
static Polynomial characteristic_polynomial(void) {
    uint32_t state[WORDS] = {1};
    bool bits[2 * DEGREE];
    Polynomial recurrence = {{true}};
    Polynomial previous = {{true}};
    int length = 0;
    int last_change = -1;
    for (int n = 0; n < 2 * DEGREE; n++) {
        bits[n] = step(state) & 1;
        bool is_mispredicted = false;
        for (int i = 0; i <= length; i++)
            is_mispredicted ^= recurrence.term[i] && bits[n - i];
        if (!is_mispredicted)
            continue;
        Polynomial before = recurrence;
        add_shifted(&recurrence, &previous, n - last_change);
        if (2 * length <= n) {
            length = n + 1 - length;
            last_change = n;
            previous = before;
        }
    }
    Polynomial reversed = {{false}};
    for (int i = 0; i <= DEGREE; i++)
        reversed.term[i] = recurrence.term[DEGREE - i];
    return reversed;
}

static Polynomial multiply(const Polynomial *a, const Polynomial *b, const Polynomial *modulus) {
    Polynomial product = {{false}};
    for (int i = 0; i < DEGREE; i++)
        if (a->term[i])
            add_shifted(&product, b, i);
    for (int i = 2 * DEGREE; i >= DEGREE; i--)
        if (product.term[i])
            add_shifted(&product, modulus, i - DEGREE);
    return product;
}

static void write_polynomial(FILE *out, const Polynomial *p) {
    fputs("{", out);
    for (int word = 0; word < WORDS; word++) {
        unsigned bits = 0;
        for (int bit = 0; bit < 32; bit++)
            bits |= (unsigned)p->term[32 * word + bit] << bit;
        fprintf(out, "%#x,", bits);
    }
    fputs("},\n", out);
}

/* Writes `unit` to the power of each digit but 0, in each place. */
static void write_powers(FILE *out, const char *name, Polynomial unit, const Polynomial *modulus) {
    fprintf(out, "MINICU_CURAND_TABLE unsigned %s[%d][%d] = {\n", name, PLACES * 15, WORDS);
    for (int place = 0; place < PLACES; place++) {
        Polynomial power = unit;
        for (int digit = 1; digit < 16; digit++) {
            write_polynomial(out, &power);
            power = multiply(&power, &unit, modulus);
        }
        unit = power;
    }
    fputs("};\n", out);
}

int main(int argc, char **argv) {
    FILE *out = argc == 2 ? fopen(argv[1], "w") : NULL;
    if (!out) {
        perror("cannot write the table of jumps");
        return 1;
    }
    Polynomial modulus = characteristic_polynomial();
    Polynomial unit = {.term[1] = true};
    fputs("// Written by toolkit/curand/jumps.c.\n", out);
    write_powers(out, "step_jumps", unit, &modulus);
    for (int i = 0; i < SUBSEQUENCE_BITS; i++)
        unit = multiply(&unit, &unit, &modulus);
    write_powers(out, "subsequence_jumps", unit, &modulus);
    return fclose(out) == 0 ? 0 : 1;
}
