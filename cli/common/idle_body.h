/* A body that has sizes and perhaps names but cannot act: a recording, or a robot that is away. */
#ifndef CLI_IDLE_BODY_H
#define CLI_IDLE_BODY_H

#include <ppl/body.h>

ppl_status make_idle_body(const ppl_body_info *info,
                          const char *(*action_name)(void *self, uint32_t action), void *self,
                          ppl_body **body, ppl_error *error);

#endif
