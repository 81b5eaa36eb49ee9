/* <assert.h> for NVRTC, which has assert and static_assert built in. */
