/* One command's work on one project: builds snapshots, compares them, and gathers the result. */
#pragma once

#include "gate/build/build.h"
#include "gate/judge/policy.h"
#include "gate/measure/goal.h"
#include "gate/run/options.h"

typedef struct {
    const Options *options;
    Repo *repo;     /* NULL for --head-dir outside a repository */
    char *root;     /* the top of the user's working tree, or --head-dir */
    Snapshot *head; /* its configuration and `sources` rule all comparisons */
    Config *config;
    Result *result; /* has the machine and the head; comparisons add spans, builds and time */
    Builder *builder;
    double started_s;
    GHashTable *configs; /* for session_config_of() */
} Session;

/* A NULL revision is the working tree. */
Session *session_open(const Options *options, ResultKind kind, const char *revision,
                      GError **error);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* Names a snapshot as one of the result's sides. */
void session_describe(Session *session, Side side, const Snapshot *snapshot);

/* A snapshot's own configuration, or the head's where it has none or --config is given. Never
 * NULL; the session owns it. */
const Config *session_config_of(Session *session, const Snapshot *snapshot);

/* A snapshot as messages name it. */
char *session_name_of(const Snapshot *snapshot);

double session_budget_s(const Session *session);
Policy session_policy(const Session *session);

/* Records the time from `start_s`, on clock_now_s(), until now. */
void session_add_span(Session *session, const char *category, const char *name, double start_s);
