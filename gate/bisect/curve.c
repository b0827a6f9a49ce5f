#include "gate/bisect/curve.h"

#include "gate/base/list.h"

#include <math.h>

static const Reading NO_READING = {FOUND_NEITHER, NAN, {NAN, NAN}};

static Piece *unmeasured_piece(unsigned from, unsigned to, bool suspected)
{
    return g_memdup2(&(Piece){from, to, PIECE_UNMEASURED, suspected, NO_READING}, sizeof(Piece));
}

Curve *curve_new(void *owner, double threshold, unsigned suite, unsigned length)
{
    Curve *curve = g_new(Curve, 1);

    *curve = (Curve){.owner = owner,
                     .threshold = threshold,
                     .suite = suite,
                     .length = length,
                     .whole = NO_READING,
                     .pieces = g_ptr_array_new_with_free_func(g_free),
                     .soundings = g_ptr_array_new_with_free_func(g_free),
                     .rises = g_ptr_array_new_with_free_func(g_free),
                     .unusable = g_new0(bool, length)};
    g_ptr_array_add(curve->pieces, unmeasured_piece(0, length - 1, true));
    return curve;
}

void curve_free(Curve *curve)
{
    g_ptr_array_unref(curve->pieces);
    g_ptr_array_unref(curve->soundings);
    g_ptr_array_unref(curve->rises);
    g_free(curve->unusable);
    g_free(curve);
}

void curve_split(Curve *curve, Piece *piece, Piece step)
{
    bool missed = step.state == PIECE_MISS;
    unsigned index = 0;

    g_ptr_array_find(curve->pieces, piece, &index);
    if (step.to < piece->to)
        g_ptr_array_insert(curve->pieces, (int)index + 1,
                           unmeasured_piece(step.to, piece->to, missed));
    if (step.from > piece->from)
        g_ptr_array_insert(curve->pieces, (int)index,
                           unmeasured_piece(piece->from, step.from, missed));
    *piece = step;
    curve->misses += missed;
}

double *curve_levels(const Curve *curve)
{
    double *levels = g_new(double, curve->length);

    for (unsigned i = 0; i < curve->length; i++)
        levels[i] = i == 0 ? 0 : NAN;
    FOR_EACH (const Piece, piece, curve->pieces)
        levels[piece->to] = levels[piece->from] + level_of(piece->reading.change);
    FOR_EACH (const Sounding, sounding, curve->soundings)
        if (isnan(levels[sounding->position]))
            levels[sounding->position] = levels[sounding->anchor] + sounding->level;
    return levels;
}
