; from 20 to 19 triple=s390x-ibm-linux, 16 triple=loongarch64, 12 triple=riscv64, 12 triple=x86_64, 9 triple=s390x-ibm-linux, 9 triple=nvptx64
declare void @f() shadowcallstack "fentry-call"="true" "no-builtins" "patchable-function-entry"="2"
