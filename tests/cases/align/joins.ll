; What is known after two paths have become one.

declare void @use(i32)
declare void @tick()

; A pointer that is accessed has not come by the arm on which it is null.
; expect: valid method=align
define void @src_null_arm(i1 noundef %c, i1 noundef %d, ptr %p, ptr %q) {
entry:
  br i1 %c, label %fetch, label %join
fetch:
  %got = load ptr, ptr %p
  br label %join
join:
  %from = phi ptr [ %got, %fetch ], [ null, %entry ]
  %field = getelementptr inbounds i8, ptr %from, i64 4
  %v = load i32, ptr %field
  call void @use(i32 %v)
  ret void
}
define void @tgt_null_arm(i1 noundef %c, i1 noundef %d, ptr %p, ptr %q) {
  call void @llvm.assume(i1 %c)
  %got = load ptr, ptr %p
  %field = getelementptr inbounds i8, ptr %got, i64 4
  %v = load i32, ptr %field
  call void @use(i32 %v)
  ret void
}

; expect: unproved
define void @src_null_arm_not_null(i1 noundef %c, i1 noundef %d, ptr %p, ptr %q) {
entry:
  br i1 %c, label %fetch, label %join
fetch:
  %got = load ptr, ptr %p
  br label %join
join:
  %from = phi ptr [ %got, %fetch ], [ %q, %entry ]
  %field = getelementptr inbounds i8, ptr %from, i64 4
  %v = load i32, ptr %field
  call void @use(i32 %v)
  ret void
}
define void @tgt_null_arm_not_null(i1 noundef %c, i1 noundef %d, ptr %p, ptr %q) {
  call void @llvm.assume(i1 %c)
  %got = load ptr, ptr %p
  %field = getelementptr inbounds i8, ptr %got, i64 4
  %v = load i32, ptr %field
  call void @use(i32 %v)
  ret void
}

; expect: unproved
define void @src_null_arm_other_condition(i1 noundef %c, i1 noundef %d, ptr %p, ptr %q) {
entry:
  br i1 %c, label %fetch, label %join
fetch:
  %got = load ptr, ptr %p
  br label %join
join:
  %from = phi ptr [ %got, %fetch ], [ null, %entry ]
  %field = getelementptr inbounds i8, ptr %from, i64 4
  %v = load i32, ptr %field
  call void @use(i32 %v)
  ret void
}
define void @tgt_null_arm_other_condition(i1 noundef %c, i1 noundef %d, ptr %p, ptr %q) {
  call void @llvm.assume(i1 %d)
  %got = load ptr, ptr %p
  %field = getelementptr inbounds i8, ptr %got, i64 4
  %v = load i32, ptr %field
  call void @use(i32 %v)
  ret void
}

; expect: unproved
define void @src_null_arm_null_is_valid(i1 noundef %c, i1 noundef %d, ptr %p, ptr %q) null_pointer_is_valid {
entry:
  br i1 %c, label %fetch, label %join
fetch:
  %got = load ptr, ptr %p
  br label %join
join:
  %from = phi ptr [ %got, %fetch ], [ null, %entry ]
  %field = getelementptr inbounds i8, ptr %from, i64 4
  %v = load i32, ptr %field
  call void @use(i32 %v)
  ret void
}
define void @tgt_null_arm_null_is_valid(i1 noundef %c, i1 noundef %d, ptr %p, ptr %q) null_pointer_is_valid {
  call void @llvm.assume(i1 %c)
  %got = load ptr, ptr %p
  %field = getelementptr inbounds i8, ptr %got, i64 4
  %v = load i32, ptr %field
  call void @use(i32 %v)
  ret void
}

