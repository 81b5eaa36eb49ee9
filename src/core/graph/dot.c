/* Drawing a graph with Graphviz. */
#include "core/event.h"
#include "core/graph/graph.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* Inside DOT's quotes a backslash starts an escape, and an ampersand an entity. */
static void write_text(FILE *file, const char *text) {
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            fprintf(file, "\\%c", *text);
        else if (*text == '&')
            fputs("&amp;", file);
        else
            fputc((unsigned char)*text < ' ' ? ' ' : *text, file);
    }
}

/* Writes the label, and returns the shape. */
static const char *describe(FILE *file, const weft_command *command) {
    switch (command->kind) {
    case WEFT_COMMAND_LAUNCH: {
        const uint64_t *extent = command->launch.shape.extent;
        write_text(file, command->launch.program->kernel->name);
        fprintf(file, "\\n%" PRIu64 " x %" PRIu64 " x %" PRIu64 " blocks", extent[0], extent[1], extent[2]);
        return "box";
    }
    case WEFT_COMMAND_COPY:
        fprintf(file, "copy\\n%zu bytes", command->copy.bytes);
        return "parallelogram";
    case WEFT_COMMAND_FILL:
        fprintf(file, "fill\\n%zu bytes", command->fill.bytes);
        return "parallelogram";
    case WEFT_COMMAND_HOST:
        fputs("host function", file);
        return "hexagon";
    default:
        fputs(command->kind == WEFT_COMMAND_RECORD ? "record\\n" : "wait for\\n", file);
        write_text(file, command->event.event->label);
        return "ellipse";
    }
}

weft_status weft_graph_write_dot(const weft_graph *graph, FILE *file) {
    WEFT_REQUIRE(graph);
    WEFT_REQUIRE(file);
    WEFT_TRY(weft_graph_check_ready(graph));
    fputs("digraph {\n  label=\"", file);
    write_text(file, graph->label);
    fputs("\";\n", file);
    for (weft_node index = 0; index < graph->native.node_count; index++) {
        const weft_graph_node *node = &graph->native.nodes[index];
        fprintf(file, "  n%u [label=\"%u: ", index, index);
        const char *shape = describe(file, &node->command);
        fprintf(file, "\", shape=%s];\n", shape);
        for (uint32_t i = 0; i < node->dependency_count; i++)
            fprintf(file, "  n%u -> n%u;\n", node->dependencies[i], index);
    }
    fputs("}\n", file);
    if (fflush(file) != 0 || ferror(file))
        return weft_fail(WEFT_ERROR_SYSTEM, "cannot write the graph '%s': %s", graph->label, strerror(errno));
    return WEFT_OK;
}
