/* Keeping the profile of a run that is cut short. */
#ifndef WEFT_PROFILE_INTERRUPT_H
#define WEFT_PROFILE_INTERRUPT_H

/* Where SIGINT or SIGTERM would end the process, has a thread call `finish` first. */
void finish_when_interrupted(void (*finish)(void));

#endif
