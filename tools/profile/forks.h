/* Counts, in memory that forked processes share, the kernels that they launch and that no profile has. */
#ifndef WEFT_PROFILE_FORKS_H
#define WEFT_PROFILE_FORKS_H

#include <stdbool.h>

/* In the first process, before any fork. */
void forks_prepare(void);

/* In a child, straight after the fork. */
void forks_enter_child(void);
bool forks_is_child(void);

/* For each kernel. It does nothing in the first process. */
void forks_count_launch(void);
bool forks_has_launched(void);

/* In a child, once it has written a profile of its own. */
void forks_forget_own_launches(void);

/* In the first process: adds a note to its report if any launches are missing from it. */
void forks_note_missing(void);

/* In a child with no profile of its own: says so, if the first process has ended too early to. */
void forks_warn_if_unnoted(void);

#endif
