; from 3.6 to 3.5, 3.7
declare i32 @one(...)
declare i32 @other(...)

define void @twice() {
  invoke void @twice() to label %second unwind label %first_pad
second:
  invoke void @twice() to label %done unwind label %second_pad
first_pad:
  landingpad i8 personality i32 (...)* @one cleanup
  br label %done
second_pad:
  landingpad i8 personality i32 (...)* @other cleanup
  br label %done
done:
  ret void
}
