; A loop that calls nothing ends by its one test, or else is undefined. Each target first tests what
; follows from that, and then has two copies of the loop.

declare void @tick()
declare void @fail()

; expect: valid method=align
define void @src.whole_strides(ptr noundef %p, i8 noundef %from, i8 noundef %to, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add nuw i8 %i, 4
  %done = icmp eq i8 %next, %to
  br i1 %done, label %end, label %loop
end:
  call void @tick()
  ret void
}
define void @tgt.whole_strides(ptr noundef %p, i8 noundef %from, i8 noundef %to, i1 noundef %c) {
entry:
  %way = sub i8 %to, %from
  %rest = and i8 %way, 3
  %holds = icmp eq i8 %rest, 0
  br i1 %holds, label %before, label %broken
broken:
  call void @fail()
  ret void
before:
  br i1 %c, label %loop, label %loop2
loop:
  %i = phi i8 [ %from, %before ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add nuw i8 %i, 4
  %done = icmp eq i8 %next, %to
  br i1 %done, label %end, label %loop
loop2:
  %i2 = phi i8 [ %from, %before ], [ %next2, %latch2 ]
  store i8 %i2, ptr %p
  br label %latch2
latch2:
  %next2 = add nuw i8 %i2, 4
  %done2 = icmp eq i8 %next2, %to
  br i1 %done2, label %end, label %loop2
end:
  call void @tick()
  ret void
}

; expect: unproved
define void @src.whole_double_strides(ptr noundef %p, i8 noundef %from, i8 noundef %to, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add nuw i8 %i, 4
  %done = icmp eq i8 %next, %to
  br i1 %done, label %end, label %loop
end:
  call void @tick()
  ret void
}
define void @tgt.whole_double_strides(ptr noundef %p, i8 noundef %from, i8 noundef %to, i1 noundef %c) {
entry:
  %way = sub i8 %to, %from
  %rest = and i8 %way, 7
  %holds = icmp eq i8 %rest, 0
  br i1 %holds, label %before, label %broken
broken:
  call void @fail()
  ret void
before:
  br i1 %c, label %loop, label %loop2
loop:
  %i = phi i8 [ %from, %before ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add nuw i8 %i, 4
  %done = icmp eq i8 %next, %to
  br i1 %done, label %end, label %loop
loop2:
  %i2 = phi i8 [ %from, %before ], [ %next2, %latch2 ]
  store i8 %i2, ptr %p
  br label %latch2
latch2:
  %next2 = add nuw i8 %i2, 4
  %done2 = icmp eq i8 %next2, %to
  br i1 %done2, label %end, label %loop2
end:
  call void @tick()
  ret void
}

; expect: unproved
define void @src.may_wrap(ptr noundef %p, i8 noundef %from, i8 noundef %to, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add i8 %i, 4
  %done = icmp eq i8 %next, %to
  br i1 %done, label %end, label %loop
end:
  call void @tick()
  ret void
}
define void @tgt.may_wrap(ptr noundef %p, i8 noundef %from, i8 noundef %to, i1 noundef %c) {
entry:
  %way = sub i8 %to, %from
  %rest = and i8 %way, 3
  %holds = icmp eq i8 %rest, 0
  br i1 %holds, label %before, label %broken
broken:
  call void @fail()
  ret void
before:
  br i1 %c, label %loop, label %loop2
loop:
  %i = phi i8 [ %from, %before ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add i8 %i, 4
  %done = icmp eq i8 %next, %to
  br i1 %done, label %end, label %loop
loop2:
  %i2 = phi i8 [ %from, %before ], [ %next2, %latch2 ]
  store i8 %i2, ptr %p
  br label %latch2
latch2:
  %next2 = add i8 %i2, 4
  %done2 = icmp eq i8 %next2, %to
  br i1 %done2, label %end, label %loop2
end:
  call void @tick()
  ret void
}

; expect: unproved
define void @src.calls(ptr noundef %p, i8 noundef %from, i8 noundef %to, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %latch ]
  call void @tick()
  br label %latch
latch:
  %next = add nuw i8 %i, 4
  %done = icmp eq i8 %next, %to
  br i1 %done, label %end, label %loop
end:
  call void @tick()
  ret void
}
define void @tgt.calls(ptr noundef %p, i8 noundef %from, i8 noundef %to, i1 noundef %c) {
entry:
  %way = sub i8 %to, %from
  %rest = and i8 %way, 3
  %holds = icmp eq i8 %rest, 0
  br i1 %holds, label %before, label %broken
broken:
  call void @fail()
  ret void
before:
  br i1 %c, label %loop, label %loop2
loop:
  %i = phi i8 [ %from, %before ], [ %next, %latch ]
  call void @tick()
  br label %latch
latch:
  %next = add nuw i8 %i, 4
  %done = icmp eq i8 %next, %to
  br i1 %done, label %end, label %loop
loop2:
  %i2 = phi i8 [ %from, %before ], [ %next2, %latch2 ]
  call void @tick()
  br label %latch2
latch2:
  %next2 = add nuw i8 %i2, 4
  %done2 = icmp eq i8 %next2, %to
  br i1 %done2, label %end, label %loop2
end:
  call void @tick()
  ret void
}

; expect: unproved
define void @src.has_another_exit(ptr noundef %p, i8 noundef %from, i8 noundef %to, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br i1 %c, label %latch, label %end
latch:
  %next = add nuw i8 %i, 4
  %done = icmp eq i8 %next, %to
  br i1 %done, label %end, label %loop
end:
  call void @tick()
  ret void
}
define void @tgt.has_another_exit(ptr noundef %p, i8 noundef %from, i8 noundef %to, i1 noundef %c) {
entry:
  %way = sub i8 %to, %from
  %rest = and i8 %way, 3
  %holds = icmp eq i8 %rest, 0
  br i1 %holds, label %before, label %broken
broken:
  call void @fail()
  ret void
before:
  br i1 %c, label %loop, label %loop2
loop:
  %i = phi i8 [ %from, %before ], [ %next, %latch ]
  store i8 %i, ptr %p
  br i1 %c, label %latch, label %end
latch:
  %next = add nuw i8 %i, 4
  %done = icmp eq i8 %next, %to
  br i1 %done, label %end, label %loop
loop2:
  %i2 = phi i8 [ %from, %before ], [ %next2, %latch2 ]
  store i8 %i2, ptr %p
  br i1 %c, label %latch2, label %end
latch2:
  %next2 = add nuw i8 %i2, 4
  %done2 = icmp eq i8 %next2, %to
  br i1 %done2, label %end, label %loop2
end:
  call void @tick()
  ret void
}

; expect: valid method=align
define void @src.below_its_limit(ptr noundef %p, i8 noundef %from, i8 noundef %to, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add nuw i8 %i, 4
  %done = icmp eq i8 %next, %to
  br i1 %done, label %end, label %loop
end:
  call void @tick()
  ret void
}
define void @tgt.below_its_limit(ptr noundef %p, i8 noundef %from, i8 noundef %to, i1 noundef %c) {
entry:
  %holds = icmp ult i8 %from, %to
  br i1 %holds, label %before, label %broken
broken:
  call void @fail()
  ret void
before:
  br i1 %c, label %loop, label %loop2
loop:
  %i = phi i8 [ %from, %before ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add nuw i8 %i, 4
  %done = icmp eq i8 %next, %to
  br i1 %done, label %end, label %loop
loop2:
  %i2 = phi i8 [ %from, %before ], [ %next2, %latch2 ]
  store i8 %i2, ptr %p
  br label %latch2
latch2:
  %next2 = add nuw i8 %i2, 4
  %done2 = icmp eq i8 %next2, %to
  br i1 %done2, label %end, label %loop2
end:
  call void @tick()
  ret void
}

; expect: unproved
define void @src.below_its_limit_if_signed(ptr noundef %p, i8 noundef %from, i8 noundef %to, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add nsw i8 %i, 4
  %done = icmp eq i8 %next, %to
  br i1 %done, label %end, label %loop
end:
  call void @tick()
  ret void
}
define void @tgt.below_its_limit_if_signed(ptr noundef %p, i8 noundef %from, i8 noundef %to, i1 noundef %c) {
entry:
  %holds = icmp ult i8 %from, %to
  br i1 %holds, label %before, label %broken
broken:
  call void @fail()
  ret void
before:
  br i1 %c, label %loop, label %loop2
loop:
  %i = phi i8 [ %from, %before ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add nsw i8 %i, 4
  %done = icmp eq i8 %next, %to
  br i1 %done, label %end, label %loop
loop2:
  %i2 = phi i8 [ %from, %before ], [ %next2, %latch2 ]
  store i8 %i2, ptr %p
  br label %latch2
latch2:
  %next2 = add nsw i8 %i2, 4
  %done2 = icmp eq i8 %next2, %to
  br i1 %done2, label %end, label %loop2
end:
  call void @tick()
  ret void
}

; expect: unproved
define void @src.at_its_limit(ptr noundef %p, i8 noundef %from, i8 noundef %to, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add nuw i8 %i, 4
  %done = icmp eq i8 %i, %to
  br i1 %done, label %end, label %loop
end:
  call void @tick()
  ret void
}
define void @tgt.at_its_limit(ptr noundef %p, i8 noundef %from, i8 noundef %to, i1 noundef %c) {
entry:
  %holds = icmp ult i8 %from, %to
  br i1 %holds, label %before, label %broken
broken:
  call void @fail()
  ret void
before:
  br i1 %c, label %loop, label %loop2
loop:
  %i = phi i8 [ %from, %before ], [ %next, %latch ]
  store i8 %i, ptr %p
  br label %latch
latch:
  %next = add nuw i8 %i, 4
  %done = icmp eq i8 %i, %to
  br i1 %done, label %end, label %loop
loop2:
  %i2 = phi i8 [ %from, %before ], [ %next2, %latch2 ]
  store i8 %i2, ptr %p
  br label %latch2
latch2:
  %next2 = add nuw i8 %i2, 4
  %done2 = icmp eq i8 %i2, %to
  br i1 %done2, label %end, label %loop2
end:
  call void @tick()
  ret void
}

; expect: valid method=align
define i8 @src.limit_tested_first(i8 %n) {
entry:
  br label %loop
loop:
  %loop.i = phi i8 [ 0, %entry ], [ %loop.next, %loop ]
  %loop.next = add i8 %loop.i, 1
  %loop.done = icmp eq i8 %loop.next, %n
  br i1 %loop.done, label %end, label %loop
end:
  ret i8 0
}
define i8 @tgt.limit_tested_first(i8 %n) {
entry:
  %is_short = icmp ult i8 %n, 4
  br i1 %is_short, label %loop, label %long
loop:
  %loop.i = phi i8 [ 0, %entry ], [ %loop.next, %loop ]
  %loop.next = add i8 %loop.i, 1
  %loop.done = icmp eq i8 %loop.next, %n
  br i1 %loop.done, label %end, label %loop
long:
  %long.i = phi i8 [ 0, %entry ], [ %long.next, %long ]
  %long.next = add i8 %long.i, 1
  %long.done = icmp eq i8 %long.next, %n
  br i1 %long.done, label %end, label %long
end:
  ret i8 0
}

; expect: unproved
define i8 @src.limit_tested_before_a_call(i8 %n) {
entry:
  br label %loop
loop:
  %loop.i = phi i8 [ 0, %entry ], [ %loop.next, %loop ]
  call void @tick()
  %loop.next = add i8 %loop.i, 1
  %loop.done = icmp eq i8 %loop.next, %n
  br i1 %loop.done, label %end, label %loop
end:
  ret i8 0
}
define i8 @tgt.limit_tested_before_a_call(i8 %n) {
entry:
  %is_short = icmp ult i8 %n, 4
  br i1 %is_short, label %loop, label %long
loop:
  %loop.i = phi i8 [ 0, %entry ], [ %loop.next, %loop ]
  call void @tick()
  %loop.next = add i8 %loop.i, 1
  %loop.done = icmp eq i8 %loop.next, %n
  br i1 %loop.done, label %end, label %loop
long:
  %long.i = phi i8 [ 0, %entry ], [ %long.next, %long ]
  call void @tick()
  %long.next = add i8 %long.i, 1
  %long.done = icmp eq i8 %long.next, %n
  br i1 %long.done, label %end, label %long
end:
  ret i8 0
}
