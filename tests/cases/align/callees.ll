; A callee's body in place of its call, and attributes that a body bears out.

@digits = constant [4 x i8] c"0123"
declare void @use(i32)

define linkonce_odr i32 @clamp(i32 %x) {
e:
  %a = alloca i32
  store i32 %x, ptr %a
  %c = icmp sgt i32 %x, 9
  br i1 %c, label %large, label %small
large:
  call void @use(i32 %x)
  ret i32 9
small:
  %r = load i32, ptr %a
  ret i32 %r
}
define i32 @twice(i32 %x) {
  %r = call i32 @clamp(i32 %x)
  %s = add i32 %r, %r
  ret i32 %s
}
define weak i32 @replaceable() {
  ret i32 1
}
define void @spins(i1 %c) {
e:
  br label %l
l:
  br i1 %c, label %l, label %x
x:
  ret void
}

; expect: valid method=align
define i32 @src_inlined(i32 noundef %x) {
  %r = call i32 @twice(i32 %x)
  ret i32 %r
}
define i32 @tgt_inlined(i32 noundef %x) {
e:
  %c = icmp sgt i32 %x, 9
  br i1 %c, label %t, label %f
t:
  call void @use(i32 %x)
  br label %f
f:
  %p = phi i32 [ 9, %t ], [ %x, %e ]
  %s = shl i32 %p, 1
  ret i32 %s
}

; expect: unproved
define i32 @src_inlined_with_another_limit(i32 noundef %x) {
  %r = call i32 @twice(i32 %x)
  ret i32 %r
}
define i32 @tgt_inlined_with_another_limit(i32 noundef %x) {
e:
  %c = icmp sgt i32 %x, 9
  br i1 %c, label %t, label %f
t:
  call void @use(i32 %x)
  br label %f
f:
  %p = phi i32 [ 8, %t ], [ %x, %e ]
  %s = shl i32 %p, 1
  ret i32 %s
}

; expect: unproved
define i32 @src_inlined_without_its_call(i32 noundef %x) {
  %r = call i32 @twice(i32 %x)
  ret i32 %r
}
define i32 @tgt_inlined_without_its_call(i32 noundef %x) {
e:
  %c = icmp sgt i32 %x, 9
  br i1 %c, label %t, label %f
t:
  br label %f
f:
  %p = phi i32 [ 9, %t ], [ %x, %e ]
  %s = shl i32 %p, 1
  ret i32 %s
}

; expect: unproved
define i32 @src_inlined_though_weak() {
  %r = call i32 @replaceable()
  ret i32 %r
}
define i32 @tgt_inlined_though_weak() {
  ret i32 1
}

; expect: unproved
define void @src_inlined_loop_is_dropped(i1 noundef %c) mustprogress {
  call void @spins(i1 %c)
  ret void
}
define void @tgt_inlined_loop_is_dropped(i1 noundef %c) mustprogress {
  ret void
}

; expect: valid method=align
define void @src_constant_is_copied() {
  %a = alloca [4 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr @digits, i64 4, i1 false)
  %b = getelementptr i8, ptr %a, i64 2
  %v = load i16, ptr %b, align 1
  %w = zext i16 %v to i32
  call void @use(i32 %w)
  ret void
}
define void @tgt_constant_is_copied() {
  call void @use(i32 13106)
  ret void
}

; expect: unproved
define void @src_constant_is_copied_in_the_other_order() {
  %a = alloca [4 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr @digits, i64 4, i1 false)
  %b = getelementptr i8, ptr %a, i64 2
  %v = load i16, ptr %b, align 1
  %w = zext i16 %v to i32
  call void @use(i32 %w)
  ret void
}
define void @tgt_constant_is_copied_in_the_other_order() {
  call void @use(i32 12851)
  ret void
}

; expect: valid method=align
define void @src_initializes(ptr %p, i1 %c) {
e:
  br i1 %c, label %t, label %f
t:
  store i32 1, ptr %p
  br label %x
f:
  store i32 2, ptr %p
  br label %x
x:
  ret void
}
define void @tgt_initializes(ptr initializes((0, 4)) %p, i1 %c) {
e:
  br i1 %c, label %t, label %f
t:
  store i32 1, ptr %p
  br label %x
f:
  store i32 2, ptr %p
  br label %x
x:
  ret void
}

