; Values and branches that alignment matches, each beside a twin that it must not.

declare void @use(i32)
declare void @take(ptr)
declare i32 @get()
declare i32 @pure(i32) memory(none) nounwind willreturn speculatable
declare i32 @of_copy(ptr byval(i32)) memory(none) nounwind willreturn speculatable
declare ptr @of_pointer(ptr) memory(none) nounwind willreturn speculatable
declare void @release()

; expect: valid method=align
define void @src_range_on_a_path(i32 noundef %x) {
e:
  %c = icmp ult i32 %x, 100
  br i1 %c, label %t, label %f
t:
  %y = add i32 %x, 28
  %n = trunc i32 %y to i8
  %w = sext i8 %n to i32
  call void @use(i32 %w)
  br label %f
f:
  ret void
}
define void @tgt_range_on_a_path(i32 noundef %x) {
e:
  %c = icmp ult i32 %x, 100
  br i1 %c, label %t, label %f
t:
  %y = add i32 %x, 28
  %n = trunc nsw i32 %y to i8
  %w = sext i8 %n to i32
  call void @use(i32 %w)
  br label %f
f:
  ret void
}

; expect: unproved
define void @src_range_on_a_path_too_wide(i32 noundef %x) {
e:
  %c = icmp ult i32 %x, 101
  br i1 %c, label %t, label %f
t:
  %y = add i32 %x, 28
  %n = trunc i32 %y to i8
  %w = sext i8 %n to i32
  call void @use(i32 %w)
  br label %f
f:
  ret void
}
define void @tgt_range_on_a_path_too_wide(i32 noundef %x) {
e:
  %c = icmp ult i32 %x, 101
  br i1 %c, label %t, label %f
t:
  %y = add i32 %x, 28
  %n = trunc nsw i32 %y to i8
  %w = sext i8 %n to i32
  call void @use(i32 %w)
  br label %f
f:
  ret void
}

; expect: unproved
define void @src_range_on_a_path_other_arm(i32 noundef %x) {
e:
  %c = icmp ult i32 %x, 100
  br i1 %c, label %f, label %t
t:
  %y = add i32 %x, 28
  %n = trunc i32 %y to i8
  %w = sext i8 %n to i32
  call void @use(i32 %w)
  br label %f
f:
  ret void
}
define void @tgt_range_on_a_path_other_arm(i32 noundef %x) {
e:
  %c = icmp ult i32 %x, 100
  br i1 %c, label %f, label %t
t:
  %y = add i32 %x, 28
  %n = trunc nsw i32 %y to i8
  %w = sext i8 %n to i32
  call void @use(i32 %w)
  br label %f
f:
  ret void
}

; expect: valid method=align
define void @src_range_after_a_join(i32 noundef %x) {
e:
  %c = icmp ult i32 %x, 8
  br i1 %c, label %j, label %f
f:
  call void @use(i32 0)
  br label %j
j:
  %p = phi i32 [ %x, %e ], [ 9, %f ]
  %y = shl i32 %p, 28
  call void @use(i32 %y)
  ret void
}
define void @tgt_range_after_a_join(i32 noundef %x) {
e:
  %c = icmp ult i32 %x, 8
  br i1 %c, label %j, label %f
f:
  call void @use(i32 0)
  br label %j
j:
  %p = phi i32 [ %x, %e ], [ 9, %f ]
  %y = shl nuw i32 %p, 28
  call void @use(i32 %y)
  ret void
}

; expect: unproved
define void @src_range_after_a_join_with_a_large_arm(i32 noundef %x) {
e:
  %c = icmp ult i32 %x, 8
  br i1 %c, label %j, label %f
f:
  call void @use(i32 0)
  br label %j
j:
  %p = phi i32 [ %x, %e ], [ 16, %f ]
  %y = shl i32 %p, 28
  call void @use(i32 %y)
  ret void
}
define void @tgt_range_after_a_join_with_a_large_arm(i32 noundef %x) {
e:
  %c = icmp ult i32 %x, 8
  br i1 %c, label %j, label %f
f:
  call void @use(i32 0)
  br label %j
j:
  %p = phi i32 [ %x, %e ], [ 16, %f ]
  %y = shl nuw i32 %p, 28
  call void @use(i32 %y)
  ret void
}

