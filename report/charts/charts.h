/* The time model's part of the HTML report. Each function adds nothing unless the run has what it shows.
 *
 * Coordinates are whole numbers, since %f would obey the locale of the program that we live in. */
#ifndef MINICU_REPORT_CHARTS_CHARTS_H
#define MINICU_REPORT_CHARTS_CHARTS_H

#include "report/baseline.h"
#include "report/estimate.h"
#include "report/html.h"

/* ---- summary.c ---- */

/* What concerns the whole run: the charts' style, the model's error, the roofline, the baseline and the timeline. */
void charts_add_run(Page *page);

/* A kernel's estimate, its bounds and its traffic. */
void charts_add_kernel(Page *page, const MinicuKernelProfile *kernel);

/* ---- One chart in each file ---- */

void charts_add_hierarchy(Page *page, const MinicuKernelProfile *kernel);
void charts_add_roofline(Page *page, BaselineTables baseline);
void charts_add_timeline(Page *page);

/* Kernels take these many colours in turn, by the classes c0, c1 and so on. */
enum { CHARTS_COLOURS = 6 };

/* charts.css and timeline.js, embedded by the build. */
extern const unsigned char charts_style[], charts_timeline_script[];

#endif
