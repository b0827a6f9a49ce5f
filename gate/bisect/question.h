/* What the search asks about two commits, and what it is told. Commits are positions on a line. */
#pragma once

#include "gate/base/error.h"

typedef enum {
    ASK_LEVEL,   /* only whether the change lies nearer to one end of `bracket` or to the other */
    ASK_VERDICT, /* the gate's verdict */
    ASK_PROOF,   /* the gate's verdict, proof against code layout */
} Ask;

typedef struct {
    Ask ask;
    unsigned from, to;
    const GPtrArray *curves; /* Curve, all of one suite */
    double bracket[2];       /* levels, counted from `from` */
    unsigned end;            /* of the stretch that is being searched; else equal to `to` */
    unsigned steps_left;     /* in that stretch, with this one */
} Question;

typedef enum {
    FOUND_NEITHER,
    FOUND_SLOWER, /* by more than the threshold */
    FOUND_FASTER,
    FOUND_NO_BUILD, /* `to` does not build this suite */
    FOUND_NO_HEAD,  /* `to` lacks, skips or fails this case */
    FOUND_NO_BASE,  /* `from` cannot be measured */
} Finding;

typedef struct {
    Finding finding;
    double change; /* as in a Metric; NAN where nothing was compared */
    double interval[2];
} Reading;

/* Fills one reading for each of the question's curves. */
typedef struct {
    bool (*compare)(const Question *question, Reading *readings, void *data, GError **error);
    void *data;
} Oracle;

/* A level is the logarithm of a cost ratio, so that levels add up along the line. It is finite,
 * and 0 for NAN. */
double level_of(double change);

/* The stopping rule of ASK_LEVEL. */
bool question_is_answered(const Question *question, const Reading *reading, double threshold);
