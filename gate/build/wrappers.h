/* Scripts that stand in front of the compilers during a build. They add the alignment flags ahead
 * of the project's own, call ccache, and write down what each compiler was told to read. */
#pragma once

#include "gate/build/toolchain.h"

typedef struct {
    const char *folder; /* for the scripts and their notes */
    const char *base;   /* holds the copy and the harness, and differs from one build to the next */
    const char *copy;
    const Toolchain *toolchain;
    bool align;
    unsigned layout;
} Wrappers;

/* Adds to `digest` what the scripts do. */
void wrappers_identify(bool align, unsigned layout, GChecksum *digest);

/* Writes the scripts, and makes a build in `environment` use them. */
bool wrappers_install(const Wrappers *wrappers, GStrv *environment, GError **error);

/* The compilers' command lines, one word to a line. */
char *wrappers_read_notes(const Wrappers *wrappers);

/* Whether those notes show that a compiler got the alignment flags. */
bool wrappers_aligned(const Wrappers *wrappers, const char *notes);
