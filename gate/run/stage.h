/* One suite, built for both sides of a comparison and ready to be measured. */
#pragma once

#include "gate/measure/driver.h"
#include "gate/run/session.h"

typedef struct {
    const SuiteConfig *suite; /* the head's */
    Build *builds[SIDE_COUNT];
    Driver *driver;

    GPtrArray *cases;    /* all of the head's, then those that only the base has, as removed */
    GHashTable *at_base; /* the names of the base's cases */

    /* Where a base was asked for and cannot run: the verdict of every case, and why. */
    Verdict without_base;
    char *why_without_base;
} Stage;

/* A head that does not build or list its cases is ERROR_BUILD. */
Stage *stage_open(Session *session, const Snapshot *const sides[SIDE_COUNT],
                  const SuiteConfig *suite, unsigned layout, GError **error);
void stage_free(Stage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stage, stage_free)

/* A trial of one of the head's cases. Where the base cannot run it, the case gets its verdict. */
Trial *stage_trial(const Stage *stage, Case *c);
void trial_free(Trial *trial);
