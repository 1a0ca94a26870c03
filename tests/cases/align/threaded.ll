; Edges that are gone, and blocks that have become one.

@row = global [8 x i32] zeroinitializer
declare void @tick()
declare void @use(i32)

; expect: valid method=align
define i32 @src.null_arm(i1 %known, i1 %c, ptr %p, ptr %slot, ptr %out) {
entry:
  br i1 %known, label %join, label %search
search:
  call void @tick()
  br i1 %c, label %found, label %join
found:
  %loaded = load ptr, ptr %slot
  br label %join
join:
  %q = phi ptr [ %p, %entry ], [ %loaded, %found ], [ null, %search ]
  store ptr %q, ptr %out, !tbaa !3
  %field = getelementptr inbounds i8, ptr %q, i64 20
  %v = load i32, ptr %field, !tbaa !4
  ret i32 %v
}
define i32 @tgt.null_arm(i1 %known, i1 %c, ptr %p, ptr %slot, ptr %out) {
entry:
  br i1 %known, label %join, label %search
search:
  call void @tick()
  %loaded = load ptr, ptr %slot
  br label %join
join:
  %q = phi ptr [ %p, %entry ], [ %loaded, %search ]
  store ptr %q, ptr %out, !tbaa !3
  %field = getelementptr inbounds i8, ptr %q, i64 20
  %v = load i32, ptr %field, !tbaa !4
  ret i32 %v
}

; expect: unproved
define i32 @src.null_arm_after_a_call(i1 %known, i1 %c, ptr %p, ptr %slot, ptr %out) {
entry:
  br i1 %known, label %join, label %search
search:
  call void @tick()
  br i1 %c, label %found, label %join
found:
  %loaded = load ptr, ptr %slot
  br label %join
join:
  %q = phi ptr [ %p, %entry ], [ %loaded, %found ], [ null, %search ]
  store ptr %q, ptr %out, !tbaa !3
  call void @tick()
  %field = getelementptr inbounds i8, ptr %q, i64 20
  %v = load i32, ptr %field, !tbaa !4
  ret i32 %v
}
define i32 @tgt.null_arm_after_a_call(i1 %known, i1 %c, ptr %p, ptr %slot, ptr %out) {
entry:
  br i1 %known, label %join, label %search
search:
  call void @tick()
  %loaded = load ptr, ptr %slot
  br label %join
join:
  %q = phi ptr [ %p, %entry ], [ %loaded, %search ]
  store ptr %q, ptr %out, !tbaa !3
  call void @tick()
  %field = getelementptr inbounds i8, ptr %q, i64 20
  %v = load i32, ptr %field, !tbaa !4
  ret i32 %v
}

; expect: unproved
define i32 @src.valid_null_arm(i1 %known, i1 %c, ptr %p, ptr %slot, ptr %out) null_pointer_is_valid {
entry:
  br i1 %known, label %join, label %search
search:
  call void @tick()
  br i1 %c, label %found, label %join
found:
  %loaded = load ptr, ptr %slot
  br label %join
join:
  %q = phi ptr [ %p, %entry ], [ %loaded, %found ], [ null, %search ]
  store ptr %q, ptr %out, !tbaa !3
  %field = getelementptr inbounds i8, ptr %q, i64 20
  %v = load i32, ptr %field, !tbaa !4
  ret i32 %v
}
define i32 @tgt.valid_null_arm(i1 %known, i1 %c, ptr %p, ptr %slot, ptr %out) null_pointer_is_valid {
entry:
  br i1 %known, label %join, label %search
search:
  call void @tick()
  %loaded = load ptr, ptr %slot
  br label %join
join:
  %q = phi ptr [ %p, %entry ], [ %loaded, %search ]
  store ptr %q, ptr %out, !tbaa !3
  %field = getelementptr inbounds i8, ptr %q, i64 20
  %v = load i32, ptr %field, !tbaa !4
  ret i32 %v
}

; expect: unproved
define i32 @src.global_arm(i1 %known, i1 %c, ptr %p, ptr %slot, ptr %out) {
entry:
  br i1 %known, label %join, label %search
search:
  call void @tick()
  br i1 %c, label %found, label %join
found:
  %loaded = load ptr, ptr %slot
  br label %join
join:
  %q = phi ptr [ %p, %entry ], [ %loaded, %found ], [ @row, %search ]
  store ptr %q, ptr %out, !tbaa !3
  %field = getelementptr inbounds i8, ptr %q, i64 20
  %v = load i32, ptr %field, !tbaa !4
  ret i32 %v
}
define i32 @tgt.global_arm(i1 %known, i1 %c, ptr %p, ptr %slot, ptr %out) {
entry:
  br i1 %known, label %join, label %search
search:
  call void @tick()
  %loaded = load ptr, ptr %slot
  br label %join
join:
  %q = phi ptr [ %p, %entry ], [ %loaded, %search ]
  store ptr %q, ptr %out, !tbaa !3
  %field = getelementptr inbounds i8, ptr %q, i64 20
  %v = load i32, ptr %field, !tbaa !4
  ret i32 %v
}

