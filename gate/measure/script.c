#include "gate/measure/script.h"

#include "gate/base/clock.h"
#include "gate/base/text.h"

#include <math.h>

enum { SHOWN_LINES = 8 };

ProcessSpec script_spec(const Program *program, const char *script)
{
    return (ProcessSpec){
        .script = script, .folder = program->folder, .environment = program->environment};
}

double script_deadline(const Program *program, double deadline_s)
{
    return fmin(deadline_s, clock_now_s() + program->suite->timeout_s);
}

bool script_succeeded(const Process *process, const char *what, double deadline_s, GError **error)
{
    if (process->status == 0 && !process->timed_out && !process->overflowed)
        return true;
    if (process->timed_out && clock_now_s() >= deadline_s)
        return error_set(error, ERROR_DEADLINE, "the time ran out before %s had ended", what);

    g_autofree char *ending = process_describe_end(process);
    const GString *printed = process->log->len ? process->log : process->output;
    g_autofree char *tail = text_tail(printed->str, SHOWN_LINES);
    return error_fail(error, "%s %s%s%s%s", what, ending,
                      process->timed_out ? " (the suite's `timeout` allows more)" : "",
                      *tail ? ": " : "", tail);
}

bool script_prepare(const Program *program, double deadline_s, GError **error)
{
    if (!program->suite->prepare)
        return true;

    ProcessSpec spec = script_spec(program, program->suite->prepare);
    g_autoptr(Process) process = process_start(&spec, error);
    if (!process)
        return false;
    process_finish(process, script_deadline(program, deadline_s));
    return script_succeeded(process, "`prepare`", deadline_s, error);
}

GString *script_begin_command(const char *command)
{
    g_autofree char *trimmed = g_strchomp(g_strdup(command));
    return g_string_new(trimmed);
}

void script_add_argument(GString *command, const char *argument)
{
    g_autofree char *quoted = g_shell_quote(argument);
    g_string_append_printf(command, " %s", quoted);
}
