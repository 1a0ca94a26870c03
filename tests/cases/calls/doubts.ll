; Rewrites that LLVM makes on grounds that are not modelled. None may raise an alarm, and each has a
; twin that must.

@text = private unnamed_addr constant [2 x i8] c"a\00"
@same_text = private unnamed_addr constant [2 x i8] c"a\00"
@variable = global i8 0
declare void @take(ptr)
declare void @fill(ptr) memory(argmem: write) nounwind willreturn
!0 = !{}

; expect: unknown "spare bits" aligned
define void @src_spare_bits(ptr %p) {
  %v = load i3, ptr %p
  store i3 %v, ptr %p
  ret void
}
define void @tgt_spare_bits(ptr %p) {
  ret void
}

; expect: invalid
define void @src_narrow_value_is_changed(ptr %p) {
  %v = load i3, ptr %p
  %n = xor i3 %v, 1
  store i3 %n, ptr %p
  ret void
}
define void @tgt_narrow_value_is_changed(ptr %p) {
  ret void
}

; expect: unknown "alloca"
define void @src_dead_write_by_a_call() {
  %p = alloca i8
  call void @take(ptr %p)
  call void @fill(ptr %p)
  ret void
}
define void @tgt_dead_write_by_a_call() {
  %p = alloca i8
  call void @take(ptr %p)
  ret void
}

; expect: invalid
define void @src_live_write_by_a_call(ptr %p) {
  call void @fill(ptr %p)
  ret void
}
define void @tgt_live_write_by_a_call(ptr %p) {
  ret void
}

; expect: unknown "merged"
define void @src_constants_are_merged() {
  call void @take(ptr @text)
  ret void
}
define void @tgt_constants_are_merged() {
  call void @take(ptr @same_text)
  ret void
}

; expect: invalid
define void @src_variable_for_a_constant() {
  call void @take(ptr @text)
  ret void
}
define void @tgt_variable_for_a_constant() {
  call void @take(ptr @variable)
  ret void
}

