; from 12 to 14, 15, 15 typed, 17 typed
%node = type { i32, %node* }

@first = global %node { i32 1, %node* @first }
@bytes = global i8* bitcast (%node* @first to i8*)
@value = global i32* getelementptr (%node, %node* @first, i32 0, i32 0)

define void @clear(%node* byval(%node) %copy, i32* %out) {
  %raw = bitcast %node* %copy to i8*
  call void asm "", "=*m,r"(i32* %out, i8* %raw)
  ret void
}
