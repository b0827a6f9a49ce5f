/* Under workflow_run, a token that can write meets a result that anybody may have made. */
#pragma once

#include "gate/github/event.h"
#include "gate/model/result.h"

/* Whether the run that started this one was for a pull request, or from a fork. */
bool fork_may_have_measured(const Event *event);

/* The pull request that the result names, provided that it is the one that the event is about. */
bool fork_vouch(Api *api, const Event *event, const Result *result, Pull *pull, GError **error);

/* Takes back what a fork cannot decide, and settles the result again. */
void fork_correct(Result *result, const Pull *pull);
