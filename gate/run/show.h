#pragma once

#include "gate/run/session.h"

/* Fills the session's result with each case's window, trend and steps before the session's head. */
bool show_run(Session *session, GError **error);
