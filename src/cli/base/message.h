/* What the command tells its user. Its own failures and memory have one context, which lasts as
 * long as the process. */
#ifndef CLI_MESSAGE_H
#define CLI_MESSAGE_H

#include "scene/base/pool.h"

context *command_context(void);

/* As refuse and refuse_in, in that context. */
#define failure_set(...) set_failure(command_context(), __VA_ARGS__)
#define failure_prefix(...) prefix_failure(command_context(), __VA_ARGS__)
#define fail(...) refuse(command_context(), __VA_ARGS__)
#define fail_in(...) refuse_in(command_context(), __VA_ARGS__)
const char *failure_text(void);

/* Wraps a call of twill.h: accepted(twill_call(..., library_error())). */
twill_error *library_error(void);
bool accepted(twill_status status);

/* Where a call of scene.h leaves its failure as the command's. */
twill_scene_error *scene_error(void);

/* Writes a line to standard error. Control characters from a user's file are shown as '?'. */
void tell(const char *kind, const char *text);

/* Ends the command, with earlier files whole. Any thread may call it. */
_Noreturn void out_of_memory(void);

#endif
