/* The roofline: a kernel's arithmetic in a second against its arithmetic for each byte, on logarithmic axes. A memory's
 * bandwidth is then a slope, and a peak rate of arithmetic a flat roof. No kernel can lie above either. */
#include "report/charts/charts.h"

#include <math.h>

enum { LEFT = 64, TOP = 14, WIDTH = 540, HEIGHT = 280, RIGHT = 16, BOTTOM = 44 };

/* From 10^low to 10^high. */
typedef struct {
    int low, high;
} Decades;

typedef struct {
    const char *name;
    Workload work;
    size_t kernel; // its place in the profile
    bool is_baseline;
} Point;

typedef struct {
    Page *page;
    const MinicuTimeline *gpu;
    VEC(Point) points;
    Decades intensity; // flops for each byte
    Decades rate;      // flops in a nanosecond
} Roofline;

static double rate_of(Workload work) {
    return work.flops / (work.milliseconds * 1e6);
}

/* ---- The axes ---- */

static void widen(Decades *decades, double value) {
    enum { FARTHEST = 9 }; // a point beyond that is drawn at the edge
    double power = fmax(-FARTHEST, fmin(log10(value), FARTHEST));
    decades->low = (int)fmin(decades->low, floor(power));
    decades->high = (int)fmax(decades->high, ceil(power));
}

static long scale(Decades decades, double value, int length) {
    double share = (log10(value) - decades.low) / (decades.high - decades.low);
    return lround(fmax(0, fmin(share, 1)) * length);
}

static long x_of(const Roofline *r, double intensity) {
    return LEFT + scale(r->intensity, intensity, WIDTH);
}

static long y_of(const Roofline *r, double rate) {
    return TOP + HEIGHT - scale(r->rate, rate, HEIGHT);
}

static void add_point(Roofline *r, Point point) {
    if (point.work.flops <= 0 || point.work.milliseconds <= 0 || point.work.l2_bytes <= 0)
        return;
    VEC_PUSH(r->page->out.arena, &r->points, point);
    widen(&r->rate, rate_of(point.work));
    widen(&r->intensity, point.work.flops / point.work.l2_bytes);
    if (point.work.dram_bytes > 0)
        widen(&r->intensity, point.work.flops / point.work.dram_bytes);
}

/* "0.01", "1" or "100" */
static const char *power_of_ten(Arena *arena, int power) {
    if (power < 0)
        return arena_printf(arena, "0.%0*d", -power, 1);
    return arena_printf(arena, "%lld", llround(pow(10, power)));
}

static void add_axes(const Roofline *r) {
    enum { GAP = 6, BELOW = 12, TITLE_BELOW = 32, TITLE_LEFT = 8 };
    Text *out = &r->page->out;
    for (int power = r->intensity.low; power <= r->intensity.high; power++) {
        long x = x_of(r, pow(10, power));
        text_printf(out, "<path class=\"grid\" d=\"M%ld %dv%d\"/>", x, TOP, HEIGHT);
        text_printf(out, "<text x=\"%ld\" y=\"%d\">%s</text>\n", x, TOP + HEIGHT + BELOW,
                    power_of_ten(out->arena, power));
    }
    for (int power = r->rate.low; power <= r->rate.high; power++) {
        long y = y_of(r, pow(10, power));
        text_printf(out, "<path class=\"grid\" d=\"M%d %ldh%d\"/>", LEFT, y, WIDTH);
        text_printf(out, "<text class=\"end\" x=\"%d\" y=\"%ld\">%s</text>\n", LEFT - GAP, y,
                    power_of_ten(out->arena, power));
    }
    text_printf(out, "<text x=\"%d\" y=\"%d\">flops for each byte</text>", LEFT + WIDTH / 2,
                TOP + HEIGHT + TITLE_BELOW);
    text_printf(out, "<text transform=\"translate(%d %d) rotate(-90)\">GFLOP/s</text>\n", TITLE_LEFT, TOP + HEIGHT / 2);
}

/* ---- The roofs ---- */

/* In pixels, or WIDTH if there is none. */
static double distance_to_dots(const Roofline *r, double intensity, double rate) {
    double least = WIDTH;
    for (const Point *point = r->points.items; point < r->points.items + r->points.count; point++) {
        const double bytes[] = {point->work.l2_bytes, point->work.dram_bytes};
        double down = (double)(y_of(r, rate_of(point->work)) - y_of(r, rate));
        for (size_t i = 0; i < COUNT_OF(bytes) && bytes[i] > 0; i++) {
            double across = (double)(x_of(r, point->work.flops / bytes[i]) - x_of(r, intensity));
            least = fmin(least, hypot(across, down));
        }
    }
    return least;
}

/* How far along a slope its label is most clear of the kernels, in percent. */
static int place_for_label(const Roofline *r, double first, double last, double bytes_per_ns) {
    static const int places[] = {50, 25, 75};
    int best = places[0];
    double most_room = 0;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        double intensity = first * pow(last / first, places[i] / 100.0);
        double room = distance_to_dots(r, intensity, intensity * bytes_per_ns);
        if (room > most_room) {
            most_room = room;
            best = places[i];
        }
    }
    return best;
}

