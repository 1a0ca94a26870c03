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

; expect: valid method=align
define void @src_below_a_changing_limit(ptr %p, ptr %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = zext i32 %i to i64
  %at = getelementptr i8, ptr %p, i64 %wide
  store i8 0, ptr %at
  %next = add i32 %i, 1
  %n = load i32, ptr %count
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
define void @tgt_below_a_changing_limit(ptr %p, ptr %count) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %at
  %next = add nuw nsw i64 %i, 1
  %n = load i32, ptr %count
  %limit = zext i32 %n to i64
  %again = icmp ult i64 %next, %limit
  br i1 %again, label %loop, label %done
done:
  ret void
}

; expect: unproved
define void @src_up_to_a_changing_limit(ptr %p, ptr %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = zext i32 %i to i64
  %at = getelementptr i8, ptr %p, i64 %wide
  store i8 0, ptr %at
  %next = add i32 %i, 1
  %n = load i32, ptr %count
  %again = icmp ule i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
define void @tgt_up_to_a_changing_limit(ptr %p, ptr %count) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %at
  %next = add nuw nsw i64 %i, 1
  %n = load i32, ptr %count
  %limit = zext i32 %n to i64
  %again = icmp ule i64 %next, %limit
  br i1 %again, label %loop, label %done
done:
  ret void
}