; expect: valid method=align
define void @src.sunk_call(i1 %c, ptr %p, i32 %a, i32 %b) {
entry:
  br i1 %c, label %one, label %two
one:
  call void @tick()
  call void @use(i32 %a)
  br label %join
two:
  call void @use(i32 %b)
  br label %join
join:
  %top = load i64, ptr %p
  %square = mul i64 %top, %top
  %half = lshr i64 %square, 1
  %next = getelementptr i64, ptr %p, i64 %half
  %tag = load i32, ptr %next
  %is = icmp eq i32 %tag, 9
  br i1 %is, label %more, label %end
more:
  call void @use(i32 %tag)
  br label %end
end:
  ret void
}
define void @tgt.sunk_call(i1 %c, ptr %p, i32 %a, i32 %b) {
entry:
  br i1 %c, label %one, label %two
one:
  call void @tick()
  br label %join
two:
  br label %join
join:
  %sunk = phi i32 [ %a, %one ], [ %b, %two ]
  call void @use(i32 %sunk)
  %top = load i64, ptr %p
  %square = mul i64 %top, %top
  %half = lshr i64 %square, 1
  %next = getelementptr i64, ptr %p, i64 %half
  %tag = load i32, ptr %next
  %is = icmp eq i32 %tag, 9
  br i1 %is, label %more, label %end
more:
  call void @use(i32 %tag)
  br label %end
end:
  ret void
}

; expect: unproved
define void @src.sunk_call_of_another_value(i1 %c, ptr %p, i32 %a, i32 %b) {
entry:
  br i1 %c, label %one, label %two
one:
  call void @tick()
  call void @use(i32 %a)
  br label %join
two:
  call void @use(i32 %b)
  br label %join
join:
  %top = load i64, ptr %p
  %square = mul i64 %top, %top
  %half = lshr i64 %square, 1
  %next = getelementptr i64, ptr %p, i64 %half
  %tag = load i32, ptr %next
  %is = icmp eq i32 %tag, 9
  br i1 %is, label %more, label %end
more:
  call void @use(i32 %tag)
  br label %end
end:
  ret void
}
define void @tgt.sunk_call_of_another_value(i1 %c, ptr %p, i32 %a, i32 %b) {
entry:
  br i1 %c, label %one, label %two
one:
  call void @tick()
  br label %join
two:
  br label %join
join:
  %sunk = phi i32 [ %a, %one ], [ %a, %two ]
  call void @use(i32 %sunk)
  %top = load i64, ptr %p
  %square = mul i64 %top, %top
  %half = lshr i64 %square, 1
  %next = getelementptr i64, ptr %p, i64 %half
  %tag = load i32, ptr %next
  %is = icmp eq i32 %tag, 9
  br i1 %is, label %more, label %end
more:
  call void @use(i32 %tag)
  br label %end
end:
  ret void
}

!0 = !{!"root"}
!1 = !{!"pointer", !0, i64 0}
!2 = !{!"int", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}

; expect: unproved
define i8 @src.null_arm_that_is_only_stored(ptr noundef %p, i1 noundef %c) {
entry:
  br i1 %c, label %none, label %join
none:
  br label %join
join:
  %q = phi ptr [ null, %none ], [ %p, %entry ]
  store ptr %q, ptr %p
  ret i8 0
}
define i8 @tgt.null_arm_that_is_only_stored(ptr noundef %p, i1 noundef %c) {
  store ptr %p, ptr %p
  ret i8 0
}

; expect: valid method=align
define void @src.merged_tests(ptr %p, ptr noundef %q) {
entry:
  %a = load i32, ptr %p
  %is_a = icmp eq i32 %a, 0
  br i1 %is_a, label %second, label %early
early:
  %b.0 = load i32, ptr %q
  br label %slow
second:
  %b = load i32, ptr %q
  %is_b = icmp eq i32 %b, 0
  br i1 %is_b, label %third, label %slow
third:
  %c = load i32, ptr @row
  %is_c = icmp eq i32 %c, 0
  br i1 %is_c, label %end, label %slow
slow:
  %x = phi i32 [ %b.0, %early ], [ %b, %second ], [ 0, %third ]
  %y = mul i32 %x, %a
  call void @use(i32 %y)
  br label %end
end:
  call void @tick()
  ret void
}
define void @tgt.merged_tests(ptr %p, ptr noundef %q) {
entry:
  %a = load i32, ptr %p
  %is_a = icmp eq i32 %a, 0
  %b = load i32, ptr %q
  %is_b = icmp eq i32 %b, 0
  %both = select i1 %is_a, i1 %is_b, i1 false
  br i1 %both, label %third, label %slow
third:
  %c = load i32, ptr @row
  %is_c = icmp eq i32 %c, 0
  br i1 %is_c, label %end, label %slow
slow:
  %x = phi i32 [ %b, %entry ], [ 0, %third ]
  %y = mul i32 %x, %a
  call void @use(i32 %y)
  br label %end
end:
  call void @tick()
  ret void
}

