; from 22 to 22, 21, 15, 13 triple=riscv32-unknown-elf, 21 triple=powerpc64le-unknown-linux-gnu
target triple = "x86_64-unknown-linux-gnu"

define internal void @wide(ptr %p, i128 %x, i65 %y, i4097 %huge, i2049 %long) {
  %product = mul i128 %x, %x
  %brain = load bfloat, ptr %p
  %whole = fptosi bfloat %brain to i65
  %double = sitofp i65 %y to double
  %too_wide = sitofp i4097 %huge to double
  %too_long = mul i2049 %long, %long
  %pair = sitofp i2049 %long to ppc_fp128
  ret void
}
