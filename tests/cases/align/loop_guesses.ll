; Guesses about a loop that seem to be kept by each round, and are wrong.

declare i1 @more()
declare void @use(i8)

; The target's %b stands for both phis, and is undef where %a is poison.
; expect: unproved
define i8 @src_undef_for_poison() {
entry:
  br label %loop
loop:
  %a = phi i8 [ 0, %entry ], [ poison, %loop ]
  %b = phi i8 [ 0, %entry ], [ undef, %loop ]
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  %r = shl i8 %b, 1
  ret i8 %r
}
define i8 @tgt_undef_for_poison() {
entry:
  br label %loop
loop:
  %b = phi i8 [ 0, %entry ], [ undef, %loop ]
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  %r = add i8 %b, %b
  ret i8 %r
}

; %p changes within a round of the target's one loop.
; expect: unproved
define void @src_origin_in_an_outer_loop(ptr noalias noundef %a, ptr noundef %b) {
entry:
  br label %outer
outer:
  %p = phi ptr [ %a, %entry ], [ %b, %latch ]
  %k = call i1 @more()
  br label %inner
inner:
  %x = load i8, ptr %p, !noundef !0
  store i8 7, ptr %b
  %y = load i8, ptr %p, !noundef !0
  %d = xor i8 %x, %y
  call void @use(i8 %d)
  %go = call i1 @more()
  br i1 %go, label %inner, label %latch
latch:
  %again = call i1 @more()
  br i1 %again, label %outer, label %exit
exit:
  ret void
}
define void @tgt_origin_in_an_outer_loop(ptr noalias noundef %a, ptr noundef %b) {
entry:
  %k = call i1 @more()
  br label %inner
inner:
  store i8 7, ptr %b
  call void @use(i8 0)
  %go = call i1 @more()
  br i1 %go, label %inner, label %latch
latch:
  %again = call i1 @more()
  br i1 %again, label %back, label %exit
back:
  %k2 = call i1 @more()
  br label %inner
exit:
  ret void
}

; Only in the source does %p hold %kept.
; expect: unproved
define i8 @src_load_before_a_sunk_write(ptr noundef %p, i8 noundef %n) {
entry:
  call void @llvm.memset(ptr %p, i8 0, i64 2, i1 false)
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %x = load i8, ptr %p
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %x
}
define i8 @tgt_load_before_a_sunk_write(ptr noundef %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %kept = phi i8 [ 0, %entry ], [ 0, %loop ]
  %x = load i8, ptr %p
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  call void @llvm.memset(ptr %p, i8 0, i64 2, i1 false)
  %r = xor i8 %x, %kept
  ret i8 %r
}

; %p holds %b, which refines %a. It does not hold %a.
; expect: unproved
define i8 @src_mirror_of_a_follower(ptr noundef %p, i8 noundef %x, i8 noundef %n) {
entry:
  store i8 %x, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %v = load i8, ptr %p
  %w = mul i8 %v, 3
  store i8 %w, ptr %p
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %v
}
define i8 @tgt_mirror_of_a_follower(ptr noundef %p, i8 noundef %x, i8 noundef %n) {
entry:
  store i8 %x, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %a = phi i8 [ %x, %entry ], [ %wraps, %loop ]
  %b = phi i8 [ %x, %entry ], [ %w, %loop ]
  %wraps = mul nsw i8 %a, 3
  %w = mul i8 %b, 3
  store i8 %w, ptr %p
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %a
}

; An index is extended by its sign, and a length is not.
; expect: unproved
define void @src_fill_with_a_narrow_length(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr i8, ptr %p, i32 %i
  store i8 0, ptr %q
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_fill_with_a_narrow_length(ptr noundef %p, i32 noundef %n) {
entry:
  call void @llvm.memset(ptr %p, i8 0, i32 %n, i1 false)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

!0 = !{}

declare i8 @next_byte()

; expect: valid method=align
define void @src_narrowed_phi() {
entry:
  %a = call i8 @next_byte()
  %first = zext i8 %a to i32
  br label %loop
loop:
  %v = phi i32 [ %first, %entry ], [ %next, %loop ]
  %b = call i8 @next_byte()
  %next = zext i8 %b to i32
  %again = icmp eq i32 %v, 255
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
define void @tgt_narrowed_phi() {
entry:
  %a = call i8 @next_byte()
  br label %loop
loop:
  %n = phi i8 [ %a, %entry ], [ %b, %loop ]
  %b = call i8 @next_byte()
  %again = icmp eq i8 %n, -1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; expect: unproved
define void @src_narrowed_phi_of_mixed_casts() {
entry:
  %a = call i8 @next_byte()
  %first = zext i8 %a to i32
  br label %loop
loop:
  %v = phi i32 [ %first, %entry ], [ %next, %loop ]
  %b = call i8 @next_byte()
  %next = sext i8 %b to i32
  %again = icmp eq i32 %v, 255
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
define void @tgt_narrowed_phi_of_mixed_casts() {
entry:
  %a = call i8 @next_byte()
  br label %loop
loop:
  %n = phi i8 [ %a, %entry ], [ %b, %loop ]
  %b = call i8 @next_byte()
  %again = icmp eq i8 %n, -1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

declare void @visit(ptr)
declare void @use_word(i32)

; A pointer that starts as no null, and only steps in bounds.
; expect: valid method=align
define void @src_stays_nonnull(ptr noundef nonnull %first) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  call void @visit(ptr %p)
  %next = getelementptr inbounds i8, ptr %p, i64 1
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  ret void
}
define void @tgt_stays_nonnull(ptr noundef nonnull %first) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  call void @visit(ptr nonnull %p)
  %next = getelementptr inbounds i8, ptr %p, i64 1
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  ret void
}

; expect: unproved
define void @src_stays_nonnull_from_null(ptr noundef %first) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  call void @visit(ptr %p)
  %next = getelementptr inbounds i8, ptr %p, i64 1
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  ret void
}
define void @tgt_stays_nonnull_from_null(ptr noundef %first) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  call void @visit(ptr nonnull %p)
  %next = getelementptr inbounds i8, ptr %p, i64 1
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  ret void
}

; expect: unproved
define void @src_stays_nonnull_out_of_bounds(ptr noundef nonnull %first) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  call void @visit(ptr %p)
  %next = getelementptr i8, ptr %p, i64 1
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  ret void
}
define void @tgt_stays_nonnull_out_of_bounds(ptr noundef nonnull %first) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  call void @visit(ptr nonnull %p)
  %next = getelementptr i8, ptr %p, i64 1
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  ret void
}

