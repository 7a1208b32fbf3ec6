; from 22 to 15, 14, 7
; with: convention_half.c
; returns: 0
target triple = "x86_64-unknown-linux-gnu"

@picker = global ptr @pick

declare { half, float } @native_pair(half, i32, half)
declare <4 x half> @native_swap(<4 x half>)
declare i32 @native_variadic(i32, ...)
declare i32 @__gxx_personality_v0(...)

define half @pick(i32 %which, half noundef nofpclass(nan) %first, half %second) {
  %is_first = icmp eq i32 %which, 0
  %picked = select i1 %is_first, half %first, half %second
  ret half %picked
}

define half @forward(i32 %which, half %first, half %second) {
  %picked = musttail call half @pick(i32 %which, half %second, half %first)
  ret half %picked
}

define half @through_native(half %x) personality ptr @__gxx_personality_v0 {
entry:
  %pair = call { half, float } @native_pair(half %x, i32 2, half 1.0)
  %sum = extractvalue { half, float } %pair, 0
  %lanes = insertelement <4 x half> zeroinitializer, half %sum, i32 0
  %swapped = call nnan <4 x half> @native_swap(<4 x half> %lanes), !fpmath !{float 1.0}, !mine !{}
  %last = extractelement <4 x half> %swapped, i32 3
  %which = call i32 (i32, ...) @native_variadic(i32 1, half %last)
  %picked = invoke half @pick(i32 %which, half 0.0, half %last) to label %done unwind label %failed
failed:
  %exception = landingpad { ptr, i32 } cleanup
  br label %done
done:
  %result = phi half [ %picked, %entry ], [ 0.0, %failed ]
  ret half %result
}