; The source loads only after the join, on the paths on which the target has.
; expect: valid method=align
define i8 @src_threaded(i1 noundef %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %found, label %join
found:
  %i = load i64, ptr %q
  br label %join
join:
  %index = phi i64 [ %i, %found ], [ 0, %entry ]
  %status = phi i32 [ 1, %found ], [ 0, %entry ]
  %failed = icmp eq i32 %status, 0
  br i1 %failed, label %end, label %fetch
fetch:
  %at = getelementptr i8, ptr %p, i64 %index
  %v = load i8, ptr %at
  br label %end
end:
  %r = phi i8 [ 0, %join ], [ %v, %fetch ]
  ret i8 %r
}
define i8 @tgt_threaded(i1 noundef %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %found, label %end
found:
  %i = load i64, ptr %q
  %at = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  br label %end
end:
  %r = phi i8 [ 0, %entry ], [ %v, %found ]
  ret i8 %r
}

; expect: unproved
define i8 @src_threaded_the_other_way(i1 noundef %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %found, label %join
found:
  %i = load i64, ptr %q
  br label %join
join:
  %index = phi i64 [ %i, %found ], [ 0, %entry ]
  %status = phi i32 [ 0, %found ], [ 1, %entry ]
  %failed = icmp eq i32 %status, 0
  br i1 %failed, label %end, label %fetch
fetch:
  %at = getelementptr i8, ptr %p, i64 %index
  %v = load i8, ptr %at
  br label %end
end:
  %r = phi i8 [ 0, %join ], [ 0, %fetch ]
  ret i8 %r
}
define i8 @tgt_threaded_the_other_way(i1 noundef %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %found, label %end
found:
  %i = load i64, ptr %q
  %at = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  br label %end
end:
  %r = phi i8 [ 0, %entry ], [ 0, %found ]
  ret i8 %r
}

; expect: unproved
define i8 @src_threaded_never(i1 noundef %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %found, label %join
found:
  %i = load i64, ptr %q
  br label %join
join:
  %index = phi i64 [ %i, %found ], [ 0, %entry ]
  %status = phi i32 [ 0, %found ], [ 0, %entry ]
  %failed = icmp eq i32 %status, 0
  br i1 %failed, label %end, label %fetch
fetch:
  %at = getelementptr i8, ptr %p, i64 %index
  %v = load i8, ptr %at
  br label %end
end:
  %r = phi i8 [ 0, %join ], [ 0, %fetch ]
  ret i8 %r
}
define i8 @tgt_threaded_never(i1 noundef %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %found, label %end
found:
  %i = load i64, ptr %q
  %at = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  br label %end
end:
  %r = phi i8 [ 0, %entry ], [ 0, %found ]
  ret i8 %r
}

; expect: unproved
define i8 @src_threaded_always(i1 noundef %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %found, label %join
found:
  %i = load i64, ptr %q
  br label %join
join:
  %index = phi i64 [ %i, %found ], [ 0, %entry ]
  %status = phi i32 [ 1, %found ], [ 2, %entry ]
  %failed = icmp eq i32 %status, 0
  br i1 %failed, label %end, label %fetch
fetch:
  %at = getelementptr i8, ptr %p, i64 %index
  %v = load i8, ptr %at
  br label %end
end:
  %r = phi i8 [ 0, %join ], [ %v, %fetch ]
  ret i8 %r
}
define i8 @tgt_threaded_always(i1 noundef %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %found, label %end
found:
  %i = load i64, ptr %q
  %at = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  br label %end
end:
  %r = phi i8 [ 0, %entry ], [ %v, %found ]
  ret i8 %r
}

; A select may choose as a freeze of its condition has.
; expect: valid method=align
define void @src_frozen_branch(i1 %c) {
  %v = select i1 %c, i32 3, i32 5
  call void @use(i32 %v)
  ret void
}
define void @tgt_frozen_branch(i1 %c) {
entry:
  %f = freeze i1 %c
  br i1 %f, label %yes, label %no
yes:
  call void @use(i32 3)
  ret void
no:
  call void @use(i32 5)
  ret void
}

; expect: unproved
define void @src_frozen_branch_swapped(i1 %c) {
  %v = select i1 %c, i32 3, i32 5
  call void @use(i32 %v)
  ret void
}
define void @tgt_frozen_branch_swapped(i1 %c) {
entry:
  %f = freeze i1 %c
  br i1 %f, label %yes, label %no
yes:
  call void @use(i32 5)
  ret void
no:
  call void @use(i32 3)
  ret void
}

