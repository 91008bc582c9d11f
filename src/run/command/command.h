/* The parts of the ffi-plan command.  */

#ifndef FFIPLAN_RUN_COMMAND_H
#define FFIPLAN_RUN_COMMAND_H

/* As env and the shells have them.  */
enum
{
  EXIT_USAGE = 2,
  EXIT_CANNOT_SET_UP = 125,
  EXIT_CANNOT_RUN = 126,
  EXIT_NOT_FOUND = 127
};

/* Each takes its own name and what follows it.  */
_Noreturn void run (int argc, char **argv);
_Noreturn void describe (int argc, char **argv);

_Noreturn void show_help (void);
_Noreturn void finish_output (void);

__attribute__ ((format (printf, 2, 3))) _Noreturn void
fail (int status, const char *format, ...);

#endif
