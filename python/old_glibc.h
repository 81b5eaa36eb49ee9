/*
 * Included before each file of a wheel. glibc 2.35 gave these two functions new versions, which differ only
 * in how they report an error. With the old ones, the wheel also runs on the glibc 2.34 of RHEL 9.
 */
#ifdef __x86_64__
__asm__(".symver hypot,hypot@GLIBC_2.2.5\n.symver hypotf,hypotf@GLIBC_2.2.5");
#endif
