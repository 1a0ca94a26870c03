; Poison captures nothing. So a parameter that must not be captured cannot be put for it, even in a
; function that does capture it on some other path.

declare void @keeps(ptr)
declare void @counts(i64)

; expect: unproved
define void @src_stored(ptr captures(none) %p, ptr %q, i1 noundef %c) {
  %s = select i1 %c, ptr poison, ptr %p
  store ptr %s, ptr %q
  call void @counts(i64 0)
  ret void
}
define void @tgt_stored(ptr captures(none) %p, ptr %q, i1 noundef %c) {
  store ptr %p, ptr %q
  call void @counts(i64 0)
  ret void
}

; expect: unproved
define void @src_passed(ptr captures(none) %p, i1 noundef %c) {
  br i1 %c, label %real, label %none
real:
  call void @keeps(ptr %p)
  ret void
none:
  call void @keeps(ptr poison)
  ret void
}
define void @tgt_passed(ptr captures(none) %p, i1 noundef %c) {
  call void @keeps(ptr %p)
  ret void
}

; expect: unproved
define void @src_address(ptr captures(none) %p, i1 noundef %c) {
  br i1 %c, label %real, label %none
real:
  %a = ptrtoint ptr %p to i64
  call void @counts(i64 %a)
  ret void
none:
  call void @counts(i64 poison)
  ret void
}
define void @tgt_address(ptr captures(none) %p, i1 noundef %c) {
  %a = ptrtoint ptr %p to i64
  call void @counts(i64 %a)
  ret void
}

; expect: valid method=align
define void @src_same_pointer(ptr captures(none) %p, i64 %i) {
  %a = getelementptr i32, ptr %p, i64 1
  call void @keeps(ptr %a)
  %n = mul i64 %i, 2
  call void @counts(i64 %n)
  ret void
}
define void @tgt_same_pointer(ptr captures(none) %p, i64 %i) {
  %a = getelementptr i8, ptr %p, i64 4
  call void @keeps(ptr %a)
  %n = shl i64 %i, 1
  call void @counts(i64 %n)
  ret void
}

declare void @keep_or_not(ptr)

; A callee may keep the poison that it is passed, and must not keep %p.
; expect: unproved
define void @src_passed_for_poison(ptr captures(none) %p) {
  call void @keep_or_not(ptr align 8 %p)
  ret void
}
define void @tgt_passed_for_poison(ptr captures(none) %p) {
  call void @keep_or_not(ptr %p)
  ret void
}

; expect: valid
define void @src_passed_in_any_case(ptr captures(none) %p) {
  call void @keep_or_not(ptr noundef align 8 %p)
  ret void
}
define void @tgt_passed_in_any_case(ptr captures(none) %p) {
  call void @keep_or_not(ptr %p)
  ret void
}

; expect: valid
define void @src_never_kept(ptr captures(none) %p) {
  call void @keep_or_not(ptr align 8 captures(none) %p)
  ret void
}
define void @tgt_never_kept(ptr captures(none) %p) {
  call void @keep_or_not(ptr captures(none) %p)
  ret void
}

; expect: unproved
define align 8 ptr @src_returned_for_poison(ptr captures(none) %p) {
  call void @keep_or_not(ptr null)
  ret ptr %p
}
define ptr @tgt_returned_for_poison(ptr captures(none) %p) {
  call void @keep_or_not(ptr null)
  ret ptr %p
}

declare ptr @hand_back(ptr captures(ret: address, provenance))

; expect: unproved
define void @src_handed_back_for_poison(ptr captures(none) %p) {
  %r = call align 8 ptr @hand_back(ptr %p)
  call void @keep_or_not(ptr %r)
  ret void
}
define void @tgt_handed_back_for_poison(ptr captures(none) %p) {
  %r = call ptr @hand_back(ptr %p)
  call void @keep_or_not(ptr %r)
  ret void
}

declare ptr @finds(ptr captures(ret: address, provenance))
declare ptr @finds_and_keeps(ptr)

; expect: valid method=align
define i8 @src.only_in_the_result() {
  %local = alloca i8
  %found = call ptr @finds(ptr %local)
  store i8 1, ptr %local
  call void @counts(i64 0)
  %v = load i8, ptr %local
  ret i8 %v
}
define i8 @tgt.only_in_the_result() {
  %local = alloca i8
  %found = call ptr @finds(ptr %local)
  store i8 1, ptr %local
  call void @counts(i64 0)
  ret i8 1
}

; expect: unproved
define i8 @src.result_is_written() {
  %local = alloca i8
  %found = call ptr @finds(ptr %local)
  store i8 1, ptr %local
  store i8 2, ptr %found
  %v = load i8, ptr %local
  ret i8 %v
}
define i8 @tgt.result_is_written() {
  %local = alloca i8
  %found = call ptr @finds(ptr %local)
  store i8 1, ptr %local
  store i8 2, ptr %found
  ret i8 1
}

; expect: unproved
define i8 @src.result_is_passed_on() {
  %local = alloca i8
  %found = call ptr @finds(ptr %local)
  store i8 1, ptr %local
  call void @keeps(ptr %found)
  %v = load i8, ptr %local
  ret i8 %v
}
define i8 @tgt.result_is_passed_on() {
  %local = alloca i8
  %found = call ptr @finds(ptr %local)
  store i8 1, ptr %local
  call void @keeps(ptr %found)
  ret i8 1
}

; expect: unproved
define i8 @src.kept_too() {
  %local = alloca i8
  %found = call ptr @finds_and_keeps(ptr %local)
  store i8 1, ptr %local
  call void @counts(i64 0)
  %v = load i8, ptr %local
  ret i8 %v
}
define i8 @tgt.kept_too() {
  %local = alloca i8
  %found = call ptr @finds_and_keeps(ptr %local)
  store i8 1, ptr %local
  call void @counts(i64 0)
  ret i8 1
}

; expect: unproved
define i8 @src.result_goes_round(ptr %p, i8 noundef %n) {
entry:
  %local = alloca i8
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %found, %loop ]
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  store i8 1, ptr %local
  store i8 2, ptr %at
  %v = load i8, ptr %local
  %found = call ptr @finds(ptr %local)
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret i8 %v
}
define i8 @tgt.result_goes_round(ptr %p, i8 noundef %n) {
entry:
  %local = alloca i8
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %found, %loop ]
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  store i8 1, ptr %local
  store i8 2, ptr %at
  %v = add i8 1, 0
  %found = call ptr @finds(ptr %local)
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret i8 %v
}

; expect: valid method=align
define void @src.address_steers(ptr noundef captures(none) %p) {
  call void @counts(i64 poison)
  ret void
}
define void @tgt.address_steers(ptr noundef captures(none) %p) {
  %a = ptrtoint ptr %p to i64
  %low = icmp ult i64 %a, 4096
  br i1 %low, label %one, label %two
one:
  call void @counts(i64 0)
  ret void
two:
  call void @counts(i64 poison)
  ret void
}

; expect: unproved
define void @src.address_gets_out(ptr noundef captures(none) %p) {
  call void @counts(i64 poison)
  ret void
}
define void @tgt.address_gets_out(ptr noundef captures(none) %p) {
  %a = ptrtoint ptr %p to i64
  %low = icmp ult i64 %a, 4096
  br i1 %low, label %one, label %two
one:
  call void @counts(i64 %a)
  ret void
two:
  call void @counts(i64 poison)
  ret void
}