; expect: valid method=align
define void @src_range_behind_poison(i32 noundef %x) {
  %n = trunc nuw i32 %x to i8
  %w = zext i8 %n to i32
  call void @use(i32 noundef %w)
  %y = shl i32 %x, 24
  call void @use(i32 %y)
  ret void
}
define void @tgt_range_behind_poison(i32 noundef %x) {
  %n = trunc nuw i32 %x to i8
  %w = zext i8 %n to i32
  call void @use(i32 noundef %w)
  %y = shl nuw i32 %x, 24
  call void @use(i32 %y)
  ret void
}

; expect: unproved
define void @src_range_behind_poison_that_is_harmless(i32 noundef %x) {
  %n = trunc nuw i32 %x to i8
  %w = zext i8 %n to i32
  call void @use(i32 %w)
  %y = shl i32 %x, 24
  call void @use(i32 %y)
  ret void
}
define void @tgt_range_behind_poison_that_is_harmless(i32 noundef %x) {
  %n = trunc nuw i32 %x to i8
  %w = zext i8 %n to i32
  call void @use(i32 %w)
  %y = shl nuw i32 %x, 24
  call void @use(i32 %y)
  ret void
}

; expect: valid method=align
define void @src_widened_product(ptr %p, i32 noundef %x, i32 noundef %y) {
  %m = mul nsw i32 %x, %y
  %i = sext i32 %m to i64
  %a = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %a
  ret void
}
define void @tgt_widened_product(ptr %p, i32 noundef %x, i32 noundef %y) {
  %u = sext i32 %x to i64
  %v = sext i32 %y to i64
  %i = mul nsw i64 %u, %v
  %a = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %a
  ret void
}

; expect: unproved
define void @src_widened_product_that_wraps(ptr %p, i32 noundef %x, i32 noundef %y) {
  %m = mul i32 %x, %y
  %i = sext i32 %m to i64
  %a = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %a
  ret void
}
define void @tgt_widened_product_that_wraps(ptr %p, i32 noundef %x, i32 noundef %y) {
  %u = sext i32 %x to i64
  %v = sext i32 %y to i64
  %i = mul nsw i64 %u, %v
  %a = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %a
  ret void
}

; expect: unproved
define void @src_widened_product_with_nuw(ptr %p, i32 noundef %x, i32 noundef %y) {
  %m = mul nsw i32 %x, %y
  %i = sext i32 %m to i64
  %a = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %a
  ret void
}
define void @tgt_widened_product_with_nuw(ptr %p, i32 noundef %x, i32 noundef %y) {
  %u = sext i32 %x to i64
  %v = sext i32 %y to i64
  %i = mul nuw nsw i64 %u, %v
  %a = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %a
  ret void
}

; expect: valid method=align
define i32 @src_result_range() {
  %x = call noundef i32 @get()
  %r = and i32 %x, 7
  ret i32 %r
}
define noundef range(i32 0, 8) i32 @tgt_result_range() {
  %x = call noundef i32 @get()
  %r = and i32 %x, 7
  ret i32 %r
}

; expect: unproved
define i32 @src_result_range_too_narrow() {
  %x = call noundef i32 @get()
  %r = and i32 %x, 7
  ret i32 %r
}
define noundef range(i32 0, 7) i32 @tgt_result_range_too_narrow() {
  %x = call noundef i32 @get()
  %r = and i32 %x, 7
  ret i32 %r
}

; expect: unproved
define i32 @src_result_range_of_poison() {
  %x = call i32 @get()
  %r = and i32 %x, 7
  ret i32 %r
}
define noundef range(i32 0, 8) i32 @tgt_result_range_of_poison() {
  %x = call i32 @get()
  %r = and i32 %x, 7
  ret i32 %r
}

