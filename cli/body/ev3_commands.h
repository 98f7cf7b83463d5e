/* The commands of ppl-body that concern the EV3. Each takes its own name as argv[0]. */
#ifndef CLI_BODY_EV3_COMMANDS_H
#define CLI_BODY_EV3_COMMANDS_H

int calibrate_command(int argc, char **argv);
int emulate_command(int argc, char **argv);

#endif
