#include "gate/github/http.h"

#include <curl/curl.h>

/* A page holds 100 comments of up to 256 KiB. */
enum { REPLY_LIMIT = 64 << 20 };

struct Http {
    CURL *curl;
    struct curl_slist *headers;
    char failure[CURL_ERROR_SIZE];
};

static size_t take_body(char *bytes, size_t size, size_t count, void *data)
{
    GString *body = g_string_append_len(data, bytes, (gssize)(size * count));
    return body->len > REPLY_LIMIT ? 0 : size * count;
}

static size_t take_header(char *bytes, size_t size, size_t count, void *headers)
{
    g_autofree char *line = g_strndup(bytes, size * count);
    char *colon = strchr(line, ':');

    if (colon)
        g_hash_table_replace(headers, g_ascii_strdown(line, colon - line),
                             g_strdup(g_strstrip(colon + 1)));
    return size * count;
}

Http *http_new(const char *token, const char *api_version, double timeout_s)
{
    g_autofree char *authorization = g_strconcat("Authorization: Bearer ", token, NULL);
    g_autofree char *version = g_strconcat("X-GitHub-Api-Version: ", api_version, NULL);
    const char *const headers[] = {authorization, version, "Accept: application/vnd.github+json",
                                   "Content-Type: application/json", "Expect:"};
    Http *http = g_new0(Http, 1);

    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        http->headers = curl_slist_append(http->headers, headers[i]);
    http->curl = curl_easy_init();
    curl_easy_setopt(http->curl, CURLOPT_HTTPHEADER, http->headers);
    curl_easy_setopt(http->curl, CURLOPT_USERAGENT, "perfgate/" PERFGATE_VERSION);
    curl_easy_setopt(http->curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(http->curl, CURLOPT_TIMEOUT_MS, (long)(timeout_s * 1000) + 1);
    curl_easy_setopt(http->curl, CURLOPT_ERRORBUFFER, http->failure);
    curl_easy_setopt(http->curl, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(http->curl, CURLOPT_HEADERFUNCTION, take_header);
    return http;
}

void http_free(Http *http)
{
    curl_easy_cleanup(http->curl);
    curl_slist_free_all(http->headers);
    g_free(http);
}

Reply *http_send(Http *http, const char *method, const char *url, const char *body, GError **error)
{
    g_autoptr(Reply) reply = g_new0(Reply, 1);
    reply->headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    reply->body = g_string_new(NULL);

    if (body)
        curl_easy_setopt(http->curl, CURLOPT_POSTFIELDS, body);
    else
        curl_easy_setopt(http->curl, CURLOPT_HTTPGET, 1L);
    /* When a reused connection dies, libcurl sends the request again, stored or not. */
    curl_easy_setopt(http->curl, CURLOPT_FRESH_CONNECT, (long)g_str_equal(method, "POST"));
    curl_easy_setopt(http->curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(http->curl, CURLOPT_URL, url);
    curl_easy_setopt(http->curl, CURLOPT_WRITEDATA, reply->body);
    curl_easy_setopt(http->curl, CURLOPT_HEADERDATA, reply->headers);

    CURLcode code = curl_easy_perform(http->curl);
    if (code != CURLE_OK) {
        error_fail(error, "%s", *http->failure ? http->failure : curl_easy_strerror(code));
        return NULL;
    }
    curl_easy_getinfo(http->curl, CURLINFO_RESPONSE_CODE, &reply->status);
    return g_steal_pointer(&reply);
}

void reply_free(Reply *reply)
{
    g_hash_table_unref(reply->headers);
    g_string_free(reply->body, TRUE);
    g_free(reply);
}

const char *reply_header(const Reply *reply, const char *name)
{
    return g_hash_table_lookup(reply->headers, name);
}

char *reply_next_link(const Reply *reply)
{
    const char *links = reply_header(reply, "link");
    g_autoptr(GRegex) next = g_regex_new("<([^>]*)>[^,]*rel=\"next\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    return links && g_regex_match(next, links, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}
