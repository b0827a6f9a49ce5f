#include "gate/bisect/search.h"

#include "gate/base/list.h"
#include "gate/bisect/pivot.h"
#include "gate/bisect/rise.h"

#include <math.h>

/* After so many descents that confirm nothing, a curve's slowdown is taken for a slope. */
enum { MISS_LIMIT = 3 };

/* The proof of a step, and a look at what lies before and after it. */
enum { CLOSING_STEPS = 3 };

typedef struct {
    const GPtrArray *curves;
    const Oracle *oracle;
    bool *built; /* by position */
} Search;

typedef struct {
    Curve *curve;
    Piece *piece;
} Lead;

static bool ask(Search *search, const Question *question, Reading *readings, GError **error)
{
    if (!search->oracle->compare(question, readings, search->oracle->data, error))
        return false;

    search->built[question->from] = search->built[question->to] = true;
    return true;
}

static bool is_falling(const Piece *piece)
{
    return piece->reading.change < 0;
}

static Piece *piece_around(const Curve *curve, unsigned from, unsigned to)
{
    FOR_EACH (Piece, piece, curve->pieces)
        if (piece->from <= from && to <= piece->to)
            return piece;
    return NULL;
}

/* Unmeasured pieces come first, and then the open one with the largest change. */
static Lead choose_lead(const Search *search)
{
    Lead lead = {0};

    FOR_EACH (Curve, curve, search->curves)
        FOR_EACH (Piece, piece, curve->pieces) {
            if (piece->state == PIECE_UNMEASURED)
                return (Lead){curve, piece};
            if (piece->state == PIECE_OPEN && curve->misses >= MISS_LIMIT)
                piece->state = PIECE_STUCK;
            if (piece->state == PIECE_OPEN &&
                (!lead.piece || piece->reading.change > lead.piece->reading.change))
                lead = (Lead){curve, piece};
        }
    return lead;
}

/* A gain is of interest only after a step, since it may undo that step and hide another. */
static bool is_worth_searching(const Curve *curve, const Piece *piece)
{
    return piece->reading.finding == FOUND_SLOWER ||
           (piece->reading.finding == FOUND_FASTER && piece->from > 0) ||
           (piece->suspected && piece->reading.change > curve->threshold);
}

static unsigned count_unmeasured(const Curve *curve)
{
    unsigned count = 0;
    FOR_EACH (const Piece, piece, curve->pieces)
        count += piece->state == PIECE_UNMEASURED;
    return count;
}

/* Measures the lead's piece, for all curves that wait for the same one. */
static bool measure(Search *search, Lead lead, GError **error)
{
    unsigned from = lead.piece->from;
    unsigned to = lead.piece->to;
    g_autoptr(GPtrArray) group = g_ptr_array_new();

    FOR_EACH (Curve, curve, search->curves) {
        const Piece *piece = piece_around(curve, from, to);
        if (curve->suite == lead.curve->suite && piece && piece->from == from && piece->to == to &&
            piece->state == PIECE_UNMEASURED)
            g_ptr_array_add(group, curve);
    }

    g_autofree Reading *readings = g_new0(Reading, group->len);
    Question question = {ASK_VERDICT, from,      to,
                         group,       .end = to, .steps_left = count_unmeasured(lead.curve)};
    if (!ask(search, &question, readings, error))
        return false;

    for (unsigned i = 0; i < group->len; i++) {
        Curve *curve = group->pdata[i];
        Piece *piece = piece_around(curve, from, to);
        piece->reading = readings[i];
        piece->state = is_worth_searching(curve, piece) ? PIECE_OPEN : PIECE_CLEAR;
        if (curve->pieces->len == 1)
            curve->whole = readings[i];
    }
    return true;
}

static void mark_unusable(const Search *search, Curve *lead, unsigned position, Finding finding)
{
    lead->unusable[position] = true;
    FOR_EACH (Curve, curve, search->curves)
        if (finding == FOUND_NO_BUILD && curve->suite == lead->suite)
            curve->unusable[position] = true;
}

/* Narrows `step` from the whole piece. Every commit is compared with the piece's start, so that
 * errors do not add up; if that start fails, the piece is stuck. */