; expect: valid method=align
define void @src_frozen_negation(i32 %x) {
  %c = icmp ne i32 %x, 0
  %w = zext i1 %c to i32
  %f = freeze i32 %w
  call void @use(i32 %f)
  ret void
}
define void @tgt_frozen_negation(i32 %x) {
  %c = icmp eq i32 %x, 0
  %f = freeze i1 %c
  %n = xor i1 %f, true
  %w = zext i1 %n to i32
  call void @use(i32 %w)
  ret void
}

; expect: unproved
define void @src_frozen_negation_left_out(i32 %x) {
  %c = icmp ne i32 %x, 0
  %w = zext i1 %c to i32
  %f = freeze i32 %w
  call void @use(i32 %f)
  ret void
}
define void @tgt_frozen_negation_left_out(i32 %x) {
  %c = icmp eq i32 %x, 0
  %f = freeze i1 %c
  %n = xor i1 %f, false
  %w = zext i1 %n to i32
  call void @use(i32 %w)
  ret void
}

; A choice of each member becomes a choice of the whole.
; expect: valid method=align
define { i8, i8 } @src_whole_struct(i1 %c, { i8, i8 } %a, { i8, i8 } %b) {
  call void @tick()
  %a0 = extractvalue { i8, i8 } %a, 0
  %a1 = extractvalue { i8, i8 } %a, 1
  %b0 = extractvalue { i8, i8 } %b, 0
  %b1 = extractvalue { i8, i8 } %b, 1
  %first = select i1 %c, i8 %a0, i8 %b0
  %second = select i1 %c, i8 %a1, i8 %b1
  %half = insertvalue { i8, i8 } poison, i8 %first, 0
  %r = insertvalue { i8, i8 } %half, i8 %second, 1
  ret { i8, i8 } %r
}
define { i8, i8 } @tgt_whole_struct(i1 %c, { i8, i8 } %a, { i8, i8 } %b) {
  call void @tick()
  %r = select i1 %c, { i8, i8 } %a, { i8, i8 } %b
  ret { i8, i8 } %r
}

; expect: unproved
define { i8, i8 } @src_whole_struct_other_member(i1 %c, { i8, i8 } %a, { i8, i8 } %b) {
  call void @tick()
  %a0 = extractvalue { i8, i8 } %a, 0
  %a1 = extractvalue { i8, i8 } %a, 1
  %b0 = extractvalue { i8, i8 } %b, 0
  %b1 = extractvalue { i8, i8 } %b, 1
  %first = select i1 %c, i8 %a0, i8 %b0
  %second = select i1 %c, i8 %a1, i8 %b0
  %half = insertvalue { i8, i8 } poison, i8 %first, 0
  %r = insertvalue { i8, i8 } %half, i8 %second, 1
  ret { i8, i8 } %r
}
define { i8, i8 } @tgt_whole_struct_other_member(i1 %c, { i8, i8 } %a, { i8, i8 } %b) {
  call void @tick()
  %r = select i1 %c, { i8, i8 } %a, { i8, i8 } %b
  ret { i8, i8 } %r
}

; Not so the other way round, as undef may choose anew for each.
; expect: unproved
define { i8, i8 } @src_struct_taken_apart(i1 %c) {
  call void @tick()
  %r = select i1 %c, { i8, i8 } { i8 1, i8 1 }, { i8, i8 } { i8 2, i8 2 }
  ret { i8, i8 } %r
}
define { i8, i8 } @tgt_struct_taken_apart(i1 %c) {
  call void @tick()
  %first = select i1 %c, i8 1, i8 2
  %second = select i1 %c, i8 1, i8 2
  %half = insertvalue { i8, i8 } poison, i8 %first, 0
  %r = insertvalue { i8, i8 } %half, i8 %second, 1
  ret { i8, i8 } %r
}