; expect: valid method=align
define void @src_nonnull_after_an_access(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 4
  store i8 0, ptr %q
  call void @release()
  call void @take(ptr %p)
  ret void
}
define void @tgt_nonnull_after_an_access(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 4
  store i8 0, ptr %q
  call void @release()
  call void @take(ptr nonnull %p)
  ret void
}

; expect: unproved
define void @src_nonnull_after_an_access_out_of_bounds(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store i8 0, ptr %q
  call void @release()
  call void @take(ptr %p)
  ret void
}
define void @tgt_nonnull_after_an_access_out_of_bounds(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store i8 0, ptr %q
  call void @release()
  call void @take(ptr nonnull %p)
  ret void
}

; expect: unproved
define void @src_nonnull_after_an_access_where_null_is_valid(ptr %p) null_pointer_is_valid {
  %q = getelementptr inbounds i8, ptr %p, i64 4
  store i8 0, ptr %q
  call void @release()
  call void @take(ptr %p)
  ret void
}
define void @tgt_nonnull_after_an_access_where_null_is_valid(ptr %p) null_pointer_is_valid {
  %q = getelementptr inbounds i8, ptr %p, i64 4
  store i8 0, ptr %q
  call void @release()
  call void @take(ptr nonnull %p)
  ret void
}

; expect: valid method=align
define void @src_nounwind_in_nounwind(i32 %x) nounwind {
  call void @use(i32 %x)
  ret void
}
define void @tgt_nounwind_in_nounwind(i32 %x) nounwind {
  call void @use(i32 %x) nounwind
  ret void
}

; expect: unproved
define void @src_nounwind_in_nounwind_function_that_may_unwind(i32 %x) {
  call void @use(i32 %x)
  ret void
}
define void @tgt_nounwind_in_nounwind_function_that_may_unwind(i32 %x) {
  call void @use(i32 %x) nounwind
  ret void
}

; expect: valid method=align
define void @src_tail_before_an_escape() {
  %a = alloca i32
  call void @release()
  call void @take(ptr %a)
  call void @use(i32 0)
  ret void
}
define void @tgt_tail_before_an_escape() {
  %a = alloca i32
  tail call void @release()
  call void @take(ptr %a)
  call void @use(i32 0)
  ret void
}

; expect: unproved
define void @src_tail_before_an_escape_and_after() {
  %a = alloca i32
  call void @release()
  call void @take(ptr %a)
  call void @use(i32 0)
  ret void
}
define void @tgt_tail_before_an_escape_and_after() {
  %a = alloca i32
  tail call void @release()
  call void @take(ptr %a)
  tail call void @use(i32 0)
  ret void
}

; expect: unproved
define void @src_tail_before_an_escape_and_at_it() {
  %a = alloca i32
  call void @release()
  call void @take(ptr %a)
  call void @use(i32 0)
  ret void
}
define void @tgt_tail_before_an_escape_and_at_it() {
  %a = alloca i32
  tail call void @release()
  tail call void @take(ptr %a)
  call void @use(i32 0)
  ret void
}

; expect: valid method=align
define void @src_branches_to_a_switch(i32 noundef %x) {
e:
  %a = icmp eq i32 %x, 3
  br i1 %a, label %t, label %n
n:
  %b = icmp eq i32 %x, 5
  br i1 %b, label %t, label %f
t:
  call void @use(i32 1)
  br label %f
f:
  ret void
}
define void @tgt_branches_to_a_switch(i32 noundef %x) {
e:
  switch i32 %x, label %f [ i32 3, label %t i32 5, label %t ]
t:
  call void @use(i32 1)
  br label %f
f:
  ret void
}

; expect: unproved
define void @src_branches_to_a_switch_with_another_case(i32 noundef %x) {
e:
  %a = icmp eq i32 %x, 3
  br i1 %a, label %t, label %n
n:
  %b = icmp eq i32 %x, 5
  br i1 %b, label %t, label %f
t:
  call void @use(i32 1)
  br label %f
f:
  ret void
}
define void @tgt_branches_to_a_switch_with_another_case(i32 noundef %x) {
e:
  switch i32 %x, label %f [ i32 3, label %t i32 6, label %t ]
t:
  call void @use(i32 1)
  br label %f
f:
  ret void
}

