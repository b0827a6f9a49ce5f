/* What a step tells the Actions runner, through its files and its log. None of it needs a token. */
#pragma once

#include "gate/base/error.h"

/* The runner drops a summary above 1 MiB, and shows ten annotations of a kind. */
enum { RUNNER_SUMMARY_LIMIT = 1000000, RUNNER_ANNOTATION_LIMIT = 10 };

/* The room that the step's earlier commands have left in its summary; 0 where it has none. */
size_t runner_summary_room(void);
bool runner_add_summary(const char *markdown, GError **error);

/* `level` is "error", "warning" or "notice". Outside Actions, these two do nothing. */
void runner_annotate(const char *level, const char *title, const char *message);
bool runner_set_output(const char *name, const char *value, GError **error);