; A load from one of two locals, which only the source has written.
; expect: valid method=align
define void @src_larger_local(i32 noundef %x, i32 noundef %y) {
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  %c = icmp slt i32 %x, %y
  %p = select i1 %c, ptr %b, ptr %a
  %v = load i32, ptr %p
  call void @use(i32 %v)
  ret void
}
define void @tgt_larger_local(i32 noundef %x, i32 noundef %y) {
  %c = icmp slt i32 %x, %y
  %v = select i1 %c, i32 %y, i32 %x
  call void @use(i32 %v)
  ret void
}

; expect: unproved
define void @src_larger_local_swapped(i32 noundef %x, i32 noundef %y) {
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  %c = icmp slt i32 %x, %y
  %p = select i1 %c, ptr %b, ptr %a
  %v = load i32, ptr %p
  call void @use(i32 %v)
  ret void
}
define void @tgt_larger_local_swapped(i32 noundef %x, i32 noundef %y) {
  %c = icmp slt i32 %x, %y
  %v = select i1 %c, i32 %x, i32 %y
  call void @use(i32 %v)
  ret void
}

; expect: unproved
define void @src_larger_local_overwritten(i32 noundef %x, i32 noundef %y) {
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  %c = icmp slt i32 %x, %y
  %p = select i1 %c, ptr %b, ptr %a
  store i8 0, ptr %b
  %v = load i32, ptr %p
  call void @use(i32 %v)
  ret void
}
define void @tgt_larger_local_overwritten(i32 noundef %x, i32 noundef %y) {
  %c = icmp slt i32 %x, %y
  %v = select i1 %c, i32 %y, i32 %x
  call void @use(i32 %v)
  ret void
}

@fallback = global i8 0

; Only the branch tells that undef cannot make the result null.
; expect: valid method=align
define ptr @src_never_null(ptr %p) {
entry:
  %x = load ptr, ptr %p
  %c = icmp eq ptr %x, null
  br i1 %c, label %other, label %end
other:
  br label %end
end:
  %r = phi ptr [ %x, %entry ], [ @fallback, %other ]
  ret ptr %r
}
define nonnull ptr @tgt_never_null(ptr %p) {
  %x = load ptr, ptr %p
  %c = icmp eq ptr %x, null
  %r = select i1 %c, ptr @fallback, ptr %x
  ret ptr %r
}

; expect: unproved
define ptr @src_never_null_or_any(ptr %p, ptr %q) {
entry:
  %x = load ptr, ptr %p
  %c = icmp eq ptr %x, null
  br i1 %c, label %other, label %end
other:
  br label %end
end:
  %r = phi ptr [ %x, %entry ], [ %q, %other ]
  ret ptr %r
}
define nonnull ptr @tgt_never_null_or_any(ptr %p, ptr %q) {
  %x = load ptr, ptr %p
  %c = icmp eq ptr %x, null
  %r = select i1 %c, ptr %q, ptr %x
  ret ptr %r
}

; The address is a choice that tests an earlier one for null, and only the earlier one changes.
; expect: valid method=align
define i8 @src_last_or_fallback(ptr %p, ptr %q) {
  %items = load ptr, ptr %p
  %count = load i32, ptr %q
  %last = add i32 %count, -1
  %has_any = icmp ult i32 %last, %count
  %index = zext i32 %last to i64
  %item = getelementptr inbounds nuw [16 x i8], ptr %items, i64 %index
  %found = select i1 %has_any, ptr %item, ptr null
  %is_missing = icmp eq ptr %found, null
  %at = select i1 %is_missing, ptr @fallback, ptr %found
  %v = load i8, ptr %at
  ret i8 %v
}
define i8 @tgt_last_or_fallback(ptr %p, ptr %q) {
  %items = load ptr, ptr %p
  %count = load i32, ptr %q
  %last = add i32 %count, -1
  %is_empty = icmp eq i32 %count, 0
  %index = zext i32 %last to i64
  %item = getelementptr inbounds nuw [16 x i8], ptr %items, i64 %index
  %found = select i1 %is_empty, ptr null, ptr %item
  %is_missing = icmp eq ptr %found, null
  %at = select i1 %is_missing, ptr @fallback, ptr %found
  %v = load i8, ptr %at
  ret i8 %v
}