; It is never the largest number.
; expect: valid method=align
define void @src_below_a_mask(i32 noundef range(i32 1, 0) %size, i32 noundef %hash) {
entry:
  %mask = add i32 %size, -1
  %first = and i32 %hash, %mask
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  call void @use_word(i32 %i)
  %step = add i32 %i, 1
  %next = and i32 %step, %mask
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  ret void
}
define void @tgt_below_a_mask(i32 noundef range(i32 1, 0) %size, i32 noundef %hash) {
entry:
  %mask = add i32 %size, -1
  %first = and i32 %hash, %mask
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  call void @use_word(i32 %i)
  %step = add nuw i32 %i, 1
  %next = and i32 %step, %mask
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  ret void
}

; expect: unproved
define void @src_below_a_mask_not_masked(i32 noundef range(i32 1, 0) %size, i32 noundef %hash) {
entry:
  %mask = add i32 %size, -1
  %first = and i32 %hash, %mask
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  call void @use_word(i32 %i)
  %step = add i32 %i, 1
  %next = or i32 %step, %mask
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  ret void
}
define void @tgt_below_a_mask_not_masked(i32 noundef range(i32 1, 0) %size, i32 noundef %hash) {
entry:
  %mask = add i32 %size, -1
  %first = and i32 %hash, %mask
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  call void @use_word(i32 %i)
  %step = add nuw i32 %i, 1
  %next = or i32 %step, %mask
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  ret void
}

; Only the low half of the sum is ever used.
; expect: valid method=align
define void @src_narrowed_sum() {
entry:
  br label %loop
loop:
  %sum = phi i64 [ 0, %entry ], [ %next, %loop ]
  %byte = call i8 @next_byte()
  %wide = zext i8 %byte to i64
  %next = add i64 %sum, %wide
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  %low = trunc i64 %next to i32
  call void @use_word(i32 %low)
  ret void
}
define void @tgt_narrowed_sum() {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
  %byte = call i8 @next_byte()
  %wide = zext i8 %byte to i32
  %next = add i32 %sum, %wide
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  call void @use_word(i32 %next)
  ret void
}

; expect: unproved
define void @src_narrowed_sum_signed() {
entry:
  br label %loop
loop:
  %sum = phi i64 [ 0, %entry ], [ %next, %loop ]
  %byte = call i8 @next_byte()
  %wide = zext i8 %byte to i64
  %next = add i64 %sum, %wide
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  %low = trunc i64 %next to i32
  call void @use_word(i32 %low)
  ret void
}
define void @tgt_narrowed_sum_signed() {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
  %byte = call i8 @next_byte()
  %wide = sext i8 %byte to i32
  %next = add i32 %sum, %wide
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  call void @use_word(i32 %next)
  ret void
}

; expect: unproved
define void @src_narrowed_sum_never_wraps() {
entry:
  br label %loop
loop:
  %sum = phi i64 [ 0, %entry ], [ %next, %loop ]
  %byte = call i8 @next_byte()
  %wide = zext i8 %byte to i64
  %next = add i64 %sum, %wide
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  %low = trunc i64 %next to i32
  call void @use_word(i32 %low)
  ret void
}
define void @tgt_narrowed_sum_never_wraps() {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
  %byte = call i8 @next_byte()
  %wide = zext i8 %byte to i32
  %next = add nuw i32 %sum, %wide
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  call void @use_word(i32 %next)
  ret void
}

; expect: valid method=align
define void @src_narrowed_signed(i8 noundef %first) {
entry:
  %start = sext i8 %first to i32
  br label %loop
loop:
  %x = phi i32 [ %start, %entry ], [ %next, %loop ]
  call void @use_word(i32 %x)
  %byte = call i8 @next_byte()
  %next = sext i8 %byte to i32
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  ret void
}
define void @tgt_narrowed_signed(i8 noundef %first) {
entry:
  br label %loop
loop:
  %x = phi i8 [ %first, %entry ], [ %byte, %loop ]
  %wide = sext i8 %x to i32
  call void @use_word(i32 %wide)
  %byte = call i8 @next_byte()
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  ret void
}

; expect: unproved
define void @src_narrowed_signed_later_unsigned(i8 noundef %first) {
entry:
  %start = sext i8 %first to i32
  br label %loop
loop:
  %x = phi i32 [ %start, %entry ], [ %next, %loop ]
  call void @use_word(i32 %x)
  %byte = call i8 @next_byte()
  %next = zext i8 %byte to i32
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  ret void
}
define void @tgt_narrowed_signed_later_unsigned(i8 noundef %first) {
entry:
  br label %loop
loop:
  %x = phi i8 [ %first, %entry ], [ %byte, %loop ]
  %wide = sext i8 %x to i32
  call void @use_word(i32 %wide)
  %byte = call i8 @next_byte()
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  ret void
}
