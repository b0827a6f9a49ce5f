/* One case's side of a search: what is known of its cost along the line of commits. */
#pragma once

#include "gate/bisect/question.h"

typedef enum {
    PIECE_UNMEASURED,
    PIECE_OPEN,  /* it holds a change, and waits to be searched */
    PIECE_CLEAR, /* it holds none past the threshold */
    PIECE_STUCK, /* it holds one, and was given up */
    PIECE_MISS,  /* a step at which a descent ended, and which was not confirmed */

    /* From here on, steps that are confirmed: */
    PIECE_CULPRIT, /* proven slower */
    PIECE_GAIN,    /* faster */
    PIECE_UNDONE,  /* a culprit that a later gain cancels */
} PieceState;

/* The commits after `from`, up to and with `to`. A step has no usable commit between the two. */
typedef struct {
    unsigned from, to;
    PieceState state;
    bool suspected; /* what it was split from is still unexplained */
    Reading reading;
} Piece;

typedef struct {
    unsigned anchor; /* the start of a piece */
    unsigned position;
    double level; /* counted from the anchor */
} Sounding;

/* A run of pieces that is proven slower, and in which no step is. */
typedef struct {
    unsigned from, to;
    Reading reading;
    bool gradual; /* else one piece holds nearly all of it, and noise hid the step */
} Rise;

typedef struct {
    void *owner;
    double threshold;
    unsigned suite; /* curves of one suite build, or fail to, together */
    unsigned length;

    Reading whole;        /* from the first commit to the last */
    GPtrArray *pieces;    /* Piece: they cover the line, in order */
    GPtrArray *soundings; /* Sounding */
    GPtrArray *rises;     /* Rise */
    bool *unusable;       /* by position */
    unsigned misses;
} Curve;

/* For a line of `length` commits, two or more. */
Curve *curve_new(void *owner, double threshold, unsigned suite, unsigned length);
void curve_free(Curve *curve);

/* Replaces a piece with a step inside it, and with what lies before and after that step. */
void curve_split(Curve *curve, Piece *piece, Piece step);

/* Each position's level, counted from the first commit; NAN where it is unknown. */
double *curve_levels(const Curve *curve);
