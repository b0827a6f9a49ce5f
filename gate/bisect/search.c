#include "gate/bisect/search.h"

#include "gate/base/list.h"
#include "gate/bisect/pivot.h"
#include "gate/bisect/rise.h"

#include <math.h>

/* After so many descents that confirm nothing, a subject's slowdown is taken for a slope. */
enum { MISS_LIMIT = 3 };

/* The proof of a step, and a look at what is left. */
enum { CLOSING_STEPS = 2 };

typedef struct {
    const GPtrArray *subjects;
    const Oracle *oracle;
    bool *built; /* by position */
} Search;

typedef struct {
    Subject *subject;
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

static Piece *piece_around(const Subject *subject, unsigned from, unsigned to)
{
    FOR_EACH (Piece, piece, subject->pieces)
        if (piece->from <= from && to <= piece->to)
            return piece;
    return NULL;
}

/* Unmeasured pieces come first, and then the open one with the largest change. */
static Lead choose_lead(const Search *search)
{
    Lead lead = {0};

    FOR_EACH (Subject, subject, search->subjects)
        FOR_EACH (Piece, piece, subject->pieces) {
            if (piece->state == PIECE_UNMEASURED)
                return (Lead){subject, piece};
            if (piece->state == PIECE_OPEN && subject->misses >= MISS_LIMIT)
                piece->state = PIECE_STUCK;
            if (piece->state == PIECE_OPEN &&
                (!lead.piece || piece->reading.change > lead.piece->reading.change))
                lead = (Lead){subject, piece};
        }
    return lead;
}

/* A gain is of interest only after a step, since it may undo that step and hide another. */
static bool is_worth_searching(const Subject *subject, const Piece *piece)
{
    return piece->reading.finding == FOUND_SLOWER ||
           (piece->reading.finding == FOUND_FASTER && piece->from > 0) ||
           (piece->suspected && piece->reading.change > subject->threshold);
}

/* Measures the lead's piece, for all subjects that wait for the same one. */
static bool measure(Search *search, Lead lead, GError **error)
{
    unsigned from = lead.piece->from;
    unsigned to = lead.piece->to;
    g_autoptr(GPtrArray) group = g_ptr_array_new();

    FOR_EACH (Subject, subject, search->subjects) {
        const Piece *piece = piece_around(subject, from, to);
        if (subject->suite == lead.subject->suite && piece && piece->from == from &&
            piece->to == to && piece->state == PIECE_UNMEASURED)
            g_ptr_array_add(group, subject);
    }

    g_autofree Reading *readings = g_new0(Reading, group->len);
    Question question = {ASK_VERDICT, from, to, group, .end = to, .steps_left = 1};
    if (!ask(search, &question, readings, error))
        return false;

    for (unsigned i = 0; i < group->len; i++) {
        Subject *subject = group->pdata[i];
        Piece *piece = piece_around(subject, from, to);
        piece->reading = readings[i];
        piece->state = is_worth_searching(subject, piece) ? PIECE_OPEN : PIECE_CLEAR;
        if (subject->pieces->len == 1)
            subject->whole = readings[i];
    }
    return true;
}

static void mark_unusable(const Search *search, Subject *lead, unsigned position, Finding finding)
{
    lead->unusable[position] = true;
    FOR_EACH (Subject, subject, search->subjects)
        if (finding == FOUND_NO_BUILD && subject->suite == lead->suite)
            subject->unusable[position] = true;
}

/* Narrows `step` from the whole piece. Every commit is compared with the piece's start, so that
 * errors do not add up; if that start fails, the piece is stuck. */
static bool descend(Search *search, Lead lead, Piece *step, GError **error)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    Question question = {ASK_LEVEL, .from = step->from, .subjects = alone, .end = step->to,
                         .bracket = {0, level_of(step->reading.change)}};
    double *bracket = question.bracket;

    g_ptr_array_add(alone, lead.subject);
    while (
        (question.to = pivot_choose(step->from, step->to, search->built, lead.subject->unusable))) {
        Reading reading;
        question.steps_left = g_bit_storage(step->to - step->from - 1) + CLOSING_STEPS;
        if (!ask(search, &question, &reading, error))
            return false;
        if (reading.finding == FOUND_NO_BASE) {
            lead.piece->state = PIECE_STUCK;
            break;
        }
        if (isnan(reading.change)) {
            mark_unusable(search, lead.subject, question.to, reading.finding);
            continue;
        }

        Sounding sounding = {question.from, question.to, level_of(reading.change)};
        bool is_past = (sounding.level > (bracket[0] + bracket[1]) / 2) != is_falling(lead.piece);
        *(is_past ? &step->to : &step->from) = sounding.position;
        bracket[is_past] = sounding.level;
        g_ptr_array_add(lead.subject->soundings, g_memdup2(&sounding, sizeof sounding));
    }
    return true;
}

static bool might_explain(const Piece *step, Lead lead, const Subject *subject)
{
    const Piece *piece = piece_around(subject, step->from, step->to);

    if (subject->suite != lead.subject->suite || !piece || piece->state != PIECE_OPEN ||
        is_falling(piece) != is_falling(lead.piece))
        return false;
    for (unsigned i = step->from + 1; i < step->to; i++)
        if (lead.subject->unusable[i] && !subject->unusable[i])
            return false;
    return true;
}

/* A subject that the step does not explain keeps its piece whole, unless it is the lead. */
static bool confirm(Search *search, Lead lead, Piece step, GError **error)
{
    bool falling = is_falling(lead.piece);
    g_autoptr(GPtrArray) group = g_ptr_array_new();

    FOR_EACH (Subject, subject, search->subjects)
        if (might_explain(&step, lead, subject))
            g_ptr_array_add(group, subject);

    g_autofree Reading *readings = g_new0(Reading, group->len);
    Question question = {
        falling ? ASK_VERDICT : ASK_PROOF, step.from, step.to, group, .end = step.to,
        .steps_left = CLOSING_STEPS};
    if (!ask(search, &question, readings, error))
        return false;

    for (unsigned i = 0; i < group->len; i++) {
        Subject *subject = group->pdata[i];
        step.reading = readings[i];
        step.state = step.reading.finding != (falling ? FOUND_FASTER : FOUND_SLOWER) ? PIECE_MISS
                     : falling                                                       ? PIECE_GAIN
                               : PIECE_CULPRIT;
        if (step.state != PIECE_MISS || subject == lead.subject)
            subject_split(subject, piece_around(subject, step.from, step.to), step);
    }
    return true;
}

static bool follow(Search *search, Lead lead, GError **error)
{
    if (lead.piece->state == PIECE_UNMEASURED)
        return measure(search, lead, error);

    Piece step = *lead.piece;
    return descend(search, lead, &step, error) &&
           (lead.piece->state == PIECE_STUCK || confirm(search, lead, step, error));
}

bool search_line(const GPtrArray *subjects, const Oracle *oracle, GError **error)
{
    if (subjects->len == 0)
        return true;

    g_autofree bool *built = g_new0(bool, ((const Subject *)subjects->pdata[0])->length);
    Search search = {subjects, oracle, built};
    bool going = true;

    for (Lead lead; going && (lead = choose_lead(&search)).piece;)
        going = follow(&search, lead, error);
    FOR_EACH (Subject, subject, subjects) {
        rise_mark_undone(subject);
        going = going && rise_find_all(subject, oracle, error);
    }
    return going;
}
