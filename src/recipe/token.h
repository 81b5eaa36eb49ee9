/* The tokens of preprocessed C, as far as rewriting a kernel file's text needs them. */
#ifndef WEFT_RECIPE_TOKEN_H
#define WEFT_RECIPE_TOKEN_H

#include <stdbool.h>
#include <stddef.h>

typedef struct weft_token {
    const char *start;
    size_t length; /* 0 at the end of the text */
} weft_token;

/* A name, a number, a quoted literal, a pragma's line, or else one character, which may be white space. */
weft_token weft_token_at(const char *start);

/* The next token from `text` on that is not white space. Here any directive is one token. */
weft_token weft_token_from(const char *text);
weft_token weft_token_after(weft_token token);

/* The bracket that closes `token`, or `token` itself if it opens none. */
weft_token weft_token_skip_brackets(weft_token token);

bool weft_token_is(weft_token token, const char *text);
bool weft_token_is_number(weft_token token);
/* An identifier or a keyword. */
bool weft_token_is_name(weft_token token);
/* A name that is not reserved for the compiler, as __attribute__ and _Static_assert are. */
bool weft_token_may_be_declared(weft_token token);

#endif
