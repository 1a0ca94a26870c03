; Provenance and getelementptr.

@first = global i32 0
@second = global i32 0
@maybe = extern_weak global i32

; expect: invalid
define ptr @src_equal_addresses_are_not_one_pointer(ptr noundef %p, ptr noundef %q) {
  %c = icmp ne ptr %p, %q
  %r = select i1 %c, ptr %q, ptr %p
  ret ptr %r
}
define ptr @tgt_equal_addresses_are_not_one_pointer(ptr noundef %p, ptr noundef %q) {
  ret ptr %q
}

; expect: valid
define ptr @src_null_needs_no_provenance(ptr noundef %p) {
  %c = icmp eq ptr %p, null
  %r = select i1 %c, ptr null, ptr %p
  ret ptr %r
}
define ptr @tgt_null_needs_no_provenance(ptr noundef %p) {
  ret ptr %p
}

; expect: invalid
define ptr @src_constant_address_has_its_own_provenance(ptr noundef %p) {
  %c = icmp ne ptr %p, inttoptr (i64 4096 to ptr)
  %r = select i1 %c, ptr %p, ptr inttoptr (i64 4096 to ptr)
  ret ptr %r
}
define ptr @tgt_constant_address_has_its_own_provenance(ptr noundef %p) {
  ret ptr %p
}

; expect: valid
define ptr @src_inbounds(ptr %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 12
  ret ptr %r
}
define ptr @tgt_inbounds(ptr %p) {
  %r = getelementptr nusw i8, ptr %p, i64 12
  ret ptr %r
}

; expect: invalid
define ptr @src_inbounds_reversed(ptr %p) {
  %r = getelementptr nusw i8, ptr %p, i64 12
  ret ptr %r
}
define ptr @tgt_inbounds_reversed(ptr %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 12
  ret ptr %r
}

; expect: valid
define ptr @src_inbounds_upward_is_nuw(ptr %p, i8 %n) {
  %i = zext i8 %n to i64
  %r = getelementptr inbounds i16, ptr %p, i64 %i
  ret ptr %r
}
define ptr @tgt_inbounds_upward_is_nuw(ptr %p, i8 %n) {
  %i = zext i8 %n to i64
  %r = getelementptr nuw i16, ptr %p, i64 %i
  ret ptr %r
}

; expect: invalid
define ptr @src_inbounds_downward_is_not_nuw(ptr %p, i64 %i) {
  %r = getelementptr inbounds i8, ptr %p, i64 %i
  ret ptr %r
}
define ptr @tgt_inbounds_downward_is_not_nuw(ptr %p, i64 %i) {
  %r = getelementptr inbounds nuw i8, ptr %p, i64 %i
  ret ptr %r
}

; expect: valid
define i1 @src_nusw(ptr noundef %p) {
  %q = getelementptr nusw i8, ptr %p, i64 -8
  %r = icmp ult ptr %q, %p
  ret i1 %r
}
define i1 @tgt_nusw(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 -8
  %r = icmp ult ptr %q, %p
  ret i1 %r
}

; expect: invalid
define i1 @src_nusw_reversed(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 -8
  %r = icmp ult ptr %q, %p
  ret i1 %r
}
define i1 @tgt_nusw_reversed(ptr noundef %p) {
  %q = getelementptr nusw i8, ptr %p, i64 -8
  %r = icmp ult ptr %q, %p
  ret i1 %r
}

; expect: valid
define ptr @src_no_step_is_always_in_bounds(ptr %p) {
  ret ptr %p
}
define ptr @tgt_no_step_is_always_in_bounds(ptr %p) {
  %r = getelementptr inbounds [4 x i8], ptr %p, i64 0, i64 0
  ret ptr %r
}

; expect: valid
define ptr @src_no_step_is_always_in_bounds_reversed(ptr %p) {
  %r = getelementptr inbounds [4 x i8], ptr %p, i64 0, i64 0
  ret ptr %r
}
define ptr @tgt_no_step_is_always_in_bounds_reversed(ptr %p) {
  ret ptr %p
}

; expect: valid
define ptr @src_end_is_in_bounds() {
  %r = getelementptr i8, ptr @first, i64 4
  ret ptr %r
}
define ptr @tgt_end_is_in_bounds() {
  %r = getelementptr inbounds i8, ptr @first, i64 4
  ret ptr %r
}

