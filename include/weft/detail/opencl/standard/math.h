/* OpenCL C has INFINITY, NAN, M_PI and the functions without a suffix built in. */
