#include "gate/base/error.h"

void error_record(GError **error, ErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(PERFGATE_ERROR, (int)code, format, arguments));
    va_end(arguments);
}

bool error_is(const GError *error, ErrorCode code)
{
    return g_error_matches(error, PERFGATE_ERROR, (int)code);
}
