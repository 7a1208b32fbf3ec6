; from 19 to 20, 18
declare cc 1000 void @private()
declare ghccc void @old()
declare preserve_nonecc void @new()
