; What earlier rounds of a loop, or a local, hide from the walk.

; The source leaves each element but the last with no type.
; expect: unproved
define void @src_type_of_an_earlier_round(ptr noundef %p, i8 noundef %n, i32 noundef %key) {
entry:
  %hash = xor i32 %key, 987654321
  %rare = icmp eq i32 %hash, 305419896
  br i1 %rare, label %start, label %empty
start:
  br label %loop
loop:
  %i = phi i8 [ 0, %start ], [ %next, %loop ]
  %before = getelementptr i32, ptr %p, i8 %i
  %at = getelementptr i32, ptr %before, i8 1
  %old = load i32, ptr %before
  store i32 %old, ptr %before
  store i32 0, ptr %at, !tbaa !3
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, %n
  br i1 %done, label %empty, label %loop
empty:
  ret void
}
define void @tgt_type_of_an_earlier_round(ptr noundef %p, i8 noundef %n, i32 noundef %key) {
entry:
  %hash = xor i32 %key, 987654321
  %rare = icmp eq i32 %hash, 305419896
  br i1 %rare, label %start, label %empty
start:
  br label %loop
loop:
  %i = phi i8 [ 0, %start ], [ %next, %loop ]
  %before = getelementptr i32, ptr %p, i8 %i
  %at = getelementptr i32, ptr %before, i8 1
  %old = load i32, ptr %before
  store i32 0, ptr %at, !tbaa !3
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, %n
  br i1 %done, label %empty, label %loop
empty:
  ret void
}

; Only the source has written the byte that is read.
; expect: unproved
define i8 @src_written_in_an_earlier_round(ptr noundef writeonly %p, ptr noundef %q, ptr noundef noalias %count, i8 noundef %n, i32 noundef %key) {
entry:
  %hash = xor i32 %key, 987654321
  %rare = icmp eq i32 %hash, 305419896
  br i1 %rare, label %start, label %empty
start:
  br label %loop
loop:
  %i = phi i8 [ 0, %start ], [ %next, %latch ]
  store i8 %i, ptr %count
  %done = icmp ugt i8 %i, %n
  br i1 %done, label %exit, label %latch
latch:
  %old = load i8, ptr %q
  store i8 %old, ptr %q
  %next = add i8 %i, 1
  br label %loop
exit:
  %r = load i8, ptr %p
  ret i8 %r
empty:
  ret i8 0
}
define i8 @tgt_written_in_an_earlier_round(ptr noundef writeonly %p, ptr noundef %q, ptr noundef noalias %count, i8 noundef %n, i32 noundef %key) {
entry:
  %hash = xor i32 %key, 987654321
  %rare = icmp eq i32 %hash, 305419896
  br i1 %rare, label %start, label %empty
start:
  br label %loop
loop:
  %i = phi i8 [ 0, %start ], [ %next, %latch ]
  store i8 %i, ptr %count
  %done = icmp ugt i8 %i, %n
  br i1 %done, label %exit, label %latch
latch:
  %old = load i8, ptr %q
  %next = add i8 %i, 1
  br label %loop
exit:
  %r = load i8, ptr %p
  ret i8 %r
empty:
  ret i8 0
}

; The local holds %p, which only the target hands out.
; expect: unproved
define void @src_capture_through_a_local(ptr noundef captures(none) %p, ptr noundef %out, i8 noundef %k) {
  %local = alloca [16 x i8], align 8
  store ptr %p, ptr %local
  %at = getelementptr i8, ptr %local, i8 %k
  store i8 0, ptr %at
  %r = load ptr, ptr %local
  store ptr poison, ptr %out
  ret void
}
define void @tgt_capture_through_a_local(ptr noundef captures(none) %p, ptr noundef %out, i8 noundef %k) {
  %local = alloca [16 x i8], align 8
  store ptr %p, ptr %local
  %at = getelementptr i8, ptr %local, i8 %k
  store i8 0, ptr %at
  %r = load ptr, ptr %local
  store ptr %r, ptr %out
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!2, !2, i64 0}

declare i64 @measure(ptr) nounwind willreturn memory(read)
declare void @look(i64) memory(read)
declare void @change() nounwind willreturn

; expect: valid method=align
define void @src.hoisted_call(ptr %s, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %length = call i64 @measure(ptr %s)
  call void @look(i64 %length)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
define void @tgt.hoisted_call(ptr %s, i64 noundef %n) {
entry:
  %length = call i64 @measure(ptr %s)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @look(i64 %length)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; expect: unproved
define void @src.call_hoisted_past_a_store(ptr %s, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %length = call i64 @measure(ptr %s)
  call void @look(i64 %length)
  store i8 0, ptr %s
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
define void @tgt.call_hoisted_past_a_store(ptr %s, i64 noundef %n) {
entry:
  %length = call i64 @measure(ptr %s)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @look(i64 %length)
  store i8 0, ptr %s
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; expect: unproved
define void @src.call_hoisted_past_a_call(ptr %s, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %length = call i64 @measure(ptr %s)
  call void @look(i64 %length)
  call void @change()
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
define void @tgt.call_hoisted_past_a_call(ptr %s, i64 noundef %n) {
entry:
  %length = call i64 @measure(ptr %s)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @look(i64 %length)
  call void @change()
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