; expect: invalid
define ptr @src_past_the_end_is_not() {
  %r = getelementptr i8, ptr @first, i64 5
  ret ptr %r
}
define ptr @tgt_past_the_end_is_not() {
  %r = getelementptr inbounds i8, ptr @first, i64 5
  ret ptr %r
}

; expect: invalid
define ptr @src_bounds_follow_the_select(i1 noundef %c, ptr noundef %p, ptr noundef %q) {
  %a = getelementptr inbounds i8, ptr %p, i64 4
  %b = getelementptr i8, ptr %q, i64 4
  %r = select i1 %c, ptr %a, ptr %b
  ret ptr %r
}
define ptr @tgt_bounds_follow_the_select(i1 noundef %c, ptr noundef %p, ptr noundef %q) {
  %s = select i1 %c, ptr %p, ptr %q
  %r = getelementptr inbounds i8, ptr %s, i64 4
  ret ptr %r
}

; expect: valid
define ptr @src_field_offset(ptr %p) {
  %r = getelementptr { i8, i32, i16 }, ptr %p, i64 1, i32 2
  ret ptr %r
}
define ptr @tgt_field_offset(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 20
  ret ptr %r
}

; expect: valid
define ptr @src_field_offset_reversed(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 20
  ret ptr %r
}
define ptr @tgt_field_offset_reversed(ptr %p) {
  %r = getelementptr { i8, i32, i16 }, ptr %p, i64 1, i32 2
  ret ptr %r
}

; expect: valid
define i1 @src_globals_are_apart() {
  %r = icmp eq ptr @first, @second
  ret i1 %r
}
define i1 @tgt_globals_are_apart() {
  ret i1 false
}

; expect: invalid
define i1 @src_globals_may_be_adjacent() {
  %end = getelementptr i8, ptr @first, i64 4
  %r = icmp eq ptr %end, @second
  ret i1 %r
}
define i1 @tgt_globals_may_be_adjacent() {
  ret i1 false
}

; expect: invalid
define i1 @src_weak_global_may_be_null() {
  %r = icmp eq ptr @maybe, null
  ret i1 %r
}
define i1 @tgt_weak_global_may_be_null() {
  ret i1 false
}

; expect: valid
define i1 @src_nonnull(ptr nonnull %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt_nonnull(ptr %p) {
  ret i1 false
}

; expect: invalid
define i1 @src_nonnull_reversed(ptr %p) {
  ret i1 false
}
define i1 @tgt_nonnull_reversed(ptr nonnull %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}

; expect: valid
define i64 @src_assumed_alignment(ptr %p) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16, i64 4) ]
  %a = ptrtoint ptr %p to i64
  %r = and i64 %a, 15
  ret i64 %r
}
define i64 @tgt_assumed_alignment(ptr %p) {
  ret i64 4
}

; expect: valid
define i8 @src_access_through_an_integer(i64 noundef %a) {
  %p = inttoptr i64 %a to ptr
  %v = load i8, ptr %p
  %r = add i8 %v, 0
  ret i8 %r
}
define i8 @tgt_access_through_an_integer(i64 noundef %a) {
  %p = inttoptr i64 %a to ptr
  %r = load i8, ptr %p
  ret i8 %r
}

; The weights are compared on the conditions alone, which are not the argument that is returned.
; expect: valid
define ptr @src_returned_beside_weights(ptr returned %p, ptr %q, i8 %x) {
  %c = icmp ugt i8 %x, 127
  %s = select i1 %c, i8 1, i8 2, !prof !{!"branch_weights", i32 1, i32 9}
  store i8 %s, ptr %q
  ret ptr %p
}
define ptr @tgt_returned_beside_weights(ptr returned %p, ptr %q, i8 %x) {
  %c = icmp slt i8 %x, 0
  %s = select i1 %c, i8 1, i8 2, !prof !{!"branch_weights", i32 1, i32 9}
  store i8 %s, ptr %q
  ret ptr %p
}

; The source gives out no more than an address either.
; expect: unrefuted
define i64 @src_address_of_a_round_trip(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  %a = ptrtoaddr ptr %q to i64
  ret i64 %a
}
define i64 @tgt_address_of_a_round_trip(ptr %p) {
  %a = ptrtoaddr ptr %p to i64
  ret i64 %a
}

; expect: invalid
define i64 @src_address_in_place_of_an_integer(ptr %p) {
  %a = ptrtoint ptr %p to i64
  ret i64 %a
}
define i64 @tgt_address_in_place_of_an_integer(ptr %p) {
  %a = ptrtoaddr ptr %p to i64
  ret i64 %a
}
