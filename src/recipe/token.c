#include "recipe/token.h"

#include <string.h>

/* Not <ctype.h>, whose answers depend on the program's locale. */
static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool is_in_name(char character) {
    const char lower = (char)(character | 0x20);
    return is_digit(character) || (lower >= 'a' && lower <= 'z') || character == '_' || character == '$' ||
           (unsigned char)character >= 0x80;
}

static bool starts_number(const char *text) {
    return is_digit(text[0]) || (text[0] == '.' && is_digit(text[1]));
}

static const char *end_of_literal(const char *start) {
    const char *end = start + 1;
    while (*end && *end != *start && *end != '\n')
        end += end[0] == '\\' && end[1] ? 2 : 1;
    return end + (*end == *start);
}

static const char *end_of_number(const char *start) {
    const char *end = start + 1;
    while (is_in_name(*end) || *end == '.' || ((*end == '+' || *end == '-') && strchr("eEpP", end[-1])))
        end++;
    return end;
}

weft_token weft_token_at(const char *start) {
    const char *end = start + (*start != '\0');
    if (*start == '"' || *start == '\'')
        end = end_of_literal(start);
    else if (*start == '#' && strncmp(start, "#pragma", strlen("#pragma")) == 0)
        end = start + strcspn(start, "\n");
    else if (starts_number(start))
        end = end_of_number(start);
    else if (is_in_name(*start))
        while (is_in_name(*end))
            end++;
    return (weft_token){start, (size_t)(end - start)};
}

weft_token weft_token_from(const char *text) {
    text += strspn(text, " \t\r\n");
    return *text == '#' ? (weft_token){text, strcspn(text, "\n")} : weft_token_at(text);
}

weft_token weft_token_after(weft_token token) {
    return weft_token_from(token.start + token.length);
}

weft_token weft_token_skip_brackets(weft_token token) {
    for (int depth = 0; token.length; token = weft_token_after(token)) {
        depth += (strchr("([{", *token.start) != NULL) - (strchr(")]}", *token.start) != NULL);
        if (depth <= 0)
            break;
    }
    return token;
}

bool weft_token_is(weft_token token, const char *text) {
    return token.length == strlen(text) && memcmp(token.start, text, token.length) == 0;
}

bool weft_token_is_number(weft_token token) {
    return token.length > 0 && starts_number(token.start);
}

bool weft_token_is_name(weft_token token) {
    return token.length > 0 && is_in_name(*token.start) && !is_digit(*token.start);
}

bool weft_token_may_be_declared(weft_token token) {
    const char *text = token.start;
    return weft_token_is_name(token) &&
           !(text[0] == '_' && (text[1] == '_' || (text[1] >= 'A' && text[1] <= 'Z')));
}
