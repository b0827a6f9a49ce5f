/* Reads Make, CMake and Meson files, well enough to find the program that a source goes into. */
#pragma once

#include "gate/run/init_survey.h"

BuildSystem targets_system(const char *root);

/* Sets the benchmark's target and program from its first source, where a rule names that. */
void targets_locate(const char *root, BuildSystem system, Benchmark *benchmark);

/* -DNAME=VALUE for each of the project's options that has "bench" in its name. */
GPtrArray *targets_switches(const char *root, BuildSystem system);
