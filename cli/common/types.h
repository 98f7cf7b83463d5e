/* The types that a program knows beside the core's: the drivers, and those of --plugin. */
#ifndef CLI_TYPES_H
#define CLI_TYPES_H

#include <ppl/ppl.h>

/* The option --plugin, which every command takes. */
extern const ppl_setting_info plugin_options[];

/* Loads each --plugin. It comes first, since plug-ins bring options. Exits on a failure. */
void load_plugins(int argc, char **argv);

/* The plug-ins' types; NULL if there are none. */
const ppl_registry *plugin_types(void);

/* The kinds of body that drive a robot, a port or a command. The list ends with NULL. */
const ppl_body_kind *const *driver_kinds(void);

/* The core's kinds, the drivers and the plug-ins' kinds. The list ends with NULL. */
const ppl_body_kind *const *every_kind(void);

#endif
