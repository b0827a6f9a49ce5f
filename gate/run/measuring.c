#include "gate/run/measuring.h"

#include "gate/base/clock.h"
#include "gate/measure/turn.h"

#include <math.h>

/* Later rounds are left out of the trace, to keep the result small. */
enum { MOST_SPANS = 2000 };

static void record_round(const char *name, double start_s, void *data)
{
    Session *session = data;

    if (session->result->spans->len < MOST_SPANS)
        session_add_span(session, "round", name, start_s);
}

bool measuring_run(Session *session, GPtrArray *trials, const Goal *goal, GError **error)
{
    Campaign campaign = {.trials = trials,
                         .policy = session_policy(session),
                         .goal = *goal,
                         .run_budget_s = session_budget_s(session),
                         .on_round = record_round,
                         .data = session};
    double start_s = turn_measure(campaign, session->options->deadline_s, error);
    if (isnan(start_s))
        return false;

    session->result->measured_s += clock_now_s() - start_s;
    session_add_span(session, "measure", "measuring", start_s);
    return true;
}