declare i8 @next(i8)

; Each arm extends its own value in the source, and the target extends the phi.
; expect: valid method=align
define i32 @src_extended_after_the_join(i8 %k) {
entry:
  switch i8 %k, label %end [i8 0, label %arm0 i8 1, label %arm1 i8 2, label %arm2 i8 3, label %arm3]
arm0:
  %v0 = call i8 @next(i8 0)
  %e0 = icmp eq i8 %v0, %k
  %w0 = zext i1 %e0 to i32
  br label %end
arm1:
  %v1 = call i8 @next(i8 1)
  %e1 = icmp eq i8 %v1, %k
  %w1 = zext i1 %e1 to i32
  br label %end
arm2:
  %v2 = call i8 @next(i8 2)
  %e2 = icmp eq i8 %v2, %k
  %w2 = zext i1 %e2 to i32
  br label %end
arm3:
  %v3 = call i8 @next(i8 3)
  %e3 = icmp eq i8 %v3, %k
  %w3 = zext i1 %e3 to i32
  br label %end
end:
  %r = phi i32 [ %w0, %arm0 ], [ %w1, %arm1 ], [ %w2, %arm2 ], [ %w3, %arm3 ], [ 0, %entry ]
  ret i32 %r
}
define i32 @tgt_extended_after_the_join(i8 %k) {
entry:
  switch i8 %k, label %end [i8 0, label %arm0 i8 1, label %arm1 i8 2, label %arm2 i8 3, label %arm3]
arm0:
  %v0 = call i8 @next(i8 0)
  %e0 = icmp eq i8 %v0, %k
  br label %end
arm1:
  %v1 = call i8 @next(i8 1)
  %e1 = icmp eq i8 %v1, %k
  br label %end
arm2:
  %v2 = call i8 @next(i8 2)
  %e2 = icmp eq i8 %v2, %k
  br label %end
arm3:
  %v3 = call i8 @next(i8 3)
  %e3 = icmp eq i8 %v3, %k
  br label %end
end:
  %e = phi i1 [ %e0, %arm0 ], [ %e1, %arm1 ], [ %e2, %arm2 ], [ %e3, %arm3 ], [ false, %entry ]
  %r = zext i1 %e to i32
  ret i32 %r
}

; expect: unproved
define i32 @src_sign_extended_after_the_join(i8 %k) {
entry:
  switch i8 %k, label %end [i8 0, label %arm0 i8 1, label %arm1 i8 2, label %arm2 i8 3, label %arm3]
arm0:
  %v0 = call i8 @next(i8 0)
  %e0 = icmp eq i8 %v0, %k
  %w0 = zext i1 %e0 to i32
  br label %end
arm1:
  %v1 = call i8 @next(i8 1)
  %e1 = icmp eq i8 %v1, %k
  %w1 = zext i1 %e1 to i32
  br label %end
arm2:
  %v2 = call i8 @next(i8 2)
  %e2 = icmp eq i8 %v2, %k
  %w2 = zext i1 %e2 to i32
  br label %end
arm3:
  %v3 = call i8 @next(i8 3)
  %e3 = icmp eq i8 %v3, %k
  %w3 = zext i1 %e3 to i32
  br label %end
end:
  %r = phi i32 [ %w0, %arm0 ], [ %w1, %arm1 ], [ %w2, %arm2 ], [ %w3, %arm3 ], [ 0, %entry ]
  ret i32 %r
}
define i32 @tgt_sign_extended_after_the_join(i8 %k) {
entry:
  switch i8 %k, label %end [i8 0, label %arm0 i8 1, label %arm1 i8 2, label %arm2 i8 3, label %arm3]
arm0:
  %v0 = call i8 @next(i8 0)
  %e0 = icmp eq i8 %v0, %k
  br label %end
arm1:
  %v1 = call i8 @next(i8 1)
  %e1 = icmp eq i8 %v1, %k
  br label %end
arm2:
  %v2 = call i8 @next(i8 2)
  %e2 = icmp eq i8 %v2, %k
  br label %end
arm3:
  %v3 = call i8 @next(i8 3)
  %e3 = icmp eq i8 %v3, %k
  br label %end
end:
  %e = phi i1 [ %e0, %arm0 ], [ %e1, %arm1 ], [ %e2, %arm2 ], [ %e3, %arm3 ], [ false, %entry ]
  %r = sext i1 %e to i32
  ret i32 %r
}

