/* A plugin that prints in many calls and with real formats, as the one of binutils does. */
#include <stdint.h>

void *decode_instructions_virtual(uintptr_t start, uintptr_t end, unsigned char *buffer, uintptr_t length,
                                  void *(*event)(void *, const char *, void *), void *events,
                                  int (*print)(void *, const char *, ...), void *printer,
                                  const char *options, int newline) {
    event(events, "insn", (void *) start);
    print(printer, "%%%02x %d ", buffer[0], (int) length);
    print(printer, "%.1f %s", 0.5, options);
    event(events, "/insn type='branch'", (void *) end);
    print(printer, "done\n");
    return (void *) end;
}
