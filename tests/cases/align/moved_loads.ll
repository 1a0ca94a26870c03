; Loads that an optimizer moves or reuses, each beside a twin that it must not.

declare void @take(ptr)
declare void @use(i8)
declare ptr @fetch()

; expect: valid method=align
define i8 @src_escapes_on_another_path(i1 noundef %c, i1 noundef %d) {
  %a = alloca i8
  store i8 1, ptr %a
  br i1 %c, label %away, label %stay
away:
  call void @take(ptr %a)
  ret i8 0
stay:
  %p = call ptr @fetch()
  store i8 2, ptr %p
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_escapes_on_another_path(i1 noundef %c, i1 noundef %d) {
  %a = alloca i8
  store i8 1, ptr %a
  br i1 %c, label %away, label %stay
away:
  call void @take(ptr %a)
  ret i8 0
stay:
  %p = call ptr @fetch()
  store i8 2, ptr %p
  ret i8 1
}

; expect: unproved
define i8 @src_escapes_in_an_earlier_round(i1 noundef %c) {
entry:
  %a = alloca i8
  br label %loop
loop:
  %p = call ptr @fetch()
  store i8 1, ptr %a
  store i8 2, ptr %p
  %v = load i8, ptr %a
  call void @use(i8 %v)
  br i1 %c, label %away, label %exit
away:
  call void @take(ptr %a)
  br label %loop
exit:
  ret i8 0
}
define i8 @tgt_escapes_in_an_earlier_round(i1 noundef %c) {
entry:
  %a = alloca i8
  br label %loop
loop:
  %p = call ptr @fetch()
  store i8 1, ptr %a
  store i8 2, ptr %p
  call void @use(i8 1)
  br i1 %c, label %away, label %exit
away:
  call void @take(ptr %a)
  br label %loop
exit:
  ret i8 0
}

; expect: valid method=align
define i8 @src_reused_past_a_start() {
  %a = alloca i8
  call void @take(ptr %a)
  %p = call ptr @fetch()
  %first = load i8, ptr %p, !noundef !{}
  %zero = icmp eq i8 %first, 0
  br i1 %zero, label %go, label %stop
go:
  call void @llvm.lifetime.start.p0(ptr %a)
  %again = load i8, ptr %p
  ret i8 %again
stop:
  ret i8 0
}
define i8 @tgt_reused_past_a_start() {
  %a = alloca i8
  call void @take(ptr %a)
  %p = call ptr @fetch()
  %first = load i8, ptr %p, !noundef !{}
  %zero = icmp eq i8 %first, 0
  br i1 %zero, label %go, label %stop
go:
  call void @llvm.lifetime.start.p0(ptr %a)
  ret i8 %first
stop:
  ret i8 0
}

; The pointer may lead to the alloca, which is poison before its start and undef after.
; expect: unproved
define i8 @src_poison_is_reused_past_a_start() {
  %a = alloca i8
  call void @take(ptr %a)
  %p = call ptr @fetch()
  %first = load i8, ptr %p
  call void @llvm.lifetime.start.p0(ptr %a)
  %again = load i8, ptr %p
  ret i8 %again
}
define i8 @tgt_poison_is_reused_past_a_start() {
  %a = alloca i8
  call void @take(ptr %a)
  %p = call ptr @fetch()
  %first = load i8, ptr %p
  call void @llvm.lifetime.start.p0(ptr %a)
  ret i8 %first
}

; expect: unproved
define i8 @src_sunk_past_an_end() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @take(ptr %a)
  %p = call ptr @fetch()
  %first = load i8, ptr %p
  call void @llvm.lifetime.end.p0(ptr %a)
  %again = load i8, ptr %p
  ret i8 %first
}
define i8 @tgt_sunk_past_an_end() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @take(ptr %a)
  %p = call ptr @fetch()
  call void @llvm.lifetime.end.p0(ptr %a)
  %again = load i8, ptr %p
  ret i8 %again
}

