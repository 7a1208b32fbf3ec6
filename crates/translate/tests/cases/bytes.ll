; from 23 to 23, 22
define ptr @copy(ptr %from) {
  %raw = load b64, ptr %from, align 8
  %pointer = bitcast b64 %raw to ptr
  ret ptr %pointer
}
