#pragma once

#include "gate/run/init_survey.h"

#define STARTER_SOURCE "bench/perfgate_bench.c"

/* Whether the project has no benchmark that can be built, and so gets STARTER_SOURCE. */
bool init_needs_starter(const Survey *survey);

/* The text of a first perfgate.yml. */
char *init_config_text(const Survey *survey);
