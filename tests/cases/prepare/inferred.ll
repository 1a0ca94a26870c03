; Attributes that the target adds are dropped where its body bears them out, and only there.

@g = global ptr null
declare void @tick()
declare void @quiet() nounwind willreturn nosync nofree memory(none)

; expect: valid
define i8 @src_reads(ptr %p) {
  %v = load i8, ptr %p
  call void @quiet()
  ret i8 %v
}
define i8 @tgt_reads(ptr readonly captures(none) %p) nounwind willreturn memory(argmem: read) {
  %v = load i8, ptr %p
  call void @quiet()
  ret i8 %v
}

; expect: invalid
define i8 @src_writes_too(ptr %p) {
  %v = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %v
}
define i8 @tgt_writes_too(ptr readonly %p) {
  %v = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %v
}

; expect: invalid
define void @src_through_select(ptr %p, ptr %q, i1 %c) {
  %s = select i1 %c, ptr %q, ptr %p
  store i8 0, ptr %s
  ret void
}
define void @tgt_through_select(ptr readonly %p, ptr %q, i1 %c) {
  %s = select i1 %c, ptr %q, ptr %p
  store i8 0, ptr %s
  ret void
}

; expect: invalid
define i8 @src_through_loaded(ptr %p) {
  %q = load ptr, ptr %p
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_through_loaded(ptr %p) memory(argmem: read) {
  %q = load ptr, ptr %p
  %v = load i8, ptr %q
  ret i8 %v
}

; expect: invalid
define void @src_captured(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store ptr %q, ptr @g
  ret void
}
define void @tgt_captured(ptr captures(none) %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store ptr %q, ptr @g
  ret void
}

; expect: invalid
define void @src_unwinds() {
  call void @tick()
  ret void
}
define void @tgt_unwinds() nounwind {
  call void @tick()
  ret void
}

; expect: valid
define void @src_must_end(i1 %c) mustprogress {
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_must_end(i1 %c) mustprogress willreturn {
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; expect: invalid
define void @src_need_not_end(i1 %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_need_not_end(i1 %c) willreturn {
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; The source's read gives poison, and the target's is undefined.
; expect: invalid
define i8 @src_reads_writeonly(ptr writeonly %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_reads_writeonly(ptr readnone %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; expect: invalid
define i8 @src_reads_memory_write(ptr %p) memory(write) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_reads_memory_write(ptr %p) memory(none) {
  %v = load i8, ptr %p
  ret i8 %v
}

declare void @fills(ptr captures(none) initializes((0, 4)), ptr captures(none)) nounwind

; expect: valid method=align
define void @src_initialized_by_a_callee(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  call void @fills(ptr %q, ptr null)
  ret void
}
define void @tgt_initialized_by_a_callee(ptr initializes((4, 8)) %p) {
  %q = getelementptr i8, ptr %p, i64 4
  call void @fills(ptr %q, ptr null)
  ret void
}

; expect: unproved
define void @src_more_than_the_callee_initializes(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  call void @fills(ptr %q, ptr null)
  ret void
}
define void @tgt_more_than_the_callee_initializes(ptr initializes((2, 8)) %p) {
  %q = getelementptr i8, ptr %p, i64 4
  call void @fills(ptr %q, ptr null)
  ret void
}

; expect: unproved
define void @src_read_by_the_callee_first(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  call void @fills(ptr %q, ptr %p)
  ret void
}
define void @tgt_read_by_the_callee_first(ptr initializes((4, 8)) %p) {
  %q = getelementptr i8, ptr %p, i64 4
  call void @fills(ptr %q, ptr %p)
  ret void
}

; expect: valid method=align
define i8 @src_initialized_far_in(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 20000
  store i32 0, ptr %a
  %seen = getelementptr i8, ptr %p, i64 20008
  %v = load i8, ptr %seen
  %b = getelementptr i8, ptr %p, i64 30000
  store i16 0, ptr %b
  ret i8 %v
}
define i8 @tgt_initialized_far_in(ptr initializes((20000, 20004), (30000, 30002)) %p) {
  %a = getelementptr i8, ptr %p, i64 20000
  store i32 0, ptr %a
  %seen = getelementptr i8, ptr %p, i64 20008
  %v = load i8, ptr %seen
  %b = getelementptr i8, ptr %p, i64 30000
  store i16 0, ptr %b
  ret i8 %v
}

; expect: unproved
define i8 @src_initialized_far_in_but_one(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 20000
  store i32 0, ptr %a
  %seen = getelementptr i8, ptr %p, i64 20008
  %v = load i8, ptr %seen
  %b = getelementptr i8, ptr %p, i64 30000
  store i16 0, ptr %b
  ret i8 %v
}
define i8 @tgt_initialized_far_in_but_one(ptr initializes((20000, 20004), (30000, 30003)) %p) {
  %a = getelementptr i8, ptr %p, i64 20000
  store i32 0, ptr %a
  %seen = getelementptr i8, ptr %p, i64 20008
  %v = load i8, ptr %seen
  %b = getelementptr i8, ptr %p, i64 30000
  store i16 0, ptr %b
  ret i8 %v
}

; expect: unproved
define i8 @src_initialized_far_in_too_late(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 20000
  store i32 0, ptr %a
  %seen = getelementptr i8, ptr %p, i64 30001
  %v = load i8, ptr %seen
  %b = getelementptr i8, ptr %p, i64 30000
  store i16 0, ptr %b
  ret i8 %v
}
define i8 @tgt_initialized_far_in_too_late(ptr initializes((20000, 20004), (30000, 30002)) %p) {
  %a = getelementptr i8, ptr %p, i64 20000
  store i32 0, ptr %a
  %seen = getelementptr i8, ptr %p, i64 30001
  %v = load i8, ptr %seen
  %b = getelementptr i8, ptr %p, i64 30000
  store i16 0, ptr %b
  ret i8 %v
}

declare ptr @tests_for_null(ptr captures(address_is_null))
declare ptr @gives_address(ptr captures(address_is_null, ret: address))
declare ptr @hands_back(ptr captures(address_is_null, ret: address_is_null, provenance))

; The result is no copy of the argument.
; expect: valid method=align
define void @src_result_beside_a_null_test(ptr %p) {
  %r = call ptr @tests_for_null(ptr %p)
  store ptr %r, ptr @g
  ret void
}
define void @tgt_result_beside_a_null_test(ptr captures(address_is_null) %p) {
  %r = call ptr @tests_for_null(ptr %p)
  store ptr %r, ptr @g
  ret void
}

; expect: unproved
define void @src_result_with_the_address(ptr %p) {
  %r = call ptr @gives_address(ptr %p)
  store ptr %r, ptr @g
  ret void
}
define void @tgt_result_with_the_address(ptr captures(address_is_null) %p) {
  %r = call ptr @gives_address(ptr %p)
  store ptr %r, ptr @g
  ret void
}

; expect: unproved
define void @src_result_with_the_provenance(ptr %p) {
  %r = call ptr @hands_back(ptr %p)
  store ptr %r, ptr @g
  ret void
}
define void @tgt_result_with_the_provenance(ptr captures(address_is_null) %p) {
  %r = call ptr @hands_back(ptr %p)
  store ptr %r, ptr @g
  ret void
}

declare noalias ptr @makes() memory(inaccessiblemem: readwrite)
declare ptr @finds() memory(inaccessiblemem: readwrite)

; A new object is not the argument's, though that has escaped.
; expect: valid method=align
define i8 @src_reads_a_new_object(ptr %p) {
  store ptr %p, ptr @g
  %r = call ptr @makes()
  %v = load i8, ptr %r
  ret i8 %v
}
define i8 @tgt_reads_a_new_object(ptr %p) memory(readwrite, argmem: none) {
  store ptr %p, ptr @g
  %r = call ptr @makes()
  %v = load i8, ptr %r
  ret i8 %v
}

; expect: unproved
define i8 @src_reads_any_object(ptr %p) {
  store ptr %p, ptr @g
  %r = call ptr @finds()
  %v = load i8, ptr %r
  ret i8 %v
}
define i8 @tgt_reads_any_object(ptr %p) memory(readwrite, argmem: none) {
  store ptr %p, ptr @g
  %r = call ptr @finds()
  %v = load i8, ptr %r
  ret i8 %v
}

declare i64 @gives_number(ptr captures(ret: address)) memory(none)

; expect: unproved
define void @src_number_with_the_address(ptr %p) {
  %r = call i64 @gives_number(ptr %p)
  store i64 %r, ptr @g
  ret void
}
define void @tgt_number_with_the_address(ptr captures(none) %p) {
  %r = call i64 @gives_number(ptr %p)
  store i64 %r, ptr @g
  ret void
}

declare ptr @make(i64)

; expect: valid
define ptr @src_new_result(i64 noundef %n, ptr %other, i1 noundef %c) {
entry:
  %p = call noalias ptr @make(i64 %n)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 7, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  %r = select i1 %c, ptr %p, ptr null
  ret ptr %r
}
define noalias ptr @tgt_new_result(i64 noundef %n, ptr %other, i1 noundef %c) {
entry:
  %p = call noalias ptr @make(i64 %n)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 7, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  %r = select i1 %c, ptr %p, ptr null
  ret ptr %r
}

; expect: unproved
define ptr @src_new_result_also_stored(i64 noundef %n, ptr %other, i1 noundef %c) {
entry:
  %p = call noalias ptr @make(i64 %n)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store ptr %at, ptr %other
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  %r = select i1 %c, ptr %p, ptr null
  ret ptr %r
}
define noalias ptr @tgt_new_result_also_stored(i64 noundef %n, ptr %other, i1 noundef %c) {
entry:
  %p = call noalias ptr @make(i64 %n)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store ptr %at, ptr %other
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  %r = select i1 %c, ptr %p, ptr null
  ret ptr %r
}

; expect: unproved
define ptr @src_new_or_old_result(i64 noundef %n, ptr %other, i1 noundef %c) {
entry:
  %p = call noalias ptr @make(i64 %n)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 7, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  %r = select i1 %c, ptr %p, ptr %other
  ret ptr %r
}
define noalias ptr @tgt_new_or_old_result(i64 noundef %n, ptr %other, i1 noundef %c) {
entry:
  %p = call noalias ptr @make(i64 %n)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 7, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  %r = select i1 %c, ptr %p, ptr %other
  ret ptr %r
}