; expect: valid method=align
define i32 @src_pure_call_is_hoisted(i1 %c, i32 %x) {
e:
  br i1 %c, label %t, label %f
t:
  %r = call i32 @pure(i32 %x)
  ret i32 %r
f:
  ret i32 0
}
define i32 @tgt_pure_call_is_hoisted(i1 %c, i32 %x) {
e:
  %r = call i32 @pure(i32 %x)
  br i1 %c, label %t, label %f
t:
  ret i32 %r
f:
  ret i32 0
}

; expect: unproved
define i32 @src_pure_call_is_hoisted_with_noreturn(i1 %c, i32 %x) {
e:
  br i1 %c, label %t, label %f
t:
  %r = call i32 @pure(i32 %x) noreturn
  ret i32 %r
f:
  ret i32 0
}
define i32 @tgt_pure_call_is_hoisted_with_noreturn(i1 %c, i32 %x) {
e:
  %r = call i32 @pure(i32 %x) noreturn
  br i1 %c, label %t, label %f
t:
  ret i32 %r
f:
  ret i32 0
}

; expect: unproved
define i32 @src_pure_call_is_hoisted_with_returned(i1 %c, i32 %x) {
e:
  br i1 %c, label %t, label %f
t:
  %r = call i32 @pure(i32 returned %x)
  ret i32 %r
f:
  ret i32 0
}
define i32 @tgt_pure_call_is_hoisted_with_returned(i1 %c, i32 %x) {
e:
  %r = call i32 @pure(i32 returned %x)
  br i1 %c, label %t, label %f
t:
  ret i32 %r
f:
  ret i32 0
}

; expect: unproved
define i32 @src_pure_call_is_hoisted_with_a_promise(i1 %c, i32 %x) {
e:
  br i1 %c, label %t, label %f
t:
  %r = call i32 @pure(i32 %x) nocreateundeforpoison
  ret i32 %r
f:
  ret i32 0
}
define i32 @tgt_pure_call_is_hoisted_with_a_promise(i1 %c, i32 %x) {
e:
  %r = call i32 @pure(i32 %x) nocreateundeforpoison
  br i1 %c, label %t, label %f
t:
  ret i32 %r
f:
  ret i32 0
}

; expect: unproved
define i32 @src_pure_call_of_a_changed_copy(ptr %p) {
  %a = call i32 @of_copy(ptr byval(i32) %p)
  store i32 1, ptr %p
  %b = call i32 @of_copy(ptr byval(i32) %p)
  ret i32 %b
}
define i32 @tgt_pure_call_of_a_changed_copy(ptr %p) {
  %a = call i32 @of_copy(ptr byval(i32) %p)
  store i32 1, ptr %p
  %b = call i32 @of_copy(ptr byval(i32) %p)
  ret i32 %a
}

; expect: unproved
define void @src_dereferenceable_assumed_after_a_release(ptr %p) {
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p, i64 4) ]
  call void @release()
  ret void
}
define void @tgt_dereferenceable_assumed_after_a_release(ptr %p) {
  call void @release()
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p, i64 4) ]
  ret void
}

; expect: unproved
define void @src_dereferenceable_passed_after_a_release(ptr %p) {
  %r = call ptr @of_pointer(ptr dereferenceable(4) %p)
  call void @release()
  ret void
}
define void @tgt_dereferenceable_passed_after_a_release(ptr %p) {
  call void @release()
  %r = call ptr @of_pointer(ptr dereferenceable(4) %p)
  ret void
}

; expect: valid method=align
define void @src_turned_select() {
  %x = call i32 @get()
  %c = icmp ult i32 %x, 16
  %a = mul i32 %x, 4
  %r = select i1 %c, i32 %a, i32 0
  call void @use(i32 %r)
  ret void
}
define void @tgt_turned_select() {
  %x = call i32 @get()
  %h = and i32 %x, -16
  %c = icmp ne i32 %h, 0
  %a = shl i32 %x, 2
  %r = select i1 %c, i32 0, i32 %a
  call void @use(i32 %r)
  ret void
}

