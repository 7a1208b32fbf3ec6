; from 2.7 to 3.0, 17
%self = type \1*

define %self @follow(%self %p) {
  %next = load %self %p
  ret %self %next
}
