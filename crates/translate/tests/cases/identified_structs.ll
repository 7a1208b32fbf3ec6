; from 3.0 to 2.9
%list = type { i32, %list* }
%handle = type opaque

@head = global %list { i32 1, %list* @head }
@handle = global %handle* null
