; Choices and conditions that have moved, each beside a twin that must not be proved.

declare void @use(i1)
declare i1 @more()

; expect: valid method=align
define void @src_freeze_moves_up(i32 %x) {
  %c = icmp slt i32 %x, 5
  %f = freeze i1 %c
  call void @use(i1 %f)
  ret void
}
define void @tgt_freeze_moves_up(i32 %x) {
  %y = freeze i32 %x
  %f = icmp slt i32 %y, 5
  call void @use(i1 %f)
  ret void
}

; expect: unproved
define void @src_freeze_moves_up_past_a_flag(i32 %x) {
  %c = icmp slt i32 %x, 5
  %f = freeze i1 %c
  call void @use(i1 %f)
  ret void
}
define void @tgt_freeze_moves_up_past_a_flag(i32 %x) {
  %y = freeze i32 %x
  %f = icmp samesign slt i32 %y, 5
  call void @use(i1 %f)
  ret void
}

; expect: unproved
define void @src_freeze_moves_up_to_another_test(i32 %x) {
  %c = icmp slt i32 %x, 5
  %f = freeze i1 %c
  call void @use(i1 %f)
  ret void
}
define void @tgt_freeze_moves_up_to_another_test(i32 %x) {
  %y = freeze i32 %x
  %f = icmp slt i32 %y, 6
  call void @use(i1 %f)
  ret void
}

; expect: valid method=align
define void @src_test_moves_into_a_phi() {
e:
  br label %l
l:
  %i = phi i32 [ 0, %e ], [ 1, %l ]
  %z = icmp eq i32 %i, 0
  call void @use(i1 %z)
  %c = call i1 @more()
  br i1 %c, label %l, label %x
x:
  ret void
}
define void @tgt_test_moves_into_a_phi() {
e:
  br label %l
l:
  %z = phi i1 [ true, %e ], [ false, %l ]
  call void @use(i1 %z)
  %c = call i1 @more()
  br i1 %c, label %l, label %x
x:
  ret void
}

; expect: unproved
define void @src_test_moves_into_a_phi_that_stays_true() {
e:
  br label %l
l:
  %i = phi i32 [ 0, %e ], [ 1, %l ]
  %z = icmp eq i32 %i, 0
  call void @use(i1 %z)
  %c = call i1 @more()
  br i1 %c, label %l, label %x
x:
  ret void
}
define void @tgt_test_moves_into_a_phi_that_stays_true() {
e:
  br label %l
l:
  %z = phi i1 [ true, %e ], [ true, %l ]
  call void @use(i1 %z)
  %c = call i1 @more()
  br i1 %c, label %l, label %x
x:
  ret void
}

; expect: unproved
define void @src_compared_value_is_not_the_one_switched_on(ptr %p) {
e:
  %x = load i32, ptr %p
  %a = icmp eq i32 %x, 3
  br i1 %a, label %t, label %n
n:
  %b = icmp eq i32 %x, 5
  br i1 %b, label %t, label %f
t:
  call void @use(i1 true)
  br label %f
f:
  ret void
}
define void @tgt_compared_value_is_not_the_one_switched_on(ptr %p) {
e:
  %x = load i32, ptr %p
  %u = and i32 undef, 8
  %o = or i32 %x, %u
  switch i32 %o, label %f [ i32 11, label %t i32 13, label %t i32 3, label %t i32 5, label %t ]
t:
  call void @use(i1 true)
  br label %f
f:
  ret void
}

