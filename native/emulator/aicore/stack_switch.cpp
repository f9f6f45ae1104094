// swapcontext would do, but it makes a system call each time.
#include "aicore/stack_switch.h"

#if defined(__x86_64__)
#define SAVE                \
  "push %rbp\n push %rbx\n" \
  "push %r12\n push %r13\n" \
  "push %r14\n push %r15\n" \
  "mov %rsp, (%rdi)\n"      \
  "mov %rsi, %rsp\n"
#define RESTORE           \
  "pop %r15\n pop %r14\n" \
  "pop %r13\n pop %r12\n" \
  "pop %rbx\n pop %rbp\n" \
  "ret\n"
#define CALL ".cfi_undefined rip\n xor %ebp, %ebp\n mov %rcx, %rdi\n call *%rdx\n ud2\n"
#elif defined(__aarch64__)
#define PAIRS(op)                                                                        \
  op " x19, x20, [sp, #0]\n" op " x21, x22, [sp, #16]\n" op " x23, x24, [sp, #32]\n" op  \
     " x25, x26, [sp, #48]\n" op " x27, x28, [sp, #64]\n" op " x29, x30, [sp, #80]\n" op \
     " d8, d9, [sp, #96]\n" op " d10, d11, [sp, #112]\n" op " d12, d13, [sp, #128]\n" op \
     " d14, d15, [sp, #144]\n"
#define SAVE "sub sp, sp, #160\n" PAIRS("stp") "mov x9, sp\n str x9, [x0]\n mov sp, x1\n"
#define RESTORE PAIRS("ldp") "add sp, sp, #160\n ret\n"
#define CALL ".cfi_undefined x30\n mov x29, #0\n mov x0, x3\n blr x2\n brk #0\n"
#else
#error "the emulator runs kernels on x86-64 and aarch64 only"
#endif

#define FUNCTION(name, body)                                                                \
  ".pushsection .text\n .p2align 4\n .globl " name "\n .hidden " name "\n .type " name      \
  ", %function\n" name ":\n .cfi_startproc\n" body ".cfi_endproc\n .size " name ", .-" name \
  "\n .popsection\n"

asm(FUNCTION("emu_switch_stack", SAVE RESTORE));
asm(FUNCTION("emu_start_stack", SAVE CALL));
