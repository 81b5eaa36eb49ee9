/* Uneven work that measures itself. */
#ifndef WEFT_TESTS_TOOLS_BUSY_H
#define WEFT_TESTS_TOOLS_BUSY_H

enum { BUSY_WORKERS = 3, BUSY_PAGES = 200 };

#define AWKWARD_NAME "\"</td><script>alert('\\')</script>\x1b[31m \xe6\x97\xa5\xe6\x9c\xac \xff"

void spin_for(double milliseconds);

/* Works for 20, 40 or 80 ms of CPU time, and touches as many times BUSY_PAGES as that is times 20. */
void be_busy(int worker);

/* Prints "worker TID NANOSECONDS FAULTS" for each, as it measured them. */
void print_workers(void);

/* Becomes an ordinary user, who may write in this folder, if the process is root's. */
void drop_privileges(void);

#endif
