; from 19 to 20, 21
%Unfinished = type opaque
%Unknown = type opaque
%Elsewhere = type opaque

@defined = global %Unknown undef
@declared = external global %Elsewhere

declare void @method(%Unfinished)
