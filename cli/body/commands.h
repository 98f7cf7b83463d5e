/* The subcommands of ppl-body. Each gets its own name as argv[0], and returns the exit status. */
#ifndef CLI_BODY_COMMANDS_H
#define CLI_BODY_COMMANDS_H

int check_command(int argc, char **argv);
int drive_command(int argc, char **argv);
int serve_command(int argc, char **argv);
int calibrate_command(int argc, char **argv);
int emulate_command(int argc, char **argv);

#endif