; expect: unproved
define void @src_half_turned_select() {
  %x = call i32 @get()
  %c = icmp ult i32 %x, 16
  %a = mul i32 %x, 4
  %r = select i1 %c, i32 %a, i32 0
  call void @use(i32 %r)
  ret void
}
define void @tgt_half_turned_select() {
  %x = call i32 @get()
  %h = and i32 %x, -16
  %c = icmp ne i32 %h, 0
  %a = shl i32 %x, 2
  %r = select i1 %c, i32 %a, i32 0
  call void @use(i32 %r)
  ret void
}

; A state that is refined at a cut is no longer the argument.
; expect: unproved
define i8 @src_frozen_in_a_late_round(i8 returned %x, ptr noundef %p, i32 noundef %n) {
entry:
  store i8 %x, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %v
}
define i8 @tgt_frozen_in_a_late_round(i8 returned %x, ptr noundef %p, i32 noundef %n) {
entry:
  store i8 %x, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %v = load i8, ptr %p
  %f = freeze i8 %v
  %k = icmp eq i32 %i, 1000
  %w = select i1 %k, i8 %f, i8 %v
  store i8 %w, ptr %p
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %v
}

; Two short steps are one.
; expect: valid method=align
define void @src_two_steps(i32 noundef %x) {
  %y = add nsw i32 %x, 1
  %z = add nsw i32 %y, 2
  call void @use(i32 %z)
  ret void
}
define void @tgt_two_steps(i32 noundef %x) {
  %z = add nsw i32 %x, 3
  call void @use(i32 %z)
  ret void
}

; expect: unproved
define void @src_two_steps_first_wraps(i32 noundef %x) {
  %y = add i32 %x, 1
  %z = add nsw i32 %y, 2
  call void @use(i32 %z)
  ret void
}
define void @tgt_two_steps_first_wraps(i32 noundef %x) {
  %z = add nsw i32 %x, 3
  call void @use(i32 %z)
  ret void
}

; expect: unproved
define void @src_two_steps_second_wraps(i32 noundef %x) {
  %y = add nsw i32 %x, 1
  %z = add i32 %y, 2
  call void @use(i32 %z)
  ret void
}
define void @tgt_two_steps_second_wraps(i32 noundef %x) {
  %z = add nsw i32 %x, 3
  call void @use(i32 %z)
  ret void
}

; expect: unproved
define void @src_two_steps_back(i32 noundef %x) {
  %z = add nsw i32 %x, 1
  call void @use(i32 %z)
  ret void
}
define void @tgt_two_steps_back(i32 noundef %x) {
  %y = add nsw i32 %x, 3
  %z = add nsw i32 %y, -2
  call void @use(i32 %z)
  ret void
}

; expect: unproved
define void @src_two_steps_down(i32 noundef %x) {
  %z = add nuw i32 %x, -2
  call void @use(i32 %z)
  ret void
}
define void @tgt_two_steps_down(i32 noundef %x) {
  %y = add nuw i32 %x, -1
  %z = add nuw i32 %y, -1
  call void @use(i32 %z)
  ret void
}

; What is loaded may be undef, and each of its five uses is kept.
; expect: valid method=align
define void @src_regrouped(ptr %p) {
  %h = load i64, ptr %p
  %a = call i64 @llvm.fshl.i64(i64 %h, i64 %h, i64 49)
  %b = call i64 @llvm.fshl.i64(i64 %h, i64 %h, i64 24)
  %t = xor i64 %h, %a
  %r = xor i64 %t, %b
  store i64 %r, ptr %p
  ret void
}
define void @tgt_regrouped(ptr %p) {
  %h = load i64, ptr %p
  %a = call i64 @llvm.fshl.i64(i64 %h, i64 %h, i64 49)
  %b = call i64 @llvm.fshl.i64(i64 %h, i64 %h, i64 24)
  %t = xor i64 %a, %b
  %r = xor i64 %t, %h
  store i64 %r, ptr %p
  ret void
}

