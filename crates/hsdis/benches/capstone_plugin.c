/* The peer: a plain loop over the system's Capstone, which stays open between calls. */
#include <capstone/capstone.h>
#include <stdint.h>
#include <string.h>

void *decode_instructions_virtual(uintptr_t start, uintptr_t end, const uint8_t *buffer, uintptr_t length,
                                  void *(*event)(void *, const char *, void *), void *events,
                                  int (*print)(void *, const char *, ...), void *printer,
                                  const char *options, int newline) {
    static _Thread_local csh capstone;
    static _Thread_local cs_insn *instruction;
    if (!instruction) {
        if (strstr(options, "mach=aarch64")) {
            cs_open(CS_ARCH_ARM64, CS_MODE_ARM, &capstone);
        } else {
            cs_open(CS_ARCH_X86, CS_MODE_64, &capstone);
            cs_option(capstone, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
        }
        cs_option(capstone, CS_OPT_SKIPDATA, CS_OPT_ON);
        instruction = cs_malloc(capstone);
    }
    uint64_t address = start;
    size_t left = length;
    while (cs_disasm_iter(capstone, &buffer, &left, &address, instruction)) {
        event(events, "insn", (void *) instruction->address);
        print(printer, "%s\t%s", instruction->mnemonic, instruction->op_str);
        event(events, "/insn", (void *) address);
    }
    return (void *) address;
}
