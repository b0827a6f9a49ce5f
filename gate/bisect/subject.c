#include "gate/bisect/subject.h"

#include "gate/base/list.h"

#include <math.h>

static const Reading NO_READING = {FOUND_NEITHER, NAN, {NAN, NAN}};

static Piece *unmeasured_piece(unsigned from, unsigned to, bool suspected)
{
    return g_memdup2(&(Piece){from, to, PIECE_UNMEASURED, suspected, NO_READING}, sizeof(Piece));
}

Subject *subject_new(void *owner, double threshold, unsigned suite, unsigned length)
{
    Subject *subject = g_new(Subject, 1);

    *subject = (Subject){.owner = owner,
                         .threshold = threshold,
                         .suite = suite,
                         .length = length,
                         .whole = NO_READING,
                         .pieces = g_ptr_array_new_with_free_func(g_free),
                         .soundings = g_ptr_array_new_with_free_func(g_free),
                         .rises = g_ptr_array_new_with_free_func(g_free),
                         .unusable = g_new0(bool, length)};
    g_ptr_array_add(subject->pieces, unmeasured_piece(0, length - 1, true));
    return subject;
}

void subject_free(Subject *subject)
{
    g_ptr_array_unref(subject->pieces);
    g_ptr_array_unref(subject->soundings);
    g_ptr_array_unref(subject->rises);
    g_free(subject->unusable);
    g_free(subject);
}

void subject_split(Subject *subject, Piece *piece, Piece step)
{
    bool missed = step.state == PIECE_MISS;
    unsigned index = 0;

    g_ptr_array_find(subject->pieces, piece, &index);
    if (step.to < piece->to)
        g_ptr_array_insert(subject->pieces, (int)index + 1,
                           unmeasured_piece(step.to, piece->to, missed));
    if (step.from > piece->from)
        g_ptr_array_insert(subject->pieces, (int)index,
                           unmeasured_piece(piece->from, step.from, missed));
    *piece = step;
    subject->misses += missed;
}

double *subject_levels(const Subject *subject)
{
    double *levels = g_new(double, subject->length);

    for (unsigned i = 0; i < subject->length; i++)
        levels[i] = i == 0 ? 0 : NAN;
    FOR_EACH (const Piece, piece, subject->pieces)
        levels[piece->to] = levels[piece->from] + level_of(piece->reading.change);
    FOR_EACH (const Sounding, sounding, subject->soundings)
        if (isnan(levels[sounding->position]))
            levels[sounding->position] = levels[sounding->anchor] + sounding->level;
    return levels;
}