; expect: unproved
define void @src_initializes_on_one_path(ptr %p, i1 %c) {
e:
  br i1 %c, label %t, label %f
t:
  store i32 1, ptr %p
  br label %x
f:
  br label %x
x:
  ret void
}
define void @tgt_initializes_on_one_path(ptr initializes((0, 4)) %p, i1 %c) {
e:
  br i1 %c, label %t, label %f
t:
  store i32 1, ptr %p
  br label %x
f:
  br label %x
x:
  ret void
}

; expect: unproved
define void @src_initializes_after_a_read(ptr %p, i1 %c) {
e:
  br i1 %c, label %t, label %f
t:
  store i32 1, ptr %p
  br label %x
f:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  store i32 2, ptr %p
  br label %x
x:
  ret void
}
define void @tgt_initializes_after_a_read(ptr initializes((0, 4)) %p, i1 %c) {
e:
  br i1 %c, label %t, label %f
t:
  store i32 1, ptr %p
  br label %x
f:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  store i32 2, ptr %p
  br label %x
x:
  ret void
}

; expect: unproved
define void @src_initializes_too_much(ptr %p, i1 %c) {
e:
  br i1 %c, label %t, label %f
t:
  store i32 1, ptr %p
  br label %x
f:
  store i32 2, ptr %p
  br label %x
x:
  ret void
}
define void @tgt_initializes_too_much(ptr initializes((0, 8)) %p, i1 %c) {
e:
  br i1 %c, label %t, label %f
t:
  store i32 1, ptr %p
  br label %x
f:
  store i32 2, ptr %p
  br label %x
x:
  ret void
}

; expect: unproved
define void @src_equal_pointer_of_a_dead_parameter(ptr dead_on_return dereferenceable(4) %p, ptr dereferenceable(4) %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  store i32 1, ptr %q
  ret void
}
define void @tgt_equal_pointer_of_a_dead_parameter(ptr dead_on_return dereferenceable(4) %p, ptr dereferenceable(4) %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  store i32 1, ptr %p
  ret void
}

; The caller and its callee both use one global, the callee also through another's initializer.
@counter = global i8 0
@to_counter = constant ptr @counter

define internal i8 @read_counter() {
  %p = load ptr, ptr @to_counter
  %a = load i8, ptr %p
  %b = load i8, ptr @counter
  %r = add i8 %a, %b
  ret i8 %r
}

; expect: valid
define i8 @src_shared_global() {
  store i8 3, ptr @counter
  %r = call i8 @read_counter()
  ret i8 %r
}
define i8 @tgt_shared_global() {
  store i8 3, ptr @counter
  ret i8 6
}

; expect: unproved
define i8 @src_shared_global_missed() {
  store i8 3, ptr @counter
  %r = call i8 @read_counter()
  ret i8 %r
}
define i8 @tgt_shared_global_missed() {
  store i8 3, ptr @counter
  ret i8 3
}

declare void @show_copy(ptr)
define internal void @change_copy(ptr byval(i32) align 4 %copy) {
  store i8 1, ptr %copy
  call void @show_copy(ptr %copy)
  ret void
}

; expect: valid method=align
define void @src_byval_is_copied(ptr noundef align 4 %p) {
  call void @change_copy(ptr byval(i32) align 4 %p)
  ret void
}
define void @tgt_byval_is_copied(ptr noundef align 4 %p) {
  %copy = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %copy)
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %p, i64 4, i1 false)
  store i8 1, ptr %copy
  call void @show_copy(ptr %copy)
  call void @llvm.lifetime.end.p0(ptr %copy)
  ret void
}

; expect: unproved
define void @src_byval_is_not_copied(ptr noundef align 4 %p) {
  call void @change_copy(ptr byval(i32) align 4 %p)
  ret void
}
define void @tgt_byval_is_not_copied(ptr noundef align 4 %p) {
  store i8 1, ptr %p
  call void @show_copy(ptr %p)
  ret void
}

declare void @note(i8)

define i8 @fails(i8 %x) {
  call void @note(i8 %x)
  unreachable
}

