#include "gate/repo/origin.h"

#include "gate/repo/private.h"

/* A URL, or ssh's "user@host:path". Only the port of an https URL says anything about the pages. */
static const char SHAPE[] = "\\A(?|https://(?:[^/]*@)?([\\w.-]+(?::\\d+)?)/"
                            "|(?:ssh|git)://(?:[^/]*@)?([\\w.-]+)(?::\\d+)?/"
                            "|[\\w.-]+@([\\w.-]+):/?)([\\w./-]+?)(?:\\.git)?/?\\z";

char *origin_web_address(Repo *repo)
{
    g_autoptr(git_remote) origin = NULL;
    if (git_remote_lookup(&origin, repo_git(repo), "origin") < 0 || !git_remote_url(origin))
        return NULL;

    g_autoptr(GRegex) shape = g_regex_new(SHAPE, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(shape, git_remote_url(origin), 0, &match)
               ? g_match_info_expand_references(match, "https://\\1/\\2", NULL)
               : NULL;
}
