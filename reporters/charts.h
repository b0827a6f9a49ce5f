/* The charts. One gnuplot draws them all, while the other reports are written. */
#pragma once

#include "gate/base/process.h"
#include "gate/model/result.h"
#include "reporters/axes.h"

#define MAIN_CHART "chart"

/* Every name that a chart can have; its file adds ".svg". NULL ends the list. */
extern const char *const chart_names[];

typedef struct {
    char *folder;
    Process *gnuplot;
    GError *error;
} Drawing;

Drawing charts_start(const Result *result);

/* The SVG texts by name. With an error, it holds those that were drawn all the same. */
GHashTable *charts_finish(Drawing *drawing, GError **error);

/* Each appends a chart to a script, or nothing and returns false where it has nothing to show. */
bool chart_changes(GString *script, const Result *result);
bool chart_movers(GString *script, const Result *result);
bool chart_medians(GString *script, const Result *result);
bool chart_commits(GString *script, const char *name, const Result *result);
bool chart_roofline(GString *script, const Result *result);
bool chart_contest(GString *script, const char *name, const Contest *contest,
                   const Machine *machine);
bool chart_scaling(GString *script, const char *name, const Scaling *scaling);