; expect: unproved
define void @src.tests_merged_wrongly(ptr %p, ptr noundef %q) {
entry:
  %a = load i32, ptr %p
  %is_a = icmp eq i32 %a, 0
  br i1 %is_a, label %second, label %early
early:
  %b.0 = load i32, ptr %q
  br label %slow
second:
  %b = load i32, ptr %q
  %is_b = icmp eq i32 %b, 0
  br i1 %is_b, label %third, label %slow
third:
  %c = load i32, ptr @row
  %is_c = icmp eq i32 %c, 0
  br i1 %is_c, label %end, label %slow
slow:
  %x = phi i32 [ %b.0, %early ], [ %b, %second ], [ 0, %third ]
  %y = mul i32 %x, %a
  call void @use(i32 %y)
  br label %end
end:
  call void @tick()
  ret void
}
define void @tgt.tests_merged_wrongly(ptr %p, ptr noundef %q) {
entry:
  %a = load i32, ptr %p
  %is_a = icmp eq i32 %a, 0
  %b = load i32, ptr %q
  %is_b = icmp eq i32 %b, 0
  %both = select i1 %is_a, i1 %is_b, i1 true
  br i1 %both, label %third, label %slow
third:
  %c = load i32, ptr @row
  %is_c = icmp eq i32 %c, 0
  br i1 %is_c, label %end, label %slow
slow:
  %x = phi i32 [ %b, %entry ], [ 0, %third ]
  %y = mul i32 %x, %a
  call void @use(i32 %y)
  br label %end
end:
  call void @tick()
  ret void
}

; expect: valid method=align
define void @src.unfolded_select(i1 noundef %c, ptr %p) {
entry:
  br i1 %c, label %read, label %join
read:
  %v = load i32, ptr %p
  br label %join
join:
  %m = phi i32 [ %v, %read ], [ 0, %entry ]
  %is = icmp eq i32 %m, 0
  %mask = select i1 %is, i32 958, i32 640
  %w = load i32, ptr @row
  %t = and i32 %w, %mask
  %none = icmp eq i32 %t, 0
  br i1 %none, label %act, label %end
act:
  call void @tick()
  br label %end
end:
  ret void
}
define void @tgt.unfolded_select(i1 noundef %c, ptr %p) {
entry:
  br i1 %c, label %read, label %threaded
read:
  %v = load i32, ptr %p
  %is = icmp eq i32 %v, 0
  %frozen = freeze i1 %is
  br i1 %frozen, label %zero, label %threaded
zero:
  br label %threaded
threaded:
  %mask = phi i32 [ 640, %read ], [ 958, %zero ], [ 958, %entry ]
  %w = load i32, ptr @row
  %t = and i32 %w, %mask
  %none = icmp eq i32 %t, 0
  br i1 %none, label %act, label %end
act:
  call void @tick()
  br label %end
end:
  ret void
}

; expect: unproved
define void @src.select_unfolded_wrongly(i1 noundef %c, ptr %p) {
entry:
  br i1 %c, label %read, label %join
read:
  %v = load i32, ptr %p
  br label %join
join:
  %m = phi i32 [ %v, %read ], [ 0, %entry ]
  %is = icmp eq i32 %m, 0
  %mask = select i1 %is, i32 958, i32 640
  %w = load i32, ptr @row
  %t = and i32 %w, %mask
  %none = icmp eq i32 %t, 0
  br i1 %none, label %act, label %end
act:
  call void @tick()
  br label %end
end:
  ret void
}
define void @tgt.select_unfolded_wrongly(i1 noundef %c, ptr %p) {
entry:
  br i1 %c, label %read, label %threaded
read:
  %v = load i32, ptr %p
  %is = icmp eq i32 %v, 0
  %frozen = freeze i1 %is
  br i1 %frozen, label %zero, label %threaded
zero:
  br label %threaded
threaded:
  %mask = phi i32 [ 640, %read ], [ 958, %zero ], [ 640, %entry ]
  %w = load i32, ptr @row
  %t = and i32 %w, %mask
  %none = icmp eq i32 %t, 0
  br i1 %none, label %act, label %end
act:
  call void @tick()
  br label %end
end:
  ret void
}