; expect: valid method=align
define void @src_first_round_is_hoisted(ptr noundef %p, i64 noundef %from, i64 noundef %to) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %from, %entry ], [ %next, %loop ]
  %here = getelementptr i8, ptr %p, i64 %i
  %a = load i8, ptr %here
  %next = add i64 %i, 1
  %there = getelementptr i8, ptr %p, i64 %next
  %b = load i8, ptr %there
  %same = icmp eq i8 %a, %b
  br i1 %same, label %loop, label %exit
exit:
  call void @use(i8 %a)
  ret void
}
define void @tgt_first_round_is_hoisted(ptr noundef %p, i64 noundef %from, i64 noundef %to) {
entry:
  %start = getelementptr i8, ptr %p, i64 %from
  %early = load i8, ptr %start
  br label %loop
loop:
  %a = phi i8 [ %early, %entry ], [ %b, %loop ]
  %i = phi i64 [ %from, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %there = getelementptr i8, ptr %p, i64 %next
  %b = load i8, ptr %there
  %same = icmp eq i8 %a, %b
  br i1 %same, label %loop, label %exit
exit:
  call void @use(i8 %a)
  ret void
}

; The callee may never return.
; expect: unproved
define void @src_hoisted_past_a_call(ptr noundef %p, i1 noundef %c) {
entry:
  br label %loop
loop:
  call void @use(i8 0) memory(none)
  %a = load i8, ptr %p
  br i1 %c, label %loop, label %exit
exit:
  call void @use(i8 %a)
  ret void
}
define void @tgt_hoisted_past_a_call(ptr noundef %p, i1 noundef %c) {
entry:
  %a = load i8, ptr %p
  br label %loop
loop:
  call void @use(i8 0) memory(none)
  br i1 %c, label %loop, label %exit
exit:
  call void @use(i8 %a)
  ret void
}

declare void @set_errno(i64) memory(errnomem: write) nounwind willreturn

; expect: valid method=align
define void @src_wider_than_errno(ptr %p) {
entry:
  br label %loop
loop:
  %v = load i64, ptr %p
  call void @set_errno(i64 %v)
  br label %loop
}
define void @tgt_wider_than_errno(ptr %p) {
entry:
  %v = load i64, ptr %p
  br label %loop
loop:
  call void @set_errno(i64 %v)
  br label %loop
}

; expect: unproved
define i32 @src_may_be_errno(ptr %p) {
  store i32 1, ptr %p
  call void @set_errno(i64 0)
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_may_be_errno(ptr %p) {
  store i32 1, ptr %p
  call void @set_errno(i64 0)
  ret i32 1
}

; expect: valid method=align
define void @src_move_between_objects(ptr noalias %p, ptr %q, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}
define void @tgt_move_between_objects(ptr noalias %p, ptr %q, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

; expect: unproved
define void @src_move_that_may_overlap(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}
define void @tgt_move_that_may_overlap(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

; expect: valid method=align
define i32 @src_too_far_in_for_the_local(i64 %n) {
  %a = alloca i32
  call void @take(ptr %a)
  %p = call ptr @fetch()
  %first = load i32, ptr %a
  %q = getelementptr inbounds i8, ptr %p, i64 4
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 %n, i1 false)
  %again = load i32, ptr %a
  ret i32 %again
}
define i32 @tgt_too_far_in_for_the_local(i64 %n) {
  %a = alloca i32
  call void @take(ptr %a)
  %p = call ptr @fetch()
  %first = load i32, ptr %a
  %q = getelementptr inbounds i8, ptr %p, i64 4
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 %n, i1 false)
  ret i32 %first
}

; expect: unproved
define i32 @src_last_byte_of_the_local(i64 %n) {
  %a = alloca i32
  call void @take(ptr %a)
  %p = call ptr @fetch()
  %first = load i32, ptr %a
  %q = getelementptr inbounds i8, ptr %p, i64 3
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 %n, i1 false)
  %again = load i32, ptr %a
  ret i32 %again
}
define i32 @tgt_last_byte_of_the_local(i64 %n) {
  %a = alloca i32
  call void @take(ptr %a)
  %p = call ptr @fetch()
  %first = load i32, ptr %a
  %q = getelementptr inbounds i8, ptr %p, i64 3
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 %n, i1 false)
  ret i32 %first
}

