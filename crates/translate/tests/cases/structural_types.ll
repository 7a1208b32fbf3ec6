; from 2.7 to 2.9, 3.0
%list = type { i32, \2* }
%handle = type opaque
%number = type i32

@head = global %list { %number 1, %list* @head }
@handle = global %handle* null
@unnamed = global { \2*, i8 } zeroinitializer
