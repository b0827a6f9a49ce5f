/* The GitHub Actions event that this process runs under, from the GITHUB_* variables. */
#pragma once

#include "gate/github/pull.h"

typedef enum {
    EVENT_NONE, /* not in CI */
    EVENT_PULL_REQUEST,
    EVENT_MERGE_GROUP,
    EVENT_PUSH,
    EVENT_WORKFLOW_RUN,
    EVENT_OTHER,
} EventKind;

/* A later run has a higher id, and a repeat of one run a higher attempt. */
typedef struct {
    guint64 id, attempt;
} RunStamp;

/* What is not known is NULL or 0. Commits are 40 hex digits. */
typedef struct {
    EventKind kind;
    const char *name;
    const cJSON *payload;
    const char *checked_out; /* GITHUB_SHA: for a pull request, its test merge */
    const char *head;        /* the commit that a status belongs on */
    const char *base;        /* as the payload has it; a pull request's may be out of date */
    const char *base_branch; /* of a pull request; otherwise the default branch */
    Pull pull;               /* in a merge queue, only the number */
    bool read_only;          /* GitHub gives this run a token that cannot write */
    RunStamp run;            /* the run that measured, so under workflow_run the first one */
} Event;

/* Read once. A payload that cannot be read is logged, and counts as empty. */
const Event *event_current(void);

/* A page of the repository on the web, such as "pull/3". NULL outside CI. */
char *event_page(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* `text`, if it is the id of a commit. It may be NULL. */
const char *event_commit_or_null(const char *text);