; Where two paths join, one has loaded from %q twice, and the other has loaded once and divided.
; expect: invalid "undefined"
define i8 @src_two_loads_are_no_division(ptr %q, i1 noundef %c) {
  br i1 %c, label %again, label %divides
again:
  br label %end
divides:
  br label %end
end:
  call void @llvm.assume(i1 true)
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_two_loads_are_no_division(ptr %q, i1 noundef %c) {
  %v = load i8, ptr %q
  br i1 %c, label %again, label %divides
again:
  %w = load i8, ptr %q
  br label %end
divides:
  %d = udiv i8 9, 0
  br label %end
end:
  ret i8 %v
}

declare void @visit(ptr)
declare i1 @has_more()

; expect: valid method=align
define void @src_load_sunk_to_the_header(ptr %p) {
entry:
  %first = load ptr, ptr %p
  br label %head
head:
  %node = phi ptr [ %first, %entry ], [ %next, %body ]
  %done = icmp eq ptr %node, null
  br i1 %done, label %end, label %body
body:
  call void @visit(ptr %node)
  %next = load ptr, ptr %node
  br label %head
end:
  ret void
}
define void @tgt_load_sunk_to_the_header(ptr %p) {
entry:
  br label %head
head:
  %link = phi ptr [ %p, %entry ], [ %node, %body ]
  %node = load ptr, ptr %link
  %done = icmp eq ptr %node, null
  br i1 %done, label %end, label %body
body:
  call void @visit(ptr %node)
  br label %head
end:
  ret void
}

; expect: unproved
define void @src_load_sunk_past_a_store(ptr %p) {
entry:
  %first = load ptr, ptr %p
  br label %head
head:
  %node = phi ptr [ %first, %entry ], [ %next, %body ]
  %done = icmp eq ptr %node, null
  br i1 %done, label %end, label %body
body:
  call void @visit(ptr %node)
  %next = load ptr, ptr %node
  store ptr null, ptr %p
  br label %head
end:
  ret void
}
define void @tgt_load_sunk_past_a_store(ptr %p) {
entry:
  br label %head
head:
  %link = phi ptr [ %p, %entry ], [ %node, %body ]
  %node = load ptr, ptr %link
  %done = icmp eq ptr %node, null
  br i1 %done, label %end, label %body
body:
  call void @visit(ptr %node)
  store ptr null, ptr %p
  br label %head
end:
  ret void
}

; expect: unproved
define void @src_load_sunk_past_a_call(ptr %p) {
entry:
  %first = load ptr, ptr %p
  br label %head
head:
  %node = phi ptr [ %first, %entry ], [ %next, %body ]
  %done = icmp eq ptr %node, null
  br i1 %done, label %end, label %body
body:
  call void @visit(ptr %node)
  %next = load ptr, ptr %node
  call void @visit(ptr null)
  br label %head
end:
  ret void
}
define void @tgt_load_sunk_past_a_call(ptr %p) {
entry:
  br label %head
head:
  %link = phi ptr [ %p, %entry ], [ %node, %body ]
  %node = load ptr, ptr %link
  %done = icmp eq ptr %node, null
  br i1 %done, label %end, label %body
body:
  call void @visit(ptr %node)
  call void @visit(ptr null)
  br label %head
end:
  ret void
}

; expect: unproved
define void @src_first_load_added(ptr %p) {
entry:
  %first = getelementptr i8, ptr null, i64 0
  br label %head
head:
  %node = phi ptr [ %first, %entry ], [ %next, %body ]
  %done = icmp eq ptr %node, null
  br i1 %done, label %end, label %body
body:
  call void @visit(ptr %node)
  %next = load ptr, ptr %node
  br label %head
end:
  ret void
}
define void @tgt_first_load_added(ptr %p) {
entry:
  br label %head
head:
  %link = phi ptr [ %p, %entry ], [ %node, %body ]
  %node = load ptr, ptr %link
  %done = icmp eq ptr %node, null
  br i1 %done, label %end, label %body
body:
  call void @visit(ptr %node)
  br label %head
end:
  ret void
}

; expect: valid method=align
define void @src_flag_is_negated() {
entry:
  br label %head
head:
  %first = phi i32 [ 1, %entry ], [ 0, %item ]
  %c = icmp eq i32 %first, 1
  br i1 %c, label %item, label %comma
comma:
  call void @visit(ptr null)
  br label %item
item:
  %more = call i1 @has_more()
  br i1 %more, label %head, label %end
end:
  ret void
}
define void @tgt_flag_is_negated() {
entry:
  br label %head
head:
  %c = phi i1 [ false, %entry ], [ true, %item ]
  br i1 %c, label %comma, label %item
comma:
  call void @visit(ptr null)
  br label %item
item:
  %more = call i1 @has_more()
  br i1 %more, label %head, label %end
end:
  ret void
}

; expect: unproved
define void @src_flag_stays() {
entry:
  br label %head
head:
  %first = phi i32 [ 1, %entry ], [ 0, %item ]
  %c = icmp eq i32 %first, 1
  br i1 %c, label %item, label %comma
comma:
  call void @visit(ptr null)
  br label %item
item:
  %more = call i1 @has_more()
  br i1 %more, label %head, label %end
end:
  ret void
}
define void @tgt_flag_stays() {
entry:
  br label %head
head:
  %c = phi i1 [ false, %entry ], [ false, %item ]
  br i1 %c, label %comma, label %item
comma:
  call void @visit(ptr null)
  br label %item
item:
  %more = call i1 @has_more()
  br i1 %more, label %head, label %end
end:
  ret void
}

; expect: valid method=align
define i32 @src_counter_is_in_memory_through_two_loops(ptr %p, i32 noundef %x, i32 noundef %n, i1 noundef %c) {
entry:
  store i32 %x, ptr %p
  br label %outer
outer:
  %i = phi i32 [ %x, %entry ], [ %j, %latch ]
  br label %inner
inner:
  %j = phi i32 [ %i, %outer ], [ %k, %step ]
  %go = icmp ult i32 %j, %n
  br i1 %go, label %step, label %latch
step:
  %k = add i32 %j, 3
  store i32 %k, ptr %p
  br label %inner
latch:
  br i1 %c, label %outer, label %end
end:
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_counter_is_in_memory_through_two_loops(ptr %p, i32 noundef %x, i32 noundef %n, i1 noundef %c) {
entry:
  store i32 %x, ptr %p
  br label %outer
outer:
  %i = phi i32 [ %x, %entry ], [ %j, %latch ]
  br label %inner
inner:
  %j = phi i32 [ %i, %outer ], [ %k, %step ]
  %go = icmp ult i32 %j, %n
  br i1 %go, label %step, label %latch
step:
  %k = add i32 %j, 3
  store i32 %k, ptr %p
  br label %inner
latch:
  br i1 %c, label %outer, label %end
end:
  ret i32 %j
}

; expect: unproved
define i32 @src_counter_is_ahead_of_memory(ptr %p, i32 noundef %x, i32 noundef %n, i1 noundef %c) {
entry:
  store i32 %x, ptr %p
  br label %outer
outer:
  %i = phi i32 [ %x, %entry ], [ %j, %latch ]
  br label %inner
inner:
  %j = phi i32 [ %i, %outer ], [ %k, %step ]
  %go = icmp ult i32 %j, %n
  br i1 %go, label %step, label %latch
step:
  %k = add i32 %j, 3
  store i32 %j, ptr %p
  br label %inner
latch:
  br i1 %c, label %outer, label %end
end:
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_counter_is_ahead_of_memory(ptr %p, i32 noundef %x, i32 noundef %n, i1 noundef %c) {
entry:
  store i32 %x, ptr %p
  br label %outer
outer:
  %i = phi i32 [ %x, %entry ], [ %j, %latch ]
  br label %inner
inner:
  %j = phi i32 [ %i, %outer ], [ %k, %step ]
  %go = icmp ult i32 %j, %n
  br i1 %go, label %step, label %latch
step:
  %k = add i32 %j, 3
  store i32 %j, ptr %p
  br label %inner
latch:
  br i1 %c, label %outer, label %end
end:
  ret i32 %j
}

declare i32 @measure(ptr) memory(read) nounwind willreturn
declare void @look_at(ptr)
declare void @anything()

; A call that only reads may wait until its result is needed.
; expect: valid method=align
define i32 @src_sunk_call(ptr %p, ptr %q, i1 noundef %c) {
entry:
  %n = call i32 @measure(ptr %p)
  br i1 %c, label %yes, label %no
yes:
  ret i32 %n
no:
  ret i32 0
}
define i32 @tgt_sunk_call(ptr %p, ptr %q, i1 noundef %c) {
entry:
  br i1 %c, label %yes, label %no
yes:
  %n = call i32 @measure(ptr %p)
  ret i32 %n
no:
  ret i32 0
}

; expect: unproved
define i32 @src_sunk_call_past_a_store(ptr %p, ptr %q, i1 noundef %c) {
entry:
  %n = call i32 @measure(ptr %p)
  store i8 0, ptr %q
  br i1 %c, label %yes, label %no
yes:
  ret i32 %n
no:
  ret i32 0
}
define i32 @tgt_sunk_call_past_a_store(ptr %p, ptr %q, i1 noundef %c) {
entry:
  store i8 0, ptr %q
  br i1 %c, label %yes, label %no
yes:
  %n = call i32 @measure(ptr %p)
  ret i32 %n
no:
  ret i32 0
}

; expect: unproved
define i32 @src_sunk_call_past_a_call(ptr %p, ptr %q, i1 noundef %c) {
entry:
  %n = call i32 @measure(ptr %p)
  call void @anything()
  br i1 %c, label %yes, label %no
yes:
  ret i32 %n
no:
  ret i32 0
}
define i32 @tgt_sunk_call_past_a_call(ptr %p, ptr %q, i1 noundef %c) {
entry:
  call void @anything()
  br i1 %c, label %yes, label %no
yes:
  %n = call i32 @measure(ptr %p)
  ret i32 %n
no:
  ret i32 0
}

; expect: unproved
define i32 @src_sunk_call_of_another(ptr %p, ptr %q, i1 noundef %c) {
entry:
  %n = call i32 @measure(ptr %p)
  br i1 %c, label %yes, label %no
yes:
  ret i32 %n
no:
  ret i32 0
}
define i32 @tgt_sunk_call_of_another(ptr %p, ptr %q, i1 noundef %c) {
entry:
  br i1 %c, label %yes, label %no
yes:
  %n = call i32 @measure(ptr %q)
  ret i32 %n
no:
  ret i32 0
}

; expect: unproved
define i32 @src_sunk_call_past_its_own_store(ptr %p, ptr %q, i1 noundef %c) {
entry:
  %n = call i32 @measure(ptr %p)
  br i1 %c, label %yes, label %no
yes:
  ret i32 %n
no:
  ret i32 0
}
define i32 @tgt_sunk_call_past_its_own_store(ptr %p, ptr %q, i1 noundef %c) {
entry:
  store i8 0, ptr %q
  br i1 %c, label %yes, label %no
yes:
  %n = call i32 @measure(ptr %p)
  ret i32 %n
no:
  ret i32 0
}

; No callee can write what a noalias argument leads to, unless it is given that.
; expect: valid method=align
define i8 @src_noalias_past_call(ptr noalias %p) {
  %v = load i8, ptr %p
  call void @look_at(ptr readonly captures(none) %p)
  %w = load i8, ptr %p
  %r = add i8 %v, %w
  ret i8 %r
}
define i8 @tgt_noalias_past_call(ptr noalias %p) {
  %v = load i8, ptr %p
  call void @look_at(ptr readonly captures(none) %p)
  %r = add i8 %v, %v
  ret i8 %r
}

; expect: unproved
define i8 @src_noalias_past_call_plain(ptr %p) {
  %v = load i8, ptr %p
  call void @look_at(ptr readonly captures(none) %p)
  %w = load i8, ptr %p
  %r = add i8 %v, %w
  ret i8 %r
}
define i8 @tgt_noalias_past_call_plain(ptr %p) {
  %v = load i8, ptr %p
  call void @look_at(ptr readonly captures(none) %p)
  %r = add i8 %v, %v
  ret i8 %r
}

; expect: unproved
define i8 @src_noalias_past_call_escaped(ptr noalias %p) {
  call void @look_at(ptr %p)
  %v = load i8, ptr %p
  call void @look_at(ptr readonly captures(none) %p)
  %w = load i8, ptr %p
  %r = add i8 %v, %w
  ret i8 %r
}
define i8 @tgt_noalias_past_call_escaped(ptr noalias %p) {
  call void @look_at(ptr %p)
  %v = load i8, ptr %p
  call void @look_at(ptr readonly captures(none) %p)
  %r = add i8 %v, %v
  ret i8 %r
}

; expect: unproved
define i8 @src_noalias_past_call_written(ptr noalias %p) {
  %v = load i8, ptr %p
  call void @look_at(ptr captures(none) %p)
  %w = load i8, ptr %p
  %r = add i8 %v, %w
  ret i8 %r
}
define i8 @tgt_noalias_past_call_written(ptr noalias %p) {
  %v = load i8, ptr %p
  call void @look_at(ptr captures(none) %p)
  %r = add i8 %v, %v
  ret i8 %r
}

; expect: valid
define i8 @src_hoisted_noalias(ptr noalias dereferenceable(1) %p, i1 noundef %c) {
entry:
  br i1 %c, label %yes, label %no
yes:
  %v = load i8, ptr %p
  ret i8 %v
no:
  call void @anything()
  ret i8 0
}
define i8 @tgt_hoisted_noalias(ptr noalias dereferenceable(1) %p, i1 noundef %c) {
entry:
  %v = load i8, ptr %p
  br i1 %c, label %yes, label %no
yes:
  ret i8 %v
no:
  call void @anything()
  ret i8 0
}

; expect: unproved
define i8 @src_hoisted_noalias_not_there(ptr noalias %p, i1 noundef %c) {
entry:
  br i1 %c, label %yes, label %no
yes:
  %v = load i8, ptr %p
  ret i8 %v
no:
  call void @anything()
  ret i8 0
}
define i8 @tgt_hoisted_noalias_not_there(ptr noalias %p, i1 noundef %c) {
entry:
  %v = load i8, ptr %p
  br i1 %c, label %yes, label %no
yes:
  ret i8 %v
no:
  call void @anything()
  ret i8 0
}

; expect: unproved
define i8 @src_hoisted_noalias_not_to_be_read(ptr noalias readnone dereferenceable(1) %p, i1 noundef %c) {
entry:
  br i1 %c, label %yes, label %no
yes:
  %v = load i8, ptr %p
  ret i8 %v
no:
  call void @anything()
  ret i8 0
}
define i8 @tgt_hoisted_noalias_not_to_be_read(ptr noalias readnone dereferenceable(1) %p, i1 noundef %c) {
entry:
  %v = load i8, ptr %p
  br i1 %c, label %yes, label %no
yes:
  ret i8 %v
no:
  call void @anything()
  ret i8 0
}

; expect: valid method=align
define i32 @src_stored_elsewhere(ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p, align 4
  store i32 %v, ptr %q, align 4
  %w = load i32, ptr %p, align 4
  ret i32 %w
}
define i32 @tgt_stored_elsewhere(ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p, align 4
  store i32 %v, ptr %q, align 4
  ret i32 %v
}

; expect: unproved
define i32 @src_stored_askew(ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p, align 4
  store i32 %v, ptr %q, align 2
  %w = load i32, ptr %p, align 4
  ret i32 %w
}
define i32 @tgt_stored_askew(ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p, align 4
  store i32 %v, ptr %q, align 2
  ret i32 %v
}

; expect: unproved
define i32 @src_loaded_askew(ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p, align 2
  store i32 %v, ptr %q, align 4
  %w = load i32, ptr %p, align 2
  ret i32 %w
}
define i32 @tgt_loaded_askew(ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p, align 2
  store i32 %v, ptr %q, align 4
  ret i32 %v
}

; expect: unproved
define i32 @src_another_is_stored(ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p, align 4
  store i32 %x, ptr %q, align 4
  %w = load i32, ptr %p, align 4
  ret i32 %w
}
define i32 @tgt_another_is_stored(ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p, align 4
  store i32 %x, ptr %q, align 4
  ret i32 %v
}

; expect: unproved
define i32 @src_stored_after_a_change(ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p, align 4
  store i32 %x, ptr %p
  store i32 %v, ptr %q, align 4
  %w = load i32, ptr %p, align 4
  ret i32 %w
}
define i32 @tgt_stored_after_a_change(ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p, align 4
  store i32 %x, ptr %p
  store i32 %v, ptr %q, align 4
  ret i32 %v
}

; If the loop never runs, a poison byte of the copy spreads to its field.
; expect: unrefuted
define void @src_copied_field_is_promoted(ptr noalias noundef align 4 writable dereferenceable(8) %p, ptr noalias %q, i8 noundef %n) {
entry:
  call void @llvm.memcpy(ptr %p, ptr %q, i64 8, i1 false)
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %again = icmp ult i8 %i, %n
  br i1 %again, label %body, label %done
body:
  %sum = load i32, ptr %p
  %at = getelementptr i8, ptr %q, i8 %i
  %byte = load i8, ptr %at
  %wide = zext i8 %byte to i32
  %more = add i32 %sum, %wide
  store i32 %more, ptr %p
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}
define void @tgt_copied_field_is_promoted(ptr noalias noundef align 4 writable dereferenceable(8) %p, ptr noalias %q, i8 noundef %n) {
entry:
  call void @llvm.memcpy(ptr %p, ptr %q, i64 8, i1 false)
  %first = load i32, ptr %p
  br label %loop
loop:
  %sum = phi i32 [ %first, %entry ], [ %more, %body ]
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %again = icmp ult i8 %i, %n
  br i1 %again, label %body, label %done
body:
  %at = getelementptr i8, ptr %q, i8 %i
  %byte = load i8, ptr %at
  %wide = zext i8 %byte to i32
  %more = add i32 %sum, %wide
  %next = add i8 %i, 1
  br label %loop
done:
  store i32 %sum, ptr %p
  ret void
}

; expect: invalid method=run
define void @src_stored_bytes_are_promoted(ptr noalias noundef align 4 writable dereferenceable(8) %p, ptr noalias %q, i8 noundef %n) {
entry:
  %b = load i8, ptr %q
  store i8 %b, ptr %p
  %r = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %r
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %again = icmp ult i8 %i, %n
  br i1 %again, label %body, label %done
body:
  %sum = load i32, ptr %p
  %at = getelementptr i8, ptr %q, i8 %i
  %byte = load i8, ptr %at
  %wide = zext i8 %byte to i32
  %more = add i32 %sum, %wide
  store i32 %more, ptr %p
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}
define void @tgt_stored_bytes_are_promoted(ptr noalias noundef align 4 writable dereferenceable(8) %p, ptr noalias %q, i8 noundef %n) {
entry:
  %b = load i8, ptr %q
  store i8 %b, ptr %p
  %r = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %r
  %first = load i32, ptr %p
  br label %loop
loop:
  %sum = phi i32 [ %first, %entry ], [ %more, %body ]
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %again = icmp ult i8 %i, %n
  br i1 %again, label %body, label %done
body:
  %at = getelementptr i8, ptr %q, i8 %i
  %byte = load i8, ptr %at
  %wide = zext i8 %byte to i32
  %more = add i32 %sum, %wide
  %next = add i8 %i, 1
  br label %loop
done:
  store i32 %sum, ptr %p
  ret void
}
