/* The table of tools, which list.c fills in and every hook reads. */
#include "core/tool/tool.h"

_Atomic weft_tool_set weft_active_tools;
weft_tool weft_tools[WEFT_MAX_TOOLS];