; The target is at its join while the source still has a branch to take.
; expect: valid method=align
define void @src_selects_before_a_join(i1 %has_end, i8 %n, i8 %shift, ptr %p) {
entry:
  br i1 %has_end, label %given, label %join
given:
  %y = call i8 @next(i8 0)
  %is_negative = icmp slt i8 %y, 0
  br i1 %is_negative, label %from_the_end, label %join
from_the_end:
  %sum = add nsw i8 %y, %n
  br label %join
join:
  %end = phi i8 [ %n, %entry ], [ %y, %given ], [ %sum, %from_the_end ]
  %is_low = icmp slt i8 %end, 1
  br i1 %is_low, label %done, label %upper
upper:
  %is_high = icmp sgt i8 %end, %n
  br i1 %is_high, label %high, label %done
high:
  br label %done
done:
  %r = phi i8 [ 1, %join ], [ %n, %high ], [ %end, %upper ]
  %scaled = shl i8 %r, %shift
  store i8 %scaled, ptr %p
  ret void
}
define void @tgt_selects_before_a_join(i1 %has_end, i8 %n, i8 %shift, ptr %p) {
entry:
  br i1 %has_end, label %given, label %join
given:
  %y = call i8 @next(i8 0)
  %is_negative = icmp slt i8 %y, 0
  %sum = add nsw i8 %y, %n
  %index = select i1 %is_negative, i8 %sum, i8 %y
  br label %join
join:
  %end = phi i8 [ %n, %entry ], [ %index, %given ]
  %is_low = icmp slt i8 %end, 1
  %is_high = icmp sgt i8 %end, %n
  %below = select i1 %is_high, i8 %n, i8 %end
  %r = select i1 %is_low, i8 1, i8 %below
  %scaled = shl i8 %r, %shift
  store i8 %scaled, ptr %p
  ret void
}

; expect: unproved
define void @src_swapped_selects_before_a_join(i1 %has_end, i8 %n, i8 %shift, ptr %p) {
entry:
  br i1 %has_end, label %given, label %join
given:
  %y = call i8 @next(i8 0)
  %is_negative = icmp slt i8 %y, 0
  br i1 %is_negative, label %from_the_end, label %join
from_the_end:
  %sum = add nsw i8 %y, %n
  br label %join
join:
  %end = phi i8 [ %n, %entry ], [ %y, %given ], [ %sum, %from_the_end ]
  %is_low = icmp slt i8 %end, 1
  br i1 %is_low, label %done, label %upper
upper:
  %is_high = icmp sgt i8 %end, %n
  br i1 %is_high, label %high, label %done
high:
  br label %done
done:
  %r = phi i8 [ 1, %join ], [ %n, %high ], [ %end, %upper ]
  %scaled = shl i8 %r, %shift
  store i8 %scaled, ptr %p
  ret void
}
define void @tgt_swapped_selects_before_a_join(i1 %has_end, i8 %n, i8 %shift, ptr %p) {
entry:
  br i1 %has_end, label %given, label %join
given:
  %y = call i8 @next(i8 0)
  %is_negative = icmp slt i8 %y, 0
  %sum = add nsw i8 %y, %n
  %index = select i1 %is_negative, i8 %y, i8 %sum
  br label %join
join:
  %end = phi i8 [ %n, %entry ], [ %index, %given ]
  %is_low = icmp slt i8 %end, 1
  %is_high = icmp sgt i8 %end, %n
  %below = select i1 %is_high, i8 %n, i8 %end
  %r = select i1 %is_low, i8 1, i8 %below
  %scaled = shl i8 %r, %shift
  store i8 %scaled, ptr %p
  ret void
}
