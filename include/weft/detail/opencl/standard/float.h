/* OpenCL C has the FLT_ and DBL_ limits built in. */
