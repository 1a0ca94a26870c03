; One round of the target is several of the source, and the source's loop does the rest. A vectorized
; loop looks like these once its lanes are split.

declare void @tick()

; expect: valid method=align
define i8 @src.reduction(ptr %a, ptr %b, i64 range(i64 1, 1000000) %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i8 [ 5, %entry ], [ %s.next, %loop ]
  %v.at = getelementptr inbounds i8, ptr %a, i64 %i
  %v = load i8, ptr %v.at
  %s.next = add i8 %s, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  %sum = phi i8 [ %s.next, %loop ]
  call void @tick()
  ret i8 %sum
}
define i8 @tgt.reduction(ptr %a, ptr %b, i64 range(i64 1, 1000000) %n) {
entry:
  %short = icmp ult i64 %n, 3
  br i1 %short, label %rest, label %before
before:
  %whole = and i64 %n, -2
  br label %wide
wide:
  %j = phi i64 [ 0, %before ], [ %j.next, %wide ]
  %s0 = phi i8 [ 5, %before ], [ %s0.next, %wide ]
  %s1 = phi i8 [ 0, %before ], [ %s1.next, %wide ]
  %k = or disjoint i64 %j, 1
  %x.at = getelementptr inbounds i8, ptr %a, i64 %j
  %x = load i8, ptr %x.at
  %y.at = getelementptr inbounds i8, ptr %a, i64 %k
  %y = load i8, ptr %y.at
  %s0.next = add i8 %s0, %x
  %s1.next = add i8 %s1, %y
  %j.next = add nuw i64 %j, 2
  %is_last = icmp eq i64 %j.next, %whole
  br i1 %is_last, label %middle, label %wide
middle:
  %both = add i8 %s0.next, %s1.next
  %is_all = icmp eq i64 %whole, %n
  br i1 %is_all, label %end, label %rest
rest:
  %start = phi i64 [ 0, %entry ], [ %whole, %middle ]
  %so_far = phi i8 [ 5, %entry ], [ %both, %middle ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %s = phi i8 [ %so_far, %rest ], [ %s.next, %loop ]
  %v.at = getelementptr inbounds i8, ptr %a, i64 %i
  %v = load i8, ptr %v.at
  %s.next = add i8 %s, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  %sum = phi i8 [ %s.next, %loop ], [ %both, %middle ]
  call void @tick()
  ret i8 %sum
}

; expect: unproved
define i8 @src.reduction_starts_twice(ptr %a, ptr %b, i64 range(i64 1, 1000000) %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i8 [ 5, %entry ], [ %s.next, %loop ]
  %v.at = getelementptr inbounds i8, ptr %a, i64 %i
  %v = load i8, ptr %v.at
  %s.next = add i8 %s, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  %sum = phi i8 [ %s.next, %loop ]
  call void @tick()
  ret i8 %sum
}
define i8 @tgt.reduction_starts_twice(ptr %a, ptr %b, i64 range(i64 1, 1000000) %n) {
entry:
  %short = icmp ult i64 %n, 3
  br i1 %short, label %rest, label %before
before:
  %whole = and i64 %n, -2
  br label %wide
wide:
  %j = phi i64 [ 0, %before ], [ %j.next, %wide ]
  %s0 = phi i8 [ 5, %before ], [ %s0.next, %wide ]
  %s1 = phi i8 [ 5, %before ], [ %s1.next, %wide ]
  %k = or disjoint i64 %j, 1
  %x.at = getelementptr inbounds i8, ptr %a, i64 %j
  %x = load i8, ptr %x.at
  %y.at = getelementptr inbounds i8, ptr %a, i64 %k
  %y = load i8, ptr %y.at
  %s0.next = add i8 %s0, %x
  %s1.next = add i8 %s1, %y
  %j.next = add nuw i64 %j, 2
  %is_last = icmp eq i64 %j.next, %whole
  br i1 %is_last, label %middle, label %wide
middle:
  %both = add i8 %s0.next, %s1.next
  %is_all = icmp eq i64 %whole, %n
  br i1 %is_all, label %end, label %rest
rest:
  %start = phi i64 [ 0, %entry ], [ %whole, %middle ]
  %so_far = phi i8 [ 5, %entry ], [ %both, %middle ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %s = phi i8 [ %so_far, %rest ], [ %s.next, %loop ]
  %v.at = getelementptr inbounds i8, ptr %a, i64 %i
  %v = load i8, ptr %v.at
  %s.next = add i8 %s, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  %sum = phi i8 [ %s.next, %loop ], [ %both, %middle ]
  call void @tick()
  ret i8 %sum
}

; expect: unproved
define i8 @src.reduction_combined_otherwise(ptr %a, ptr %b, i64 range(i64 1, 1000000) %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i8 [ 5, %entry ], [ %s.next, %loop ]
  %v.at = getelementptr inbounds i8, ptr %a, i64 %i
  %v = load i8, ptr %v.at
  %s.next = add i8 %s, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  %sum = phi i8 [ %s.next, %loop ]
  call void @tick()
  ret i8 %sum
}
define i8 @tgt.reduction_combined_otherwise(ptr %a, ptr %b, i64 range(i64 1, 1000000) %n) {
entry:
  %short = icmp ult i64 %n, 3
  br i1 %short, label %rest, label %before
before:
  %whole = and i64 %n, -2
  br label %wide
wide:
  %j = phi i64 [ 0, %before ], [ %j.next, %wide ]
  %s0 = phi i8 [ 5, %before ], [ %s0.next, %wide ]
  %s1 = phi i8 [ 0, %before ], [ %s1.next, %wide ]
  %k = or disjoint i64 %j, 1
  %x.at = getelementptr inbounds i8, ptr %a, i64 %j
  %x = load i8, ptr %x.at
  %y.at = getelementptr inbounds i8, ptr %a, i64 %k
  %y = load i8, ptr %y.at
  %s0.next = add i8 %s0, %x
  %s1.next = add i8 %s1, %y
  %j.next = add nuw i64 %j, 2
  %is_last = icmp eq i64 %j.next, %whole
  br i1 %is_last, label %middle, label %wide
middle:
  %both = xor i8 %s0.next, %s1.next
  %is_all = icmp eq i64 %whole, %n
  br i1 %is_all, label %end, label %rest
rest:
  %start = phi i64 [ 0, %entry ], [ %whole, %middle ]
  %so_far = phi i8 [ 5, %entry ], [ %both, %middle ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %s = phi i8 [ %so_far, %rest ], [ %s.next, %loop ]
  %v.at = getelementptr inbounds i8, ptr %a, i64 %i
  %v = load i8, ptr %v.at
  %s.next = add i8 %s, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  %sum = phi i8 [ %s.next, %loop ], [ %both, %middle ]
  call void @tick()
  ret i8 %sum
}

; expect: valid method=align
define void @src.far_enough(ptr %a, ptr %b, i64 range(i64 1, 1000000) %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v.at = getelementptr inbounds i8, ptr %a, i64 %i
  %v = load i8, ptr %v.at
  %v.to = getelementptr inbounds i8, ptr %b, i64 %i
  store i8 %v, ptr %v.to
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  call void @tick()
  ret void
}
define void @tgt.far_enough(ptr %a, ptr %b, i64 range(i64 1, 1000000) %n) {
entry:
  %short = icmp ult i64 %n, 3
  %to = ptrtoint ptr %b to i64
  %from = ptrtoint ptr %a to i64
  %distance = sub i64 %to, %from
  %near = icmp ult i64 %distance, 2
  %plain = or i1 %short, %near
  br i1 %plain, label %rest, label %before
before:
  %whole = and i64 %n, -2
  br label %wide
wide:
  %j = phi i64 [ 0, %before ], [ %j.next, %wide ]
  %k = or disjoint i64 %j, 1
  %x.at = getelementptr inbounds i8, ptr %a, i64 %j
  %x = load i8, ptr %x.at
  %y.at = getelementptr inbounds i8, ptr %a, i64 %k
  %y = load i8, ptr %y.at
  %x.to = getelementptr inbounds i8, ptr %b, i64 %j
  store i8 %x, ptr %x.to
  %y.to = getelementptr inbounds i8, ptr %b, i64 %k
  store i8 %y, ptr %y.to
  %j.next = add nuw i64 %j, 2
  %is_last = icmp eq i64 %j.next, %whole
  br i1 %is_last, label %middle, label %wide
middle:
  %is_all = icmp eq i64 %whole, %n
  br i1 %is_all, label %end, label %rest
rest:
  %start = phi i64 [ 0, %entry ], [ %whole, %middle ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %v.at = getelementptr inbounds i8, ptr %a, i64 %i
  %v = load i8, ptr %v.at
  %v.to = getelementptr inbounds i8, ptr %b, i64 %i
  store i8 %v, ptr %v.to
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  call void @tick()
  ret void
}

; expect: unproved
define void @src.too_near(ptr %a, ptr %b, i64 range(i64 1, 1000000) %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v.at = getelementptr inbounds i8, ptr %a, i64 %i
  %v = load i8, ptr %v.at
  %v.to = getelementptr inbounds i8, ptr %b, i64 %i
  store i8 %v, ptr %v.to
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  call void @tick()
  ret void
}
define void @tgt.too_near(ptr %a, ptr %b, i64 range(i64 1, 1000000) %n) {
entry:
  %short = icmp ult i64 %n, 3
  %to = ptrtoint ptr %b to i64
  %from = ptrtoint ptr %a to i64
  %distance = sub i64 %to, %from
  %near = icmp ult i64 %distance, 1
  %plain = or i1 %short, %near
  br i1 %plain, label %rest, label %before
before:
  %whole = and i64 %n, -2
  br label %wide
wide:
  %j = phi i64 [ 0, %before ], [ %j.next, %wide ]
  %k = or disjoint i64 %j, 1
  %x.at = getelementptr inbounds i8, ptr %a, i64 %j
  %x = load i8, ptr %x.at
  %y.at = getelementptr inbounds i8, ptr %a, i64 %k
  %y = load i8, ptr %y.at
  %x.to = getelementptr inbounds i8, ptr %b, i64 %j
  store i8 %x, ptr %x.to
  %y.to = getelementptr inbounds i8, ptr %b, i64 %k
  store i8 %y, ptr %y.to
  %j.next = add nuw i64 %j, 2
  %is_last = icmp eq i64 %j.next, %whole
  br i1 %is_last, label %middle, label %wide
middle:
  %is_all = icmp eq i64 %whole, %n
  br i1 %is_all, label %end, label %rest
rest:
  %start = phi i64 [ 0, %entry ], [ %whole, %middle ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %v.at = getelementptr inbounds i8, ptr %a, i64 %i
  %v = load i8, ptr %v.at
  %v.to = getelementptr inbounds i8, ptr %b, i64 %i
  store i8 %v, ptr %v.to
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  call void @tick()
  ret void
}

; The last round is left to the scalar loop.
; expect: valid method=align
define i8 @src.gap(ptr %a, ptr %b, i64 range(i64 1, 1000000) %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i8 [ 5, %entry ], [ %s.next, %loop ]
  %v.at = getelementptr inbounds i16, ptr %a, i64 %i
  %v = load i8, ptr %v.at
  %s.next = add i8 %s, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  %sum = phi i8 [ %s.next, %loop ]
  call void @tick()
  ret i8 %sum
}
define i8 @tgt.gap(ptr %a, ptr %b, i64 range(i64 1, 1000000) %n) {
entry:
  %short = icmp ult i64 %n, 3
  %less = add i64 %n, -1
  br i1 %short, label %rest, label %before
before:
  %whole = and i64 %less, -2
  br label %wide
wide:
  %j = phi i64 [ 0, %before ], [ %j.next, %wide ]
  %s0 = phi i8 [ 5, %before ], [ %s0.next, %wide ]
  %s1 = phi i8 [ 0, %before ], [ %s1.next, %wide ]
  %k = or disjoint i64 %j, 1
  %x.at = getelementptr inbounds i16, ptr %a, i64 %j
  %x = load i8, ptr %x.at
  %y.at = getelementptr inbounds i16, ptr %a, i64 %k
  %y = load i8, ptr %y.at
  %gap.at = getelementptr i8, ptr %y.at, i64 1
  %gap = load i8, ptr %gap.at, align 1
  %s0.next = add i8 %s0, %x
  %s1.next = add i8 %s1, %y
  %j.next = add nuw i64 %j, 2
  %is_last = icmp eq i64 %j.next, %whole
  br i1 %is_last, label %middle, label %wide
middle:
  %both = add i8 %s0.next, %s1.next
  %is_all = icmp eq i64 %whole, %n
  br i1 %is_all, label %end, label %rest
rest:
  %start = phi i64 [ 0, %entry ], [ %whole, %middle ]
  %so_far = phi i8 [ 5, %entry ], [ %both, %middle ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %s = phi i8 [ %so_far, %rest ], [ %s.next, %loop ]
  %v.at = getelementptr inbounds i16, ptr %a, i64 %i
  %v = load i8, ptr %v.at
  %s.next = add i8 %s, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  %sum = phi i8 [ %s.next, %loop ], [ %both, %middle ]
  call void @tick()
  ret i8 %sum
}

; expect: unproved
define i8 @src.gap_past_the_end(ptr %a, ptr %b, i64 range(i64 1, 1000000) %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i8 [ 5, %entry ], [ %s.next, %loop ]
  %v.at = getelementptr inbounds i16, ptr %a, i64 %i
  %v = load i8, ptr %v.at
  %s.next = add i8 %s, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  %sum = phi i8 [ %s.next, %loop ]
  call void @tick()
  ret i8 %sum
}
define i8 @tgt.gap_past_the_end(ptr %a, ptr %b, i64 range(i64 1, 1000000) %n) {
entry:
  %short = icmp ult i64 %n, 3
  br i1 %short, label %rest, label %before
before:
  %whole = and i64 %n, -2
  br label %wide
wide:
  %j = phi i64 [ 0, %before ], [ %j.next, %wide ]
  %s0 = phi i8 [ 5, %before ], [ %s0.next, %wide ]
  %s1 = phi i8 [ 0, %before ], [ %s1.next, %wide ]
  %k = or disjoint i64 %j, 1
  %x.at = getelementptr inbounds i16, ptr %a, i64 %j
  %x = load i8, ptr %x.at
  %y.at = getelementptr inbounds i16, ptr %a, i64 %k
  %y = load i8, ptr %y.at
  %gap.at = getelementptr i8, ptr %y.at, i64 1
  %gap = load i8, ptr %gap.at, align 1
  %s0.next = add i8 %s0, %x
  %s1.next = add i8 %s1, %y
  %j.next = add nuw i64 %j, 2
  %is_last = icmp eq i64 %j.next, %whole
  br i1 %is_last, label %middle, label %wide
middle:
  %both = add i8 %s0.next, %s1.next
  %is_all = icmp eq i64 %whole, %n
  br i1 %is_all, label %end, label %rest
rest:
  %start = phi i64 [ 0, %entry ], [ %whole, %middle ]
  %so_far = phi i8 [ 5, %entry ], [ %both, %middle ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %s = phi i8 [ %so_far, %rest ], [ %s.next, %loop ]
  %v.at = getelementptr inbounds i16, ptr %a, i64 %i
  %v = load i8, ptr %v.at
  %s.next = add i8 %s, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  %sum = phi i8 [ %s.next, %loop ], [ %both, %middle ]
  call void @tick()
  ret i8 %sum
}

; expect: unproved
define i8 @src.aligned_gap(ptr %a, ptr %b, i64 range(i64 1, 1000000) %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i8 [ 5, %entry ], [ %s.next, %loop ]
  %v.at = getelementptr inbounds i16, ptr %a, i64 %i
  %v = load i8, ptr %v.at
  %s.next = add i8 %s, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  %sum = phi i8 [ %s.next, %loop ]
  call void @tick()
  ret i8 %sum
}
define i8 @tgt.aligned_gap(ptr %a, ptr %b, i64 range(i64 1, 1000000) %n) {
entry:
  %short = icmp ult i64 %n, 3
  %less = add i64 %n, -1
  br i1 %short, label %rest, label %before
before:
  %whole = and i64 %less, -2
  br label %wide
wide:
  %j = phi i64 [ 0, %before ], [ %j.next, %wide ]
  %s0 = phi i8 [ 5, %before ], [ %s0.next, %wide ]
  %s1 = phi i8 [ 0, %before ], [ %s1.next, %wide ]
  %k = or disjoint i64 %j, 1
  %x.at = getelementptr inbounds i16, ptr %a, i64 %j
  %x = load i8, ptr %x.at
  %y.at = getelementptr inbounds i16, ptr %a, i64 %k
  %y = load i8, ptr %y.at
  %gap.at = getelementptr i8, ptr %y.at, i64 1
  %gap = load i8, ptr %gap.at, align 2
  %s0.next = add i8 %s0, %x
  %s1.next = add i8 %s1, %y
  %j.next = add nuw i64 %j, 2
  %is_last = icmp eq i64 %j.next, %whole
  br i1 %is_last, label %middle, label %wide
middle:
  %both = add i8 %s0.next, %s1.next
  %is_all = icmp eq i64 %whole, %n
  br i1 %is_all, label %end, label %rest
rest:
  %start = phi i64 [ 0, %entry ], [ %whole, %middle ]
  %so_far = phi i8 [ 5, %entry ], [ %both, %middle ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %s = phi i8 [ %so_far, %rest ], [ %s.next, %loop ]
  %v.at = getelementptr inbounds i16, ptr %a, i64 %i
  %v = load i8, ptr %v.at
  %s.next = add i8 %s, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  %sum = phi i8 [ %s.next, %loop ], [ %both, %middle ]
  call void @tick()
  ret i8 %sum
}

; expect: unproved
define i8 @src.gap_after_a_call_that_may_free(ptr noundef %p) {
  %a = load i8, ptr %p
  %far = getelementptr i8, ptr %p, i64 2
  %b = load i8, ptr %far
  %r = add i8 %a, %b
  call void @tick()
  ret i8 %r
}
define i8 @tgt.gap_after_a_call_that_may_free(ptr noundef %p) {
  %a = load i8, ptr %p
  %far = getelementptr i8, ptr %p, i64 2
  %b = load i8, ptr %far
  %r = add i8 %a, %b
  call void @tick()
  %middle = getelementptr i8, ptr %p, i64 1
  %gap = load i8, ptr %middle
  ret i8 %r
}

; expect: unproved
define i8 @src.gap_with_an_end_on_one_path(ptr noundef %p, i1 noundef %c) {
entry:
  %a = load i8, ptr %p
  br i1 %c, label %then, label %end
then:
  %far = getelementptr i8, ptr %p, i64 2
  %b = load i8, ptr %far
  br label %end
end:
  ret i8 %a
}
define i8 @tgt.gap_with_an_end_on_one_path(ptr noundef %p, i1 noundef %c) {
entry:
  %a = load i8, ptr %p
  br i1 %c, label %then, label %end
then:
  %far = getelementptr i8, ptr %p, i64 2
  %b = load i8, ptr %far
  br label %end
end:
  %middle = getelementptr i8, ptr %p, i64 1
  %gap = load i8, ptr %middle
  ret i8 %a
}

; expect: unproved
define i8 @src.gap_that_must_be_defined(ptr noundef %p) {
  %a = load i8, ptr %p
  %far = getelementptr i8, ptr %p, i64 2
  %b = load i8, ptr %far
  %r = add i8 %a, %b
  ret i8 %r
}
define i8 @tgt.gap_that_must_be_defined(ptr noundef %p) {
  %a = load i8, ptr %p
  %far = getelementptr i8, ptr %p, i64 2
  %b = load i8, ptr %far
  %r = add i8 %a, %b
  %middle = getelementptr i8, ptr %p, i64 1
  %gap = load i8, ptr %middle, !noundef !{}
  ret i8 %r
}
