/* Errors travel as GError and gain context on the way up, with g_prefix_error(). */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define PERFGATE_ERROR g_quark_from_static_string("perfgate")

typedef enum {
    ERROR_FAILED,   /* anything that no caller tells apart */
    ERROR_BUILD,    /* a commit does not build */
    ERROR_MISSING,  /* a revision, file or program does not exist here */
    ERROR_TOO_NEW,  /* a file was written by a newer perfgate */
    ERROR_DENIED,   /* the credentials do not allow it */
    ERROR_DEADLINE, /* --deadline has passed */
} ErrorCode;

void error_record(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

static inline bool error_false(void)
{
    return false;
}

/* Both set *error and are false. As macros, they let compilers and analysers see that. */
#define error_set(...) (error_record(__VA_ARGS__), error_false())
#define error_fail(error, ...) error_set(error, ERROR_FAILED, __VA_ARGS__)

bool error_is(const GError *error, ErrorCode code);
