/* The two ways in which a benchmark program runs. Each returns the exit status. */
#pragma once

int pg_serve_(int fd);
int pg_run_by_hand_(int argc, char **argv);
