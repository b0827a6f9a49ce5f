/* Measures a commit against each case's reference, and records it. */
#pragma once

#include "gate/baseline/ledger.h"
#include "gate/run/session.h"

/* `listed` holds the Cases to measure, and the ledger the records before `head`. Returns a
 * case_list_new() array, in which a change is the creep, and adds a record to the store unless
 * nothing was measured. Whatever goes wrong is the trouble of the session's result. */
GPtrArray *creep_measure(Session *session, Store *store, const Ledger *ledger, const Snapshot *head,
                         const GPtrArray *listed);

/* Pushes what was recorded for a commit. A failure is the trouble of the session's result. */
void creep_push(Session *session, Store *store, const char *verb, const char *commit);
