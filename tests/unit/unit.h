/* Each unit-test program defines unit_tests(); main.c runs them from the repository's root. */
#pragma once

#include <check.h>

void unit_tests(TCase *tests);