static bool descend(Search *search, Lead lead, Piece *step, GError **error)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    Question question = {ASK_LEVEL, .from = step->from, .curves = alone, .end = step->to,
                         .bracket = {0, level_of(step->reading.change)}};
    double *bracket = question.bracket;

    g_ptr_array_add(alone, lead.curve);
    while (
        (question.to = pivot_choose(step->from, step->to, search->built, lead.curve->unusable))) {
        Reading reading;
        question.steps_left = g_bit_storage(step->to - step->from - 1) + CLOSING_STEPS;
        if (!ask(search, &question, &reading, error))
            return false;
        if (reading.finding == FOUND_NO_BASE) {
            lead.piece->state = PIECE_STUCK;
            break;
        }
        if (isnan(reading.change)) {
            mark_unusable(search, lead.curve, question.to, reading.finding);
            continue;
        }

        Sounding sounding = {question.from, question.to, level_of(reading.change)};
        bool is_past = (sounding.level > (bracket[0] + bracket[1]) / 2) != is_falling(lead.piece);
        *(is_past ? &step->to : &step->from) = sounding.position;
        bracket[is_past] = sounding.level;
        g_ptr_array_add(lead.curve->soundings, g_memdup2(&sounding, sizeof sounding));
    }
    return true;
}

static bool might_explain(const Piece *step, Lead lead, const Curve *curve)
{
    const Piece *piece = piece_around(curve, step->from, step->to);

    if (curve->suite != lead.curve->suite || !piece || piece->state != PIECE_OPEN ||
        is_falling(piece) != is_falling(lead.piece))
        return false;
    for (unsigned i = step->from + 1; i < step->to; i++)
        if (lead.curve->unusable[i] && !curve->unusable[i])
            return false;
    return true;
}

/* Splits the pieces of the group's curves that the step is confirmed for. The others stay whole,
 * but for the lead's, which has to shrink if the search is to end. */
static bool put_to_proof(Search *search, Lead lead, Piece *step, const GPtrArray *group,
                         bool falling, GError **error)
{
    g_autofree Reading *readings = g_new0(Reading, group->len);
    Question question = {
        falling ? ASK_VERDICT : ASK_PROOF, step->from, step->to, group, .end = step->to,
        .steps_left = CLOSING_STEPS};
    if (!ask(search, &question, readings, error))
        return false;

    for (unsigned i = 0; i < group->len; i++) {
        Curve *curve = group->pdata[i];
        bool confirmed = readings[i].finding == (falling ? FOUND_FASTER : FOUND_SLOWER);
        step->reading = readings[i];
        step->state = PIECE_MISS;
        if (confirmed)
            step->state = falling ? PIECE_GAIN : PIECE_CULPRIT;
        if (confirmed || curve == lead.curve)
            curve_split(curve, piece_around(curve, step->from, step->to), *step);
    }
    return true;
}

/* Other curves are measured only at a step that holds for the lead. */
static bool confirm(Search *search, Lead lead, Piece step, GError **error)
{
    bool falling = is_falling(lead.piece);
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();

    FOR_EACH (Curve, curve, search->curves)
        if (might_explain(&step, lead, curve))
            g_ptr_array_add(curve == lead.curve ? alone : others, curve);
    return put_to_proof(search, lead, &step, alone, falling, error) &&
           (step.state == PIECE_MISS || others->len == 0 ||
            put_to_proof(search, lead, &step, others, falling, error));
}

static bool follow(Search *search, Lead lead, GError **error)
{
    if (lead.piece->state == PIECE_UNMEASURED)
        return measure(search, lead, error);

    Piece step = *lead.piece;
    return descend(search, lead, &step, error) &&
           (lead.piece->state == PIECE_STUCK || confirm(search, lead, step, error));
}

bool search_line(const GPtrArray *curves, const Oracle *oracle, GError **error)
{
    if (curves->len == 0)
        return true;

    g_autofree bool *built = g_new0(bool, ((const Curve *)curves->pdata[0])->length);
    Search search = {curves, oracle, built};
    bool going = true;

    for (Lead lead; going && (lead = choose_lead(&search)).piece;)
        going = follow(&search, lead, error);
    FOR_EACH (Curve, curve, curves) {
        rise_mark_undone(curve);
        going = going && rise_find_all(curve, oracle, error);
    }
    return going;
}
