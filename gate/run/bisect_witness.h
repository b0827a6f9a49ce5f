/* Answers the search's questions: from the journal, or else by building and measuring. */
#pragma once

#include "gate/bisect/journal.h"
#include "gate/run/comparison.h"

/* The owner of a Curve. */
typedef struct {
    const char *name;
    const char *metric; /* the one that is followed; NULL until the first answer settles it */
    double whole;       /* the level of its whole slowdown, of which culprits have shares */
    bool upheld;        /* a step or a rise is proven slower */
} Quarry;

typedef struct {
    Session *session;
    Journal *journal;
    double budget_s; /* what is left of --budget; INFINITY without it */
    unsigned steps;

    /* Optional; called when the journal has grown. */
    bool (*save)(void *data, GError **error);
    void *save_data;
} Witness;

/* The data of witness_compare(). */
typedef struct {
    Witness *witness;
    const GPtrArray *commits; /* by position */
    GHashTable *reasons;      /* commit -> why it was last unusable; the journal owns the text */
} WitnessLine;

/* Borrows both. */
Witness witness_start(Session *session, Journal *journal);

/* comparison_run() on two commits, within the budget. `comparison` needs no sides. */
GPtrArray *witness_measure(Witness *witness, const char *from, const char *to,
                           Comparison comparison, GError **error);

/* Enters a judged case in the journal. A NULL metric is the one that its verdict rests on. */
void witness_record(Witness *witness, const char *question, const Case *c, const char *metric);

/* An Oracle's function. */
bool witness_compare(const Question *question, Reading *readings, void *line, GError **error);
