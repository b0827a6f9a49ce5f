#pragma once

#include "gate/baseline/store.h"
#include "gate/run/session.h"

/* Bisects the crept cases of the session's result, whose record is in the store. What was compared
 * is recorded too: the next night goes on from there, or repeats the culprits at no cost. */
void inquiry_run(Session *session, Store *store);
