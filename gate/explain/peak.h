/* Loops that keep one part of a core as busy as it can be. */
#pragma once

#include <stddef.h>

/* Each does its work `passes` times, and returns how many flops or bytes that was in all. */
typedef double (*PeakLoop)(float *buffer, size_t bytes, size_t passes);

typedef struct {
    PeakLoop multiply_add; /* touches only the buffer's start */
    PeakLoop read, add;
} PeakLoops;

enum { PEAK_ALIGNMENT = 4096 }; /* of a buffer's address and its size */

/* For the widest vectors that this processor has. */
PeakLoops peak_loops(void);
