/* Says in which function a stopped thread is. */
#pragma once

#include "gate/explain/threads.h"

#include <stdint.h>

/* The strings are interned. */
typedef struct {
    const char *symbol;       /* NULL where the code has no name */
    const char *file;         /* the program or library that holds it */
    const char *library_call; /* what that function is calling outside the project, or NULL */
    uint64_t start, size;     /* of the function in its file; 0 where only the name is known */
} Place;

typedef struct Unwinder Unwinder;

/* Code in files under `folder` is the project's. A place is the innermost function of that code on
 * the stack, so that time in malloc() counts for its caller; or else the innermost of all. */
Unwinder *unwinder_new(const char *folder);
void unwinder_free(Unwinder *unwinder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unwinder, unwinder_free)

Place unwinder_locate(Unwinder *unwinder, Thread stopped);