/* Its label lies along it, `side` pixels below. */
static void add_slope(const Roofline *r, const char *name, double bytes_per_ns, double peak, int side) {
    Text *out = &r->page->out;
    double first = fmax(pow(10, r->intensity.low), pow(10, r->rate.low) / bytes_per_ns);
    text_printf(out, "<path class=\"roof\" id=\"roof-%s\" d=\"M%ld %ldL%ld %ld\"/>", name, x_of(r, first),
                y_of(r, first * bytes_per_ns), x_of(r, peak / bytes_per_ns), y_of(r, peak));
    text_printf(out, "<text dy=\"%d\"><textPath href=\"#roof-%s\" startOffset=\"%d%%\">%s: %s GB/s</textPath></text>\n",
                side, name, place_for_label(r, first, peak / bytes_per_ns, bytes_per_ns), name,
                estimate_number(out->arena, bytes_per_ns));
}

static void add_peak(const Roofline *r, const char *name, double flops_per_ns, int side) {
    Text *out = &r->page->out;
    long y = y_of(r, flops_per_ns);
    text_printf(out, "<path class=\"roof\" d=\"M%ld %ldH%d\"/>", x_of(r, flops_per_ns / r->gpu->l2_bytes_per_ns), y,
                LEFT + WIDTH);
    text_printf(out, "<text class=\"end\" x=\"%d\" y=\"%ld\">%s: %s TFLOP/s</text>\n", LEFT + WIDTH, y + side, name,
                estimate_number(out->arena, flops_per_ns / 1000));
}

/* ---- The kernels ---- */

static void add_dot(const Roofline *r, const Point *point, const char *memory, double bytes) {
    Text *out = &r->page->out;
    double intensity = point->work.flops / bytes;
    text_printf(out, "<circle class=\"%s\" cx=\"%ld\" cy=\"%ld\" r=\"5\"><title>", memory, x_of(r, intensity),
                y_of(r, rate_of(point->work)));
    html_add_text(r->page, point->name);
    text_printf(out, ": %s flops for each byte of %s</title></circle>", estimate_number(out->arena, intensity), memory);
}

static const char *class_of(Arena *arena, const Point *point) {
    return arena_printf(arena, "c%zu%s", point->kernel % CHARTS_COLOURS, point->is_baseline ? " before" : "");
}

static void add_dots(const Roofline *r, const Point *point) {
    text_printf(&r->page->out, "<g class=\"point %s\">", class_of(r->page->out.arena, point));
    add_dot(r, point, "L2", point->work.l2_bytes);
    if (point->work.dram_bytes > 0)
        add_dot(r, point, "DRAM", point->work.dram_bytes);
    text_add(&r->page->out, "</g>\n");
}

static void add_legend(const Roofline *r) {
    Text *out = &r->page->out;
    text_add(out, "<figcaption><ul class=\"legend\">\n");
    for (const Point *point = r->points.items; point < r->points.items + r->points.count; point++) {
        text_printf(out, "<li class=\"%s\">", class_of(out->arena, point));
        html_add_text(r->page, point->name);
        text_printf(out, ": %s GFLOP/s\n", estimate_number(out->arena, rate_of(point->work)));
    }
    text_add(out, "</ul><p class=\"quiet\">A ring counts the bytes that pass through L2, and a disc those of DRAM, if "
                  "there are any. A kernel is drawn if it uses floats and global memory. Under a slope it needs more "
                  "arithmetic for each byte to go higher; far below all roofs, something else holds it back.</p>"
                  "</figcaption>\n");
}

void charts_add_roofline(Page *page, BaselineTables baseline) {
    enum { ABOVE = -9, BELOW = 10 };
    const MinicuProfile *profile = page->profile;
    const MinicuTimeline *gpu = profile->timeline;
    Roofline r = {page, gpu, .intensity = {-1, 3}, .rate = {2, 3}};
    widen(&r.rate, gpu->fp64_flops_per_ns);
    bool uses_tensor_cores = false;
    for (size_t i = 0; i < profile->kernel_count; i++) {
        const MinicuKernelProfile *kernel = &profile->kernels[i];
        uses_tensor_cores |= kernel->longest && kernel->longest->alone[MINICU_BOUND_TENSOR] > 0;
        add_point(&r, (Point){kernel->name, estimate_workload(kernel), i, false});
        if (i < baseline.count)
            add_point(&r, (Point){"its baseline", baseline.items[i].earlier, i, true});
    }
    double highest = uses_tensor_cores ? gpu->tensor_flops_per_ns : gpu->fp32_flops_per_ns;
    widen(&r.rate, 1.5 * highest); // with room for its label

    text_printf(&page->out, "<section id=\"roofline\"><h2>Roofline of the %s</h2>\n", gpu->gpu->name);
    text_printf(&page->out, "<figure><svg class=\"chart\" viewBox=\"0 0 %d %d\">\n", LEFT + WIDTH + RIGHT,
                TOP + HEIGHT + BOTTOM);
    add_axes(&r);
    add_slope(&r, "L2", gpu->l2_bytes_per_ns, highest, ABOVE);
    add_slope(&r, "DRAM", gpu->dram_bytes_per_ns, highest, BELOW);
    if (uses_tensor_cores)
        add_peak(&r, "halves on tensor cores", highest, ABOVE);
    add_peak(&r, "FP32", gpu->fp32_flops_per_ns, ABOVE);
    add_peak(&r, "FP64", gpu->fp64_flops_per_ns, BELOW);
    for (size_t i = 0; i < r.points.count; i++)
        add_dots(&r, &r.points.items[i]);
    text_add(&page->out, "</svg>\n");
    add_legend(&r);
    text_add(&page->out, "</figure></section>\n");
}
