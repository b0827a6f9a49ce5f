#include "gate/bisect/rise.h"

#include "gate/base/list.h"

#include <math.h>

/* What holds more of a rise than this stands for all of it. */
static const double LION_SHARE = 0.8;

/* A gain cancels a culprit when they differ by no more than this part of it, or the threshold. */
static const double CANCELLING_TOLERANCE = 0.15;

static bool cancels(const Curve *curve, const Piece *culprit, const Piece *gain)
{
    double loss = level_of(culprit->reading.change);
    double left = loss + level_of(gain->reading.change);

    return culprit->state == PIECE_CULPRIT &&
           fabs(left) <= fmax(curve->threshold, CANCELLING_TOLERANCE * loss);
}

void rise_mark_undone(Curve *curve)
{
    Piece **pieces = (Piece **)curve->pieces->pdata;

    for (unsigned i = 0; i < curve->pieces->len; i++)
        for (unsigned j = i; pieces[i]->state == PIECE_GAIN && j-- > 0;)
            if (cancels(curve, pieces[j], pieces[i])) {
                pieces[j]->state = PIECE_UNDONE;
                break;
            }
}

/* Drops the flat stretches at both ends. */
static Rise tightened(const Curve *curve, Rise rise)
{
    g_autofree double *levels = curve_levels(curve);
    double bottom = levels[rise.from];
    double top = levels[rise.to];
    double half = (bottom + top) / 2;
    double tolerance = fmin(curve->threshold / 4, (top - bottom) / 10);
    Rise tight = rise;

    for (unsigned i = rise.from; i < rise.to && !(levels[i] > half); i++)
        if (levels[i] <= bottom + tolerance)
            tight.from = i;
    for (unsigned i = rise.to; i > tight.from && !(levels[i] < half); i--)
        if (levels[i] >= top - tolerance)
            tight.to = i;
    return tight;
}

static bool prove(Curve *curve, Rise *rise, const Oracle *oracle, GError **error)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    Question question = {ASK_PROOF, rise->from, rise->to, alone, .end = rise->to, .steps_left = 1};

    g_ptr_array_add(alone, curve);
    return oracle->compare(&question, &rise->reading, oracle->data, error);
}

static bool examine(Curve *curve, Piece *const *run, unsigned count, const Oracle *oracle,
                    GError **error)
{
    double total = 0;
    double largest = 0;
    bool unexplained = false;

    for (unsigned i = 0; i < count; i++) {
        total += level_of(run[i]->reading.change);
        largest = fmax(largest, level_of(run[i]->reading.change));
        unexplained |= run[i]->state != PIECE_CLEAR;
    }
    if (!unexplained || total <= 0)
        return true;

    Rise wide = {run[0]->from, run[count - 1]->to, .gradual = largest <= LION_SHARE * total};
    Rise rise = wide.gradual ? tightened(curve, wide) : wide;
    if (!prove(curve, &rise, oracle, error))
        return false;

    /* The levels are rough, and may have cut off a part that rises too. */
    bool holds_it =
        rise.reading.finding == FOUND_SLOWER && level_of(rise.reading.change) > LION_SHARE * total;
    if (!holds_it && rise.to - rise.from < wide.to - wide.from) {
        rise = wide;
        if (!prove(curve, &rise, oracle, error))
            return false;
    }
    if (rise.reading.finding == FOUND_SLOWER)
        g_ptr_array_add(curve->rises, g_memdup2(&rise, sizeof rise));
    return true;
}

bool rise_find_all(Curve *curve, const Oracle *oracle, GError **error)
{
    Piece **pieces = (Piece **)curve->pieces->pdata;
    unsigned count = curve->pieces->len;

    for (unsigned start = 0, end = 0; end <= count; end++) {
        if (end < count && pieces[end]->state < PIECE_CULPRIT)
            continue;
        if (!examine(curve, pieces + start, end - start, oracle, error))
            return false;
        start = end + 1;
    }
    return true;
}
