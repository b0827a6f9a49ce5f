#include "gate/harness/modes.h"
#include "gate/harness/protocol.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    const char *channel = getenv(PG_PROTOCOL_VARIABLE);
    if (!channel)
        return pg_run_by_hand_(argc, argv);

    int fd = (int)strtol(channel, NULL, 10);
    unsetenv(PG_PROTOCOL_VARIABLE);
    return pg_serve_(fd);
}
