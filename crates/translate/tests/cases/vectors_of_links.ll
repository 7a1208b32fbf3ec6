; from 14 to 3.2, 3.3
; returns: 5
%node = type { %node*, i32 }

@last = global %node { %node* null, i32 5 }
@links = global <2 x %node*> <%node* null, %node* @last>

define i32 @main() {
  %links = load <2 x %node*>, <2 x %node*>* @links
  %link = extractelement <2 x %node*> %links, i32 1
  %field = getelementptr %node, %node* %link, i32 0, i32 1
  %value = load i32, i32* %field
  ret i32 %value
}
