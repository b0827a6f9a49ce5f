/* What the command line says, for all commands. Absent is NULL, 0 or false; the threshold is NAN.
 */
#pragma once

#include "gate/model/result.h"

typedef struct {
    char *config_path;
    char *out; /* never NULL */
    GPtrArray *filters;
    bool all;
    double threshold;
    double budget_s;
    double deadline_s; /* a point on clock_now_s(); INFINITY without --deadline */
    Shard shard;
    bool strict;
    bool post;
    bool no_explain;
    char *key; /* tells apart the comments of several gates on one pull request */

    char *base;
    char *folders[SIDE_COUNT]; /* --base-dir and --head-dir */
    GStrv base_variables;
    bool against_baseline;
} Options;