; expect: unproved
define void @src_regrouped_with_another_use(ptr %p) {
  %h = load i64, ptr %p
  %a = and i64 %h, 1
  %r = shl i64 %a, 1
  store i64 %r, ptr %p
  ret void
}
define void @tgt_regrouped_with_another_use(ptr %p) {
  %h = load i64, ptr %p
  %a = and i64 %h, 1
  %r = add i64 %a, %a
  store i64 %r, ptr %p
  ret void
}

; expect: valid method=align
define void @src_disjoint_on_a_path(ptr %p, i64 noundef %n) {
entry:
  %c = icmp ult i64 %n, 4
  br i1 %c, label %short, label %done
short:
  %h = load i64, ptr %p
  %high = shl i64 %h, 2
  %x = add i64 %high, %n
  %m = mul i64 %x, -4417276706812531889
  %s = lshr i64 %m, 29
  %y = xor i64 %m, %s
  %z = mul i64 %y, 1609587929392839161
  %t = lshr i64 %z, 32
  %r = xor i64 %z, %t
  store i64 %r, ptr %p
  br label %done
done:
  ret void
}
define void @tgt_disjoint_on_a_path(ptr %p, i64 noundef %n) {
entry:
  %c = icmp ult i64 %n, 4
  br i1 %c, label %short, label %done
short:
  %h = load i64, ptr %p
  %high = shl i64 %h, 2
  %x = or disjoint i64 %high, %n
  %m = mul i64 %x, -4417276706812531889
  %s = lshr i64 %m, 29
  %y = xor i64 %m, %s
  %z = mul i64 %y, 1609587929392839161
  %t = lshr i64 %z, 32
  %r = xor i64 %z, %t
  store i64 %r, ptr %p
  br label %done
done:
  ret void
}

; expect: unproved
define void @src_overlapping_on_a_path(ptr %p, i64 noundef %n) {
entry:
  %c = icmp ult i64 %n, 5
  br i1 %c, label %short, label %done
short:
  %h = load i64, ptr %p
  %high = shl i64 %h, 2
  %x = add i64 %high, %n
  %m = mul i64 %x, -4417276706812531889
  %s = lshr i64 %m, 29
  %y = xor i64 %m, %s
  %z = mul i64 %y, 1609587929392839161
  %t = lshr i64 %z, 32
  %r = xor i64 %z, %t
  store i64 %r, ptr %p
  br label %done
done:
  ret void
}
define void @tgt_overlapping_on_a_path(ptr %p, i64 noundef %n) {
entry:
  %c = icmp ult i64 %n, 5
  br i1 %c, label %short, label %done
short:
  %h = load i64, ptr %p
  %high = shl i64 %h, 2
  %x = or disjoint i64 %high, %n
  %m = mul i64 %x, -4417276706812531889
  %s = lshr i64 %m, 29
  %y = xor i64 %m, %s
  %z = mul i64 %y, 1609587929392839161
  %t = lshr i64 %z, 32
  %r = xor i64 %z, %t
  store i64 %r, ptr %p
  br label %done
done:
  ret void
}

; expect: valid method=align
define void @src_nonnull_after_a_memset(ptr %p, i64 noundef %n) {
  call void @llvm.memset(ptr %p, i8 0, i64 400, i1 false)
  call void @take(ptr %p)
  ret void
}
define void @tgt_nonnull_after_a_memset(ptr %p, i64 noundef %n) {
  call void @llvm.memset(ptr %p, i8 0, i64 400, i1 false)
  call void @take(ptr nonnull %p)
  ret void
}

; expect: unproved
define void @src_nonnull_after_any_memset(ptr %p, i64 noundef %n) {
  call void @llvm.memset(ptr %p, i8 0, i64 %n, i1 false)
  call void @take(ptr %p)
  ret void
}
define void @tgt_nonnull_after_any_memset(ptr %p, i64 noundef %n) {
  call void @llvm.memset(ptr %p, i8 0, i64 %n, i1 false)
  call void @take(ptr nonnull %p)
  ret void
}