; expect: unproved
define i8 @src_round_trip_through_a_narrow_integer(ptr %p, i64 %n) {
  %a = ptrtoint ptr %p to i32
  %q = inttoptr i32 %a to ptr
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_round_trip_through_a_narrow_integer(ptr %p, i64 %n) {
  %v = load i8, ptr %p
  ret i8 %v
}

declare void @sink(i8)

; expect: valid method=align
define void @src_source_freezes_first(i8 %x) {
  %f = freeze i8 %x
  call void @sink(i8 0)
  call void @sink(i8 %f)
  ret void
}
define void @tgt_source_freezes_first(i8 %x) {
  call void @sink(i8 0)
  %f = freeze i8 %x
  call void @sink(i8 %f)
  ret void
}

; expect: unproved
define void @src_target_then_freezes_twice(i8 %x) {
  %f = freeze i8 %x
  call void @sink(i8 0)
  call void @sink(i8 %f)
  call void @sink(i8 %f)
  ret void
}
define void @tgt_target_then_freezes_twice(i8 %x) {
  call void @sink(i8 0)
  %f = freeze i8 %x
  call void @sink(i8 %f)
  %g = freeze i8 %x
  call void @sink(i8 %g)
  ret void
}

; expect: unproved
define void @src_target_then_freezes_in_each_round(i8 %x, i1 noundef %c) {
entry:
  %f = freeze i8 %x
  call void @sink(i8 0)
  br label %loop
loop:
  call void @sink(i8 %f)
  br i1 %c, label %loop, label %end
end:
  ret void
}
define void @tgt_target_then_freezes_in_each_round(i8 %x, i1 noundef %c) {
entry:
  call void @sink(i8 0)
  br label %loop
loop:
  %f = freeze i8 %x
  call void @sink(i8 %f)
  br i1 %c, label %loop, label %end
end:
  ret void
}

declare void @take_flag(i1)

; expect: valid method=align
define void @src_frozen_on_one_arm(ptr %p, i1 %c, i8 noundef %x) {
entry:
  br i1 %c, label %load, label %join
load:
  %v = load i8, ptr %p
  br label %join
join:
  %m = phi i8 [ %v, %load ], [ %x, %entry ]
  %t = icmp eq i8 %m, 83
  %r = freeze i1 %t
  call void @take_flag(i1 %r)
  ret void
}
define void @tgt_frozen_on_one_arm(ptr %p, i1 %c, i8 noundef %x) {
entry:
  br i1 %c, label %load, label %join
load:
  %v = load i8, ptr %p
  %f = freeze i8 %v
  br label %join
join:
  %m = phi i8 [ %f, %load ], [ %x, %entry ]
  %t = icmp eq i8 %m, 83
  call void @take_flag(i1 %t)
  ret void
}

; expect: unproved
define void @src_other_arm_not_frozen(ptr %p, i1 %c, i8 %x) {
entry:
  br i1 %c, label %load, label %join
load:
  %v = load i8, ptr %p
  br label %join
join:
  %m = phi i8 [ %v, %load ], [ %x, %entry ]
  %t = icmp eq i8 %m, 83
  %r = freeze i1 %t
  call void @take_flag(i1 %r)
  ret void
}
define void @tgt_other_arm_not_frozen(ptr %p, i1 %c, i8 %x) {
entry:
  br i1 %c, label %load, label %join
load:
  %v = load i8, ptr %p
  %f = freeze i8 %v
  br label %join
join:
  %m = phi i8 [ %f, %load ], [ %x, %entry ]
  %t = icmp eq i8 %m, 83
  call void @take_flag(i1 %t)
  ret void
}

; With another choice the source goes round for ever, as far as the model tells.
; expect: unproved
define i8 @src_other_choice_goes_round(ptr noalias %p, ptr %q, i8 noundef %x, i8 noundef %y, i1 noundef %c, i1 %d) {
  %next = getelementptr i8, ptr %p, i64 1
  %x0 = icmp eq i8 %x, 0
  %x1 = icmp eq i8 %x, 1
  %y1 = icmp ne i8 %y, 1
  %xy = icmp eq i8 %x, %y
  %pq = icmp eq ptr %p, %q
  %pn = icmp ne ptr %p, null
  br label %b0
b0:
  store i8 2, ptr %next, align 1
  store i8 %x, ptr %q, align 1
  br i1 %c, label %b1, label %b2
b1:
  %s1.0.v = load i8, ptr %p, align 1
  %s1.1.v = freeze i8 %s1.0.v
  %s1.2.t = icmp eq i8 %s1.1.v, 1
  br i1 %s1.2.t, label %b2, label %b5
b2:
  %r.0 = phi i8 [ %s1.1.v, %b1 ], [ %r.0, %b2 ], [ %x, %b0 ]
  %s2.0.more = call i1 @goes_round()
  br i1 %s2.0.more, label %b2, label %b3
b3:
  br i1 %xy, label %b5, label %b4
b4:
  %s4.0.v = freeze i8 %r.0
  store i8 %s4.0.v, ptr %p, align 1
  %s4.2.t = icmp eq i8 %s4.0.v, %x
  br i1 %s4.2.t, label %b5, label %b5
b5:
  %s5.0.r = load i8, ptr %next, align 1
  ret i8 %s5.0.r
}
define i8 @tgt_other_choice_goes_round(ptr noalias %p, ptr %q, i8 noundef %x, i8 noundef %y, i1 noundef %c, i1 %d) {
  %next = getelementptr i8, ptr %p, i64 1
  %xy = icmp eq i8 %x, %y
  br label %b0
b0:
  store i8 2, ptr %next, align 1
  store i8 %x, ptr %q, align 1
  br i1 %c, label %b1, label %b2
b1:
  %s1.0.v = load i8, ptr %p, align 1
  %s1.1.t = icmp eq i8 %s1.0.v, 1
  br i1 %s1.1.t, label %b2, label %b5
b2:
  %r.0 = phi i8 [ %s1.0.v, %b1 ], [ %s4.0.v, %b2 ], [ %x, %b0 ]
  %s4.0.v = freeze i8 %r.0
  %s2.0.more = call i1 @goes_round()
  br i1 %s2.0.more, label %b2, label %b3
b3:
  br i1 %xy, label %b5, label %b4
b4:
  store i8 %s4.0.v, ptr %p, align 1
  br i1 false, label %b5, label %b5
b5:
  %s5.1.r = load i8, ptr %next, align 1
  ret i8 %s5.1.r
}

declare i1 @goes_round()