define void @noted(i8 %x) {
  call void @note(i8 %x)
  ret void
}

define void @notes_one(i8 %x) {
entry:
  %half = lshr i8 %x, 1
  switch i8 %half, label %first [ i8 2, label %second ]
first:
  call void @noted(i8 1)
  ret void
second:
  call void @noted(i8 2)
  ret void
}

; expect: valid method=align
define i8 @src_callee_never_returns(i1 noundef %c) {
entry:
  br i1 %c, label %bad, label %end
bad:
  %r = call i8 @fails(i8 3)
  br label %end
end:
  %v = phi i8 [ %r, %bad ], [ 1, %entry ]
  ret i8 %v
}
define i8 @tgt_callee_never_returns(i1 noundef %c) {
entry:
  br i1 %c, label %bad, label %end
bad:
  call void @note(i8 3)
  unreachable
end:
  ret i8 1
}

; expect: unproved
define i8 @src_callee_fails_otherwise() {
  %r = call i8 @fails(i8 3)
  ret i8 %r
}
define i8 @tgt_callee_fails_otherwise() {
  call void @note(i8 4)
  unreachable
}

; expect: valid method=align
define void @src_argument_rules_a_call_out() {
  call void @notes_one(i8 5)
  ret void
}
define void @tgt_argument_rules_a_call_out() {
  call void @noted(i8 2)
  ret void
}

; expect: unproved
define void @src_argument_rules_the_other_out() {
  call void @notes_one(i8 5)
  ret void
}
define void @tgt_argument_rules_the_other_out() {
  call void @noted(i8 1)
  ret void
}

; expect: valid method=align
define void @src_first_of_two_calls_is_inlined(i8 %x, i8 %y) {
  call void @noted(i8 %x)
  call void @noted(i8 %y)
  ret void
}
define void @tgt_first_of_two_calls_is_inlined(i8 %x, i8 %y) {
  call void @note(i8 %x)
  call void @noted(i8 %y)
  ret void
}

; expect: unproved
define void @src_first_of_two_calls_is_dropped(i8 %x, i8 %y) {
  call void @noted(i8 %x)
  call void @noted(i8 %y)
  ret void
}
define void @tgt_first_of_two_calls_is_dropped(i8 %x, i8 %y) {
  call void @noted(i8 %y)
  ret void
}

declare void @fills(ptr, i32) nounwind willreturn memory(write, argmem: readwrite)

; What is promised of an operand's value is settled without the call.
; expect: valid method=align
define void @src_operand_in_range(ptr %p, i32 noundef %x) {
  %low = and i32 %x, 7
  call void @fills(ptr %p, i32 %low)
  ret void
}
define void @tgt_operand_in_range(ptr %p, i32 noundef %x) {
  %low = and i32 %x, 7
  call void @fills(ptr %p, i32 noundef range(i32 0, 8) %low)
  ret void
}

; expect: unproved
define void @src_operand_out_of_range(ptr %p, i32 noundef %x) {
  %low = and i32 %x, 7
  call void @fills(ptr %p, i32 %low)
  ret void
}
define void @tgt_operand_out_of_range(ptr %p, i32 noundef %x) {
  %low = and i32 %x, 7
  call void @fills(ptr %p, i32 range(i32 0, 7) %low)
  ret void
}

; expect: unproved
define void @src_operand_may_be_undef(ptr %p, i32 %x) {
  %low = and i32 %x, 7
  call void @fills(ptr %p, i32 %low)
  ret void
}
define void @tgt_operand_may_be_undef(ptr %p, i32 %x) {
  %low = and i32 %x, 7
  call void @fills(ptr %p, i32 noundef range(i32 0, 8) %low)
  ret void
}

; expect: unproved
define void @src_operand_in_range_and_more(ptr %p, i32 noundef %x) {
  %low = and i32 %x, 7
  call void @fills(ptr %p, i32 %low)
  ret void
}
define void @tgt_operand_in_range_and_more(ptr %p, i32 noundef %x) {
  %low = and i32 %x, 7
  call void @fills(ptr dereferenceable(4) %p, i32 range(i32 0, 8) %low)
  ret void
}
