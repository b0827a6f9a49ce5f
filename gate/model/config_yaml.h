/* One YAML document as a tree that knows its lines. Aliases and merge keys are resolved, no mapping
 * has a key twice, and the tree is small enough to walk with every alias expanded. */
#pragma once

#include "gate/base/error.h"

typedef enum { NODE_NOTHING, NODE_TEXT, NODE_LIST, NODE_MAPPING } NodeKind;

typedef struct {
    NodeKind kind;
    size_t line;
    char *text;
    GPtrArray *keys;  /* Node of NODE_TEXT: a mapping's */
    GPtrArray *items; /* Node: a list's items, or the values of `keys` */
    size_t weight;    /* about its bytes, with aliases expanded */
} Node;

typedef struct {
    const Node *root;
    GPtrArray *nodes;
} Document;

/* Errors start with the line and a colon. */
Document *document_parse(const char *text, size_t length, GError **error);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)
