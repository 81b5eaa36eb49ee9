/* A program that uses most of the library, in steps. A step that fails is tried again with the same objects.
 */
#ifndef WEFT_TESTS_FAULTS_SCENARIO_H
#define WEFT_TESTS_FAULTS_SCENARIO_H

#include <weft/device.h>

/*
 * Fails the test if more than one step fails, or if the results are wrong. If `refusals_are_whole`, a launch
 * that failed must have run nothing. Returns whether a step failed.
 */
bool scenario_run(weft_device *device, bool refusals_are_whole);

/* Fails the test unless a failure came with a fitting status and a message. Ends a shortage. */
void scenario_check_failure(weft_status status);

#endif
