#include "gate/run/measuring.h"

#include "gate/base/clock.h"
#include "gate/measure/engine.h"
#include "gate/measure/placement.h"
#include "gate/measure/turn.h"

#include <math.h>
#include <unistd.h>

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
    double deadline_s = session->options->deadline_s;
    int turn = turn_take(deadline_s, error);
    if (turn < 0)
        return false;

    double start_s = clock_now_s();
    Campaign campaign = {.trials = trials,
                         .policy = session_policy(session),
                         .goal = *goal,
                         .run_budget_s = session_budget_s(session),
                         .now_s = clock_now_s,
                         .seed = g_random_int(),
                         .on_round = record_round,
                         .data = session};
    campaign.goal.budget_s = fmin(goal->budget_s, deadline_s - start_s);

    int niceness = placement_raise_priority();
    engine_run(&campaign);
    placement_restore_priority(niceness);
    close(turn);

    session->result->measured_s += clock_now_s() - start_s;
    session_add_span(session, "measure", "measuring", start_s);
    return true;
}
