; from 12 to 13, 14
declare void @wide(i8388608)
declare void @wider(i8388609)
