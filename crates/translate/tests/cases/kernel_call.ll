; from 19 to 20, 21
declare spir_kernel void @kernel()
declare fastcc void @helper()

define void @launch() {
  call fastcc void @helper()
  call spir_kernel void @kernel()
  ret void
}