; expect: unknown "volatile"
define i8 @src_load_past_a_volatile_store(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 1
  store i8 1, ptr %q
  store volatile i8 2, ptr %p
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_load_past_a_volatile_store(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 1
  store i8 1, ptr %q
  store volatile i8 2, ptr %p
  ret i8 1
}

; expect: invalid
define void @src_volatile_value_is_changed(ptr %p) {
  store volatile i8 2, ptr %p
  ret void
}
define void @tgt_volatile_value_is_changed(ptr %p) {
  store volatile i8 3, ptr %p
  ret void
}

; expect: valid
define void @src_dead_on_return(ptr dead_on_return %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_dead_on_return(ptr dead_on_return %p) {
  ret void
}

; expect: unknown "!invariant.load"
define i8 @src_invariant_load(ptr %p) {
  %a = load i8, ptr %p, !invariant.load !0
  call void @take(ptr %p)
  %b = load i8, ptr %p
  ret i8 %b
}
define i8 @tgt_invariant_load(ptr %p) {
  %a = load i8, ptr %p, !invariant.load !0
  call void @take(ptr %p)
  ret i8 %a
}

; expect: invalid "makes a promise"
define i8 @src_invariant_load_is_added(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_invariant_load_is_added(ptr %p) {
  %r = load i8, ptr %p, !invariant.load !0
  ret i8 %r
}

; expect: unknown "address of an alloca"
define i1 @src_address_of_an_alloca(i64 noundef %x) {
  %p = alloca i8
  %a = ptrtoint ptr %p to i64
  %r = icmp eq i64 %a, %x
  ret i1 %r
}
define i1 @tgt_address_of_an_alloca(i64 noundef %x) {
  ret i1 false
}

; expect: unknown "made from an integer"
define i8 @src_pointer_is_copied_as_an_integer(ptr noundef %p) {
  %a = alloca ptr
  %b = alloca ptr
  store ptr %p, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  %q = load ptr, ptr %b
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_pointer_is_copied_as_an_integer(ptr noundef %p) {
  %a = alloca ptr
  %b = alloca ptr
  store ptr %p, ptr %a
  %w = load i64, ptr %a
  store i64 %w, ptr %b
  %q = load ptr, ptr %b
  %r = load i8, ptr %q
  ret i8 %r
}

; expect: invalid
define i8 @src_loaded_pointer_is_used_wrongly(ptr noundef %p) {
  %q = load ptr, ptr %p
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_loaded_pointer_is_used_wrongly(ptr noundef %p) {
  %q = load ptr, ptr %p
  %next = getelementptr i8, ptr %q, i64 1
  %r = load i8, ptr %next
  ret i8 %r
}

; expect: invalid undef-only
define i8 @src_undef_outlives_a_call(ptr noundef %p, i8 %x) {
  store i8 %x, ptr %p
  call void @take(ptr %p)
  %v = load i8, ptr %p
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_undef_outlives_a_call(ptr noundef %p, i8 %x) {
  store i8 %x, ptr %p
  call void @take(ptr %p)
  %v = load i8, ptr %p
  %r = add i8 %v, %v
  ret i8 %r
}

; expect: valid
define i8 @src_undef_outlives_a_call_harmlessly(ptr noundef %p, i8 %x) {
  store i8 %x, ptr %p
  call void @take(ptr %p)
  %v = load i8, ptr %p
  %r = add i8 %v, %v
  ret i8 %r
}
define i8 @tgt_undef_outlives_a_call_harmlessly(ptr noundef %p, i8 %x) {
  store i8 %x, ptr %p
  call void @take(ptr %p)
  %v = load i8, ptr %p
  %r = shl i8 %v, 1
  ret i8 %r
}

; expect: unknown "a pointer that equals null"
define ptr @src_null_is_put_for_its_equal(ptr noundef %p, ptr %q) {
  %is_null = icmp eq ptr %p, null
  %next = getelementptr i8, ptr %p, i64 4
  %r = select i1 %is_null, ptr %next, ptr %q
  ret ptr %r
}
define ptr @tgt_null_is_put_for_its_equal(ptr noundef %p, ptr %q) {
  %is_null = icmp eq ptr %p, null
  %r = select i1 %is_null, ptr getelementptr (i8, ptr null, i64 4), ptr %q
  ret ptr %r
}

; expect: invalid "provenance"
define ptr @src_another_pointer_is_put_for_its_equal(ptr noundef %p, ptr noundef %q) {
  %same = icmp eq ptr %p, %q
  %next = getelementptr i8, ptr %p, i64 4
  %r = select i1 %same, ptr %next, ptr %q
  ret ptr %r
}
define ptr @tgt_another_pointer_is_put_for_its_equal(ptr noundef %p, ptr noundef %q) {
  %same = icmp eq ptr %p, %q
  %next = getelementptr i8, ptr %q, i64 4
  %r = select i1 %same, ptr %next, ptr %q
  ret ptr %r
}

; expect: unknown "poison or undef pointer"
define void @src_poison_pointer_becomes_an_alloca(i8 %x) {
  %a = alloca i8
  %outside = getelementptr inbounds i8, ptr %a, i64 9
  call void @take(ptr %outside)
  ret void
}
define void @tgt_poison_pointer_becomes_an_alloca(i8 %x) {
  %a = alloca i8
  store i8 %x, ptr %a
  call void @take(ptr %a)
  ret void
}

; expect: invalid
define void @src_callee_sees_a_new_store(i8 %x) {
  %a = alloca i8
  call void @take(ptr %a)
  ret void
}
define void @tgt_callee_sees_a_new_store(i8 %x) {
  %a = alloca i8
  store i8 %x, ptr %a
  call void @take(ptr %a)
  ret void
}

; expect: valid
define void @src_store_is_dead_across_a_blind_write(ptr noundef %p) {
  store i8 1, ptr @variable
  call void @fill(ptr %p)
  store i8 2, ptr @variable
  ret void
}
define void @tgt_store_is_dead_across_a_blind_write(ptr noundef %p) {
  call void @fill(ptr %p)
  store i8 2, ptr @variable
  ret void
}

; expect: unknown "leaves alone"
define void @src_store_may_outlive_a_blind_write(ptr noundef %p) {
  store i8 1, ptr %p
  call void @fill(ptr %p)
  ret void
}
define void @tgt_store_may_outlive_a_blind_write(ptr noundef %p) {
  call void @fill(ptr %p)
  ret void
}

; expect: invalid
define void @src_store_passes_a_blind_write(ptr noundef %p) {
  call void @fill(ptr %p)
  store i8 1, ptr @variable
  ret void
}
define void @tgt_store_passes_a_blind_write(ptr noundef %p) {
  store i8 1, ptr @variable
  call void @fill(ptr %p)
  ret void
}

declare i1 @test(i1) memory(none) nounwind willreturn

; expect: unknown "makes of poison"
define i1 @src_two_calls_refine_poison(i1 noundef %x) {
  %a = call i1 @test(i1 poison)
  ret i1 poison
}
define i1 @tgt_two_calls_refine_poison(i1 noundef %x) {
  %a = call i1 @test(i1 true)
  %b = call i1 @test(i1 false)
  ret i1 %b
}

; expect: invalid
define i1 @src_one_of_two_calls_is_new(i1 noundef %x) {
  %a = call i1 @test(i1 true)
  ret i1 poison
}
define i1 @tgt_one_of_two_calls_is_new(i1 noundef %x) {
  %a = call i1 @test(i1 true)
  %b = call i1 @test(i1 false)
  ret i1 %b
}

; expect: unknown "uninitialized"
define i16 @src_memset_of_undef() {
  %a = alloca i16
  call void @llvm.memset.p0.i64(ptr %a, i8 undef, i64 2, i1 false)
  %r = load i16, ptr %a
  ret i16 %r
}
define i16 @tgt_memset_of_undef() {
  ret i16 258
}

; expect: invalid
define i16 @src_memset_of_one_byte() {
  %a = alloca i16
  %byte = freeze i8 undef
  call void @llvm.memset.p0.i64(ptr %a, i8 %byte, i64 2, i1 false)
  %r = load i16, ptr %a
  ret i16 %r
}
define i16 @tgt_memset_of_one_byte() {
  ret i16 258
}

declare i1 @inspect(ptr) memory(read) nounwind willreturn

; expect: unknown "escapes in only one" aligned
define void @src_dead_call_leaks_an_alloca(i8 %x) {
  %a = alloca i8
  %unused = call i1 @inspect(ptr %a)
  call void @take(ptr null)
  ret void
}
define void @tgt_dead_call_leaks_an_alloca(i8 %x) {
  %a = alloca i8
  store i8 %x, ptr %a
  call void @take(ptr null)
  ret void
}

; expect: invalid
define i1 @src_live_call_reads_an_alloca(i8 noundef %x) {
  %a = alloca i8
  store i8 0, ptr %a
  %r = call i1 @inspect(ptr %a)
  ret i1 %r
}
define i1 @tgt_live_call_reads_an_alloca(i8 noundef %x) {
  %a = alloca i8
  store i8 %x, ptr %a
  %r = call i1 @inspect(ptr %a)
  ret i1 %r
}

; expect: unknown "repeating a call"
define void @src_write_is_hoisted(ptr noundef %p) {
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  call void @fill(ptr %p)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
define void @tgt_write_is_hoisted(ptr noundef %p) {
  call void @fill(ptr %p)
  ret void
}

; expect: invalid
define void @src_effect_is_hoisted(ptr noundef %p) {
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  call void @take(ptr %p)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
define void @tgt_effect_is_hoisted(ptr noundef %p) {
  call void @take(ptr %p)
  ret void
}

; A run that gives each alloca an address must not hold the functions to it.
; expect: valid
define ptr @src_returned_alloca_moves(i8 noundef %n, ptr %p) {
entry:
  %unused = alloca i8
  %a = alloca i8
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %same = icmp eq i8 %next, %n
  %r = select i1 %same, ptr %a, ptr %p
  ret ptr %r
}
define ptr @tgt_returned_alloca_moves(i8 noundef %n, ptr %p) {
  %a = alloca i8
  ret ptr %a
}

; No callee can find a pointer that only a private local holds.
; expect: unknown "escapes in only one"
define void @src_escape_is_delayed(ptr %p) {
  %a = alloca ptr
  store ptr %a, ptr %a
  call void @take(ptr %p)
  ret void
}
define void @tgt_escape_is_delayed(ptr %p) {
  %a = alloca ptr
  call void @take(ptr %p)
  store ptr %a, ptr %a
  ret void
}

; expect: invalid
define void @src_visible_escape_is_delayed(ptr %p) {
  %a = alloca ptr
  store ptr %a, ptr %p
  call void @take(ptr %p)
  ret void
}
define void @tgt_visible_escape_is_delayed(ptr %p) {
  %a = alloca ptr
  call void @take(ptr %p)
  store ptr %a, ptr %p
  ret void
}

; expect: unknown "undef pointer"
define void @src_undef_is_captured(ptr captures(provenance) %p) {
  call void @take(ptr %p)
  store i8 0, ptr %p
  ret void
}
define void @tgt_undef_is_captured(ptr captures(provenance) %p) {
  call void @take(ptr captures(provenance) %p)
  store i8 0, ptr %p
  ret void
}

; The callee may synchronize before it initializes the byte.
; expect: unproved
define void @src_store_before_initializer(ptr noundef %p, i1 noundef %c) {
  br i1 %c, label %then, label %end
then:
  store i8 1, ptr @variable
  br label %end
end:
  call void @take(ptr initializes((0, 1)) @variable) nounwind
  ret void
}
define void @tgt_store_before_initializer(ptr noundef %p, i1 noundef %c) {
  %old = load i8, ptr @variable
  %new = select i1 %c, i8 1, i8 %old
  store i8 %new, ptr @variable
  call void @take(ptr initializes((0, 1)) @variable) nounwind
  ret void
}

; expect: unknown "the lifetime of an alloca"
define void @src_dead_argument(ptr %p) {
  %a = alloca i8
  call void @take(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @take(ptr %p)
  ret void
}
define void @tgt_dead_argument(ptr %p) {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @take(ptr %a)
  call void @take(ptr %p)
  ret void
}

; The target's numbers have moved by one, so its %1 is not the source's.
; expect: unknown "no counterpart" aligned
define void @src_renumbered_allocas(ptr %p) {
  %1 = alloca i32
  %2 = alloca i32
  call void @take(ptr %1)
  call void @take(ptr %2)
  ret void
}
define void @tgt_renumbered_allocas(ptr %p) {
  %1 = alloca i8
  %2 = alloca i32
  %3 = alloca i32
  call void @take(ptr %2)
  call void @take(ptr %3)
  ret void
}

; The callee writes to an alloca that is dead only in the target, and never reads it.
; expect: unproved
define void @src_dead_for_a_writer() {
  %a = alloca i8
  call void @fill(ptr %a)
  call void @take(ptr %a)
  ret void
}
define void @tgt_dead_for_a_writer() {
  %a = alloca i8
  call void @fill(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @take(ptr %a)
  ret void
}

; The fault to show is the added promise, whatever the callee would have read.
; expect: invalid "undefined"
define void @src_promises_not_to_read() {
  %a = alloca i8
  store i8 2, ptr %a
  call void @take(ptr %a)
  ret void
}
define void @tgt_promises_not_to_read() {
  %a = alloca i8
  call void @take(ptr %a) nounwind willreturn memory(errnomem: write)
  store i8 2, ptr %a
  ret void
}

; The target's call stands where the source's first does, and cannot see that the alloca is dead.
; expect: unproved
define void @src_dead_for_a_blind_callee() {
  %a = alloca i8
  call void @take(ptr writeonly %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  tail call void @take(ptr readnone %a)
  ret void
}
define void @tgt_dead_for_a_blind_callee() {
  %a = alloca i8
  call void @llvm.lifetime.end.p0(ptr %a)
  tail call void @take(ptr readnone %a)
  ret void
}

; The pointer is stored only in its own object, so the callee cannot find it there.
; expect: unproved
define void @src_stored_in_itself(ptr noalias %p) {
  store ptr %p, ptr %p
  call void @take(ptr null)
  store ptr %p, ptr %p
  ret void
}
define void @tgt_stored_in_itself(ptr noalias %p) {
  call void @take(ptr null)
  store ptr %p, ptr %p
  ret void
}

; If the two are equal, the byte that the target writes back is dead.
; expect: unproved
define void @src_dead_byte_written_back(ptr %p, ptr dead_on_return %q) {
  store i8 0, ptr %q
  ret void
}
define void @tgt_dead_byte_written_back(ptr %p, ptr dead_on_return %q) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

; The alloca holds its own address, which tells the callee no more than its argument does.
; expect: unproved
define void @src_alloca_stored_in_itself() {
  %a = alloca ptr
  store ptr %a, ptr %a
  call void @take(ptr readnone %a)
  ret void
}
define void @tgt_alloca_stored_in_itself() {
  %a = alloca ptr
  call void @take(ptr readnone %a)
  ret void
}

; Only the source's callee may write the local that the second one reads.
; expect: invalid
define i8 @src_initialized_for_one(ptr readonly %p) {
  %a = alloca [16 x i8], align 8
  %first = call i8 @inspect_local(ptr initializes((0, 2)) %a)
  %second = call i8 @inspect_local(ptr readnone %a)
  store i8 %second, ptr %p
  ret i8 %second
}
define i8 @tgt_initialized_for_one(ptr readonly %p) {
  %a = alloca [16 x i8], align 8
  %first = call i8 @inspect_local(ptr readonly initializes((0, 2)) %a)
  %second = call i8 @inspect_local(ptr readnone %a)
  store i8 %second, ptr %p
  ret i8 %second
}

declare i8 @inspect_local(ptr)

; What is writable through %q is dead, so the counterexample must be elsewhere.
; expect: unproved
define void @src_beside_dead_writable(ptr %p, ptr dead_on_return writable dereferenceable(2) %q, i8 %x) {
  store i8 1, ptr %p
  store i8 %x, ptr %p
  %v = load i8, ptr @read_back
  store i8 %v, ptr %p
  ret void
}
define void @tgt_beside_dead_writable(ptr %p, ptr dead_on_return writable dereferenceable(2) %q, i8 %x) {
  store i8 %x, ptr %p
  store i8 1, ptr %p
  %v = load i8, ptr @read_back
  store i8 %v, ptr %p
  ret void
}

@read_back = global [16 x i8] zeroinitializer

; What the first callee left may be poison, where the second one finds undef in the source.
; expect: unproved
define void @src_restarted_after_a_call() {
  %a = alloca [16 x i8]
  call void @llvm.lifetime.start.p0(ptr %a)
  %first = call i8 @inspect_local(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  %second = call i8 @inspect_local(ptr null)
  ret void
}
define void @tgt_restarted_after_a_call() {
  %a = alloca [16 x i8]
  call void @llvm.lifetime.start.p0(ptr %a)
  %first = call i8 @inspect_local(ptr %a)
  %second = call i8 @inspect_local(ptr null)
  ret void
}

declare void @writes_through(ptr)

; A callee that wrote through the pointer would have written through the poison.
; expect: unrefuted
define void @src_pointer_for_poison(ptr readonly %p) {
  call void @writes_through(ptr poison)
  ret void
}
define void @tgt_pointer_for_poison(ptr readonly %p) {
  call void @writes_through(ptr %p)
  ret void
}
