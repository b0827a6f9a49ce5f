/* The answers that a search has had, by commit and case. They hold ratios, and no times, so a
 * search may go on from them on another machine. */
#pragma once

#include "gate/base/json.h"
#include "gate/bisect/question.h"

typedef struct {
    char *question; /* from journal_question() */
    char *name;     /* of the case */
    char *metric;
    Reading reading;
    char *reason; /* why nothing was compared */
} Answer;

typedef struct Journal Journal;

Journal *journal_new(void);
void journal_free(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)

/* A newer format is ERROR_TOO_NEW. */
Journal *journal_from_json(const cJSON *json, GError **error);
cJSON *journal_to_json(const Journal *journal);

/* Names a question by its commits. With `end` in the name, a commit that misled one descent is
 * measured anew by the next. */
char *journal_question(Ask ask, const char *from, const char *to, const char *end);

const Answer *journal_find(const Journal *journal, const char *question, const char *name);

/* An answer that has compared nothing, for the caller to fill in. */
Answer *journal_add(Journal *journal, const char *question, const char *name);
