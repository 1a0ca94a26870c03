; A counter that does not wrap, and the range that this gives it.

declare i1 @goes_on_from(i32)

; expect: valid method=align
define void @src_never_least(i32 %x) {
entry:
  %first = sub nsw i32 0, %x
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %again = call i1 @goes_on_from(i32 %i)
  %next = add nsw i32 %i, 1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
define void @tgt_never_least(i32 %x) {
entry:
  %first = sub nsw i32 0, %x
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %again = call i1 @goes_on_from(i32 range(i32 -2147483647, -2147483648) %i)
  %next = add nsw i32 %i, 1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; expect: unproved
define void @src_wraps_to_least(i32 %x) {
entry:
  %first = sub nsw i32 0, %x
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %again = call i1 @goes_on_from(i32 %i)
  %next = add i32 %i, 1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
define void @tgt_wraps_to_least(i32 %x) {
entry:
  %first = sub nsw i32 0, %x
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %again = call i1 @goes_on_from(i32 range(i32 -2147483647, -2147483648) %i)
  %next = add i32 %i, 1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; expect: unproved
define void @src_starts_at_least(i32 %x) {
entry:
  %first = sub i32 0, %x
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %again = call i1 @goes_on_from(i32 %i)
  %next = add nsw i32 %i, 1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
define void @tgt_starts_at_least(i32 %x) {
entry:
  %first = sub i32 0, %x
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %again = call i1 @goes_on_from(i32 range(i32 -2147483647, -2147483648) %i)
  %next = add nsw i32 %i, 1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
