/* The one comment that a gate keeps on a pull request. */
#pragma once

#include "gate/github/event.h"

/* GitHub takes 65,536 characters, and the marker needs some. */
enum { COMMENT_TEXT_LIMIT = 64000 };

typedef struct {
    unsigned pull_request;
    const char *key;  /* may be NULL */
    const char *head; /* may be NULL */
    RunStamp run;
    const char *markdown;
} Comment;

typedef enum {
    COMMENT_FAILED,
    COMMENT_WRITTEN,
    COMMENT_OVERTAKEN, /* a later run has reported on another head */
    COMMENT_REPLACED,  /* a later run has reported on this head, so the status is its too */
} CommentFate;

/* Leaves exactly one comment of ours with this key, holding the text of the latest run. */
CommentFate comment_publish(Api *api, const Comment *comment, GError **error);
