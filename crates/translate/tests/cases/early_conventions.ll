; from 3.6 to 3.2, 3.1
declare ghccc void @haskell()
declare spir_func void @device()
