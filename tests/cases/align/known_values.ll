; Values that an optimizer knows without computing or loading them, each beside a twin that it cannot.

declare void @use(i32)
declare void @take(ptr)
declare i32 @get()
declare ptr @make()
@table = constant [4 x i16] [i16 1, i16 4, i16 6, i16 9]

; expect: valid method=align
define void @src_equal_numbers() {
entry:
  %x = call i32 @get()
  %y = call i32 @get()
  %c = icmp eq i32 %x, %y
  br i1 %c, label %end, label %other
other:
  call void @use(i32 0)
  br label %end
end:
  %r = phi i32 [ %y, %entry ], [ 7, %other ]
  call void @use(i32 %r)
  ret void
}
define void @tgt_equal_numbers() {
entry:
  %x = call i32 @get()
  %y = call i32 @get()
  %c = icmp eq i32 %x, %y
  br i1 %c, label %end, label %other
other:
  call void @use(i32 0)
  br label %end
end:
  %r = phi i32 [ %x, %entry ], [ 7, %other ]
  call void @use(i32 %r)
  ret void
}

; expect: unproved
define void @src_unequal_numbers() {
entry:
  %x = call i32 @get()
  %y = call i32 @get()
  %c = icmp ne i32 %x, %y
  br i1 %c, label %end, label %other
other:
  call void @use(i32 0)
  br label %end
end:
  %r = phi i32 [ %y, %entry ], [ 7, %other ]
  call void @use(i32 %r)
  ret void
}
define void @tgt_unequal_numbers() {
entry:
  %x = call i32 @get()
  %y = call i32 @get()
  %c = icmp ne i32 %x, %y
  br i1 %c, label %end, label %other
other:
  call void @use(i32 0)
  br label %end
end:
  %r = phi i32 [ %x, %entry ], [ 7, %other ]
  call void @use(i32 %r)
  ret void
}

; expect: valid method=align
define void @src_equal_pointers_into_one_object(ptr %p, ptr %q, i64 %i, i64 %j) {
entry:
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %p, i64 %j
  %c = icmp eq ptr %a, %b
  br i1 %c, label %same, label %end
same:
  call void @take(ptr %a)
  br label %end
end:
  ret void
}
define void @tgt_equal_pointers_into_one_object(ptr %p, ptr %q, i64 %i, i64 %j) {
entry:
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %p, i64 %j
  %c = icmp eq ptr %a, %b
  br i1 %c, label %same, label %end
same:
  call void @take(ptr %b)
  br label %end
end:
  ret void
}

; expect: unproved
define void @src_equal_pointers_into_two(ptr %p, ptr %q, i64 %i, i64 %j) {
entry:
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %j
  %c = icmp eq ptr %a, %b
  br i1 %c, label %same, label %end
same:
  call void @take(ptr %a)
  br label %end
end:
  ret void
}
define void @tgt_equal_pointers_into_two(ptr %p, ptr %q, i64 %i, i64 %j) {
entry:
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %j
  %c = icmp eq ptr %a, %b
  br i1 %c, label %same, label %end
same:
  call void @take(ptr %b)
  br label %end
end:
  ret void
}

; expect: valid method=align
define void @src_equal_addresses(ptr %p, ptr %q) {
entry:
  %c = icmp eq ptr %p, %q
  br i1 %c, label %same, label %end
same:
  %n = ptrtoint ptr %p to i64
  %m = mul i64 %n, %n
  %t = trunc i64 %m to i32
  call void @use(i32 %t)
  br label %end
end:
  ret void
}
define void @tgt_equal_addresses(ptr %p, ptr %q) {
entry:
  %c = icmp eq ptr %p, %q
  br i1 %c, label %same, label %end
same:
  %n = ptrtoint ptr %q to i64
  %m = mul i64 %n, %n
  %t = trunc i64 %m to i32
  call void @use(i32 %t)
  br label %end
end:
  ret void
}

; The branch shows that no byte of the word is poison.
; expect: valid method=align
define void @src_byte_of_a_word(ptr %p, i32 %x) {
entry:
  %word = load i32, ptr %p
  %c = icmp eq i32 %word, 0
  br i1 %c, label %end, label %more
more:
  %q = getelementptr i8, ptr %p, i64 1
  %b = load i8, ptr %q
  %z = zext i8 %b to i32
  call void @use(i32 %z)
  br label %end
end:
  ret void
}
define void @tgt_byte_of_a_word(ptr %p, i32 %x) {
entry:
  %word = load i32, ptr %p
  %c = icmp eq i32 %word, 0
  br i1 %c, label %end, label %more
more:
  %s = lshr i32 %word, 8
  %b = trunc i32 %s to i8
  %z = zext i8 %b to i32
  call void @use(i32 %z)
  br label %end
end:
  ret void
}

; expect: unproved
define void @src_byte_of_any_word(ptr %p, i32 %x) {
entry:
  %word = load i32, ptr %p
  %c = icmp eq i32 %x, 0
  br i1 %c, label %end, label %more
more:
  %q = getelementptr i8, ptr %p, i64 1
  %b = load i8, ptr %q
  %z = zext i8 %b to i32
  call void @use(i32 %z)
  br label %end
end:
  ret void
}
define void @tgt_byte_of_any_word(ptr %p, i32 %x) {
entry:
  %word = load i32, ptr %p
  %c = icmp eq i32 %x, 0
  br i1 %c, label %end, label %more
more:
  %s = lshr i32 %word, 8
  %b = trunc i32 %s to i8
  %z = zext i8 %b to i32
  call void @use(i32 %z)
  br label %end
end:
  ret void
}

; expect: unproved
define void @src_another_byte(ptr %p, i32 %x) {
entry:
  %word = load i32, ptr %p
  %c = icmp eq i32 %word, 0
  br i1 %c, label %end, label %more
more:
  %q = getelementptr i8, ptr %p, i64 1
  %b = load i8, ptr %q
  %z = zext i8 %b to i32
  call void @use(i32 %z)
  br label %end
end:
  ret void
}
define void @tgt_another_byte(ptr %p, i32 %x) {
entry:
  %word = load i32, ptr %p
  %c = icmp eq i32 %word, 0
  br i1 %c, label %end, label %more
more:
  %s = lshr i32 %word, 16
  %b = trunc i32 %s to i8
  %z = zext i8 %b to i32
  call void @use(i32 %z)
  br label %end
end:
  ret void
}

; expect: valid method=align
define void @src_load_of_a_choice(ptr %p, ptr %q, i1 %c) {
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  %s = select i1 %c, ptr %p, ptr %q
  %v = load i32, ptr %s
  call void @use(i32 %v)
  ret void
}
define void @tgt_load_of_a_choice(ptr %p, ptr %q, i1 %c) {
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  %v = select i1 %c, i32 %a, i32 %b
  call void @use(i32 %v)
  ret void
}

; expect: unproved
define void @src_load_of_the_other_choice(ptr %p, ptr %q, i1 %c) {
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  %s = select i1 %c, ptr %p, ptr %q
  %v = load i32, ptr %s
  call void @use(i32 %v)
  ret void
}
define void @tgt_load_of_the_other_choice(ptr %p, ptr %q, i1 %c) {
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  %v = select i1 %c, i32 %b, i32 %a
  call void @use(i32 %v)
  ret void
}

; expect: valid method=align
define void @src_choice_of_one_field(ptr %p, ptr %q, i1 noundef %c) {
  %s = select i1 %c, ptr %p, ptr %q
  %f = getelementptr i8, ptr %s, i64 4
  store i32 9, ptr %f
  %a = getelementptr i8, ptr %p, i64 4
  %b = getelementptr i8, ptr %q, i64 4
  %t = select i1 %c, ptr %a, ptr %b
  %v = load i32, ptr %t
  call void @use(i32 %v)
  ret void
}
define void @tgt_choice_of_one_field(ptr %p, ptr %q, i1 noundef %c) {
  %s = select i1 %c, ptr %p, ptr %q
  %f = getelementptr i8, ptr %s, i64 4
  store i32 9, ptr %f
  call void @use(i32 9)
  ret void
}

; expect: unproved
define void @src_choice_of_two_fields(ptr %p, ptr %q, i1 noundef %c) {
  %s = select i1 %c, ptr %p, ptr %q
  %f = getelementptr i8, ptr %s, i64 4
  store i32 9, ptr %f
  %a = getelementptr i8, ptr %p, i64 4
  %b = getelementptr i8, ptr %q, i64 8
  %t = select i1 %c, ptr %a, ptr %b
  %v = load i32, ptr %t
  call void @use(i32 %v)
  ret void
}
define void @tgt_choice_of_two_fields(ptr %p, ptr %q, i1 noundef %c) {
  %s = select i1 %c, ptr %p, ptr %q
  %f = getelementptr i8, ptr %s, i64 4
  store i32 9, ptr %f
  call void @use(i32 9)
  ret void
}

; expect: valid method=align
define void @src_entry_of_a_table(i32 noundef %i) {
  %n = zext i32 %i to i64
  %t = getelementptr i8, ptr @table, i64 0
  %e = getelementptr inbounds i16, ptr %t, i64 %n
  %v = load i16, ptr %e
  %c = icmp eq i16 %v, 9
  %z = zext i1 %c to i32
  call void @use(i32 %z)
  ret void
}
define void @tgt_entry_of_a_table(i32 noundef %i) {
  %c = icmp eq i32 %i, 3
  %z = zext i1 %c to i32
  call void @use(i32 %z)
  ret void
}

; expect: unproved
define void @src_another_entry(i32 noundef %i) {
  %n = zext i32 %i to i64
  %t = getelementptr i8, ptr @table, i64 0
  %e = getelementptr inbounds i16, ptr %t, i64 %n
  %v = load i16, ptr %e
  %c = icmp eq i16 %v, 9
  %z = zext i1 %c to i32
  call void @use(i32 %z)
  ret void
}
define void @tgt_another_entry(i32 noundef %i) {
  %c = icmp eq i32 %i, 2
  %z = zext i1 %c to i32
  call void @use(i32 %z)
  ret void
}

; expect: valid method=align
define void @src_field_of_a_table(i32 noundef %i) {
  %n = zext i32 %i to i64
  %t = getelementptr i8, ptr @table, i64 2
  %e = getelementptr inbounds i32, ptr %t, i64 %n
  %v = load i16, ptr %e
  %c = icmp eq i16 %v, 9
  %z = zext i1 %c to i32
  call void @use(i32 %z)
  ret void
}
define void @tgt_field_of_a_table(i32 noundef %i) {
  %c = icmp eq i32 %i, 1
  %z = zext i1 %c to i32
  call void @use(i32 %z)
  ret void
}

; expect: unproved
define void @src_another_field(i32 noundef %i) {
  %n = zext i32 %i to i64
  %t = getelementptr i8, ptr @table, i64 0
  %e = getelementptr inbounds i32, ptr %t, i64 %n
  %v = load i16, ptr %e
  %c = icmp eq i16 %v, 9
  %z = zext i1 %c to i32
  call void @use(i32 %z)
  ret void
}
define void @tgt_another_field(i32 noundef %i) {
  %c = icmp eq i32 %i, 1
  %z = zext i1 %c to i32
  call void @use(i32 %z)
  ret void
}

; expect: valid method=align
define void @src_only_the_address_is_known() {
  %a = alloca i32
  call void @take(ptr captures(address) %a)
  %v = load i32, ptr %a
  call void @use(i32 0)
  %w = load i32, ptr %a
  call void @use(i32 %w)
  ret void
}
define void @tgt_only_the_address_is_known() {
  %a = alloca i32
  call void @take(ptr captures(address) %a)
  %v = load i32, ptr %a
  call void @use(i32 0)
  call void @use(i32 %v)
  ret void
}

; expect: unproved
define void @src_the_provenance_is_known() {
  %a = alloca i32
  call void @take(ptr captures(address, provenance) %a)
  %v = load i32, ptr %a
  call void @use(i32 0)
  %w = load i32, ptr %a
  call void @use(i32 %w)
  ret void
}
define void @tgt_the_provenance_is_known() {
  %a = alloca i32
  call void @take(ptr captures(address, provenance) %a)
  %v = load i32, ptr %a
  call void @use(i32 0)
  call void @use(i32 %v)
  ret void
}

; expect: valid method=align
define void @src_new_or_null(ptr %p, i1 noundef %c, i64 %i) {
  %new = call noalias ptr @make()
  %v = load i32, ptr %p
  %s = select i1 %c, ptr %new, ptr null
  %e = getelementptr i8, ptr %s, i64 %i
  store i8 1, ptr %e
  %w = load i32, ptr %p
  call void @use(i32 %w)
  ret void
}
define void @tgt_new_or_null(ptr %p, i1 noundef %c, i64 %i) {
  %new = call noalias ptr @make()
  %v = load i32, ptr %p
  %s = select i1 %c, ptr %new, ptr null
  %e = getelementptr i8, ptr %s, i64 %i
  store i8 1, ptr %e
  call void @use(i32 %v)
  ret void
}

; expect: unproved
define void @src_new_or_a_valid_null(ptr %p, i1 noundef %c, i64 %i) null_pointer_is_valid {
  %new = call noalias ptr @make()
  %v = load i32, ptr %p
  %s = select i1 %c, ptr %new, ptr null
  %e = getelementptr i8, ptr %s, i64 %i
  store i8 1, ptr %e
  %w = load i32, ptr %p
  call void @use(i32 %w)
  ret void
}
define void @tgt_new_or_a_valid_null(ptr %p, i1 noundef %c, i64 %i) null_pointer_is_valid {
  %new = call noalias ptr @make()
  %v = load i32, ptr %p
  %s = select i1 %c, ptr %new, ptr null
  %e = getelementptr i8, ptr %s, i64 %i
  store i8 1, ptr %e
  call void @use(i32 %v)
  ret void
}

; expect: valid method=align
define void @src_load_after_a_shorter_fill(ptr %p, ptr %q) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 56, i1 false)
  store i32 5, ptr %p
  %v = load i32, ptr %q
  call void @use(i32 %v)
  ret void
}
define void @tgt_load_after_a_shorter_fill(ptr %p, ptr %q) {
  %r = getelementptr i8, ptr %p, i64 4
  call void @llvm.memset.p0.i64(ptr %r, i8 0, i64 52, i1 false)
  store i32 5, ptr %p
  %v = load i32, ptr %q
  call void @use(i32 %v)
  ret void
}

; expect: unproved
define void @src_load_after_too_short_a_fill(ptr %p, ptr %q) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 56, i1 false)
  store i32 5, ptr %p
  %v = load i32, ptr %q
  call void @use(i32 %v)
  ret void
}
define void @tgt_load_after_too_short_a_fill(ptr %p, ptr %q) {
  %r = getelementptr i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr %r, i8 0, i64 48, i1 false)
  store i32 5, ptr %p
  %v = load i32, ptr %q
  call void @use(i32 %v)
  ret void
}

@words = constant [8 x i8] c"ab\00cdef\00"
@buffer = global [3 x i8] c"ab\00"
declare i64 @strlen(ptr) nounwind willreturn memory(argmem: read)

; expect: valid method=align
define i64 @src_length_of_a_constant() {
  %n = call i64 @strlen(ptr getelementptr (i8, ptr @words, i64 3))
  ret i64 %n
}
define i64 @tgt_length_of_a_constant() {
  ret i64 4
}

; expect: unproved
define i64 @src_length_past_the_end() {
  %n = call i64 @strlen(ptr @words)
  ret i64 %n
}
define i64 @tgt_length_past_the_end() {
  ret i64 7
}

; expect: unproved
define i64 @src_length_of_a_variable() {
  %n = call i64 @strlen(ptr @buffer)
  ret i64 %n
}
define i64 @tgt_length_of_a_variable() {
  ret i64 2
}

@missing = extern_weak global i8
@names = constant [2 x ptr] [ptr @words, ptr @buffer]
@names_and_null = constant [2 x ptr] [ptr @words, ptr null]
@names_and_weak = constant [2 x ptr] [ptr @words, ptr @missing]
@variable_names = global [2 x ptr] [ptr @words, ptr @buffer]
@none = constant <{ [4 x i8], [4 x i8], [4 x i8] }> <{ [4 x i8] zeroinitializer, [4 x i8] undef, [4 x i8] zeroinitializer }>

; expect: valid method=align
define void @src.table_of_names(i64 %i) {
  %at = getelementptr inbounds ptr, ptr @names, i64 %i
  %name = load ptr, ptr %at, align 1
  %none = icmp eq ptr %name, null
  br i1 %none, label %end, label %show
show:
  call void @take(ptr %name)
  br label %end
end:
  ret void
}
define void @tgt.table_of_names(i64 %i) {
  %at = getelementptr inbounds ptr, ptr @names, i64 %i
  %name = load ptr, ptr %at, align 1
  call void @take(ptr %name)
  ret void
}

; expect: unproved
define void @src.table_with_null(i64 %i) {
  %at = getelementptr inbounds ptr, ptr @names_and_null, i64 %i
  %name = load ptr, ptr %at, align 1
  %none = icmp eq ptr %name, null
  br i1 %none, label %end, label %show
show:
  call void @take(ptr %name)
  br label %end
end:
  ret void
}
define void @tgt.table_with_null(i64 %i) {
  %at = getelementptr inbounds ptr, ptr @names_and_null, i64 %i
  %name = load ptr, ptr %at, align 1
  call void @take(ptr %name)
  ret void
}

; expect: unproved
define void @src.table_with_a_weak_name(i64 %i) {
  %at = getelementptr inbounds ptr, ptr @names_and_weak, i64 %i
  %name = load ptr, ptr %at, align 1
  %none = icmp eq ptr %name, null
  br i1 %none, label %end, label %show
show:
  call void @take(ptr %name)
  br label %end
end:
  ret void
}
define void @tgt.table_with_a_weak_name(i64 %i) {
  %at = getelementptr inbounds ptr, ptr @names_and_weak, i64 %i
  %name = load ptr, ptr %at, align 1
  call void @take(ptr %name)
  ret void
}

; expect: unproved
define void @src.variable_table(i64 %i) {
  %at = getelementptr inbounds ptr, ptr @variable_names, i64 %i
  %name = load ptr, ptr %at, align 1
  %none = icmp eq ptr %name, null
  br i1 %none, label %end, label %show
show:
  call void @take(ptr %name)
  br label %end
end:
  ret void
}
define void @tgt.variable_table(i64 %i) {
  %at = getelementptr inbounds ptr, ptr @variable_names, i64 %i
  %name = load ptr, ptr %at, align 1
  call void @take(ptr %name)
  ret void
}

; expect: unproved
define void @src.between_entries(i64 %i) {
  %at = getelementptr inbounds i8, ptr @names, i64 %i
  %name = load ptr, ptr %at, align 1
  %none = icmp eq ptr %name, null
  br i1 %none, label %end, label %show
show:
  call void @take(ptr %name)
  br label %end
end:
  ret void
}
define void @tgt.between_entries(i64 %i) {
  %at = getelementptr inbounds i8, ptr @names, i64 %i
  %name = load ptr, ptr %at, align 1
  call void @take(ptr %name)
  ret void
}

; expect: valid method=align
define void @src.undef_field() {
  %v = load i32, ptr getelementptr inbounds (i8, ptr @none, i64 4), align 1
  call void @use(i32 %v)
  ret void
}
define void @tgt.undef_field() {
  call void @use(i32 undef)
  ret void
}

; expect: unproved
define void @src.partly_undef_field() {
  %v = load i32, ptr getelementptr inbounds (i8, ptr @none, i64 5), align 1
  call void @use(i32 %v)
  ret void
}
define void @tgt.partly_undef_field() {
  call void @use(i32 undef)
  ret void
}

@nothing = constant [9 x i8] c"\00\00\00\00\00\00\00\00\01"

; expect: valid method=align
define void @src.null_of_bytes() {
  %v = load ptr, ptr getelementptr inbounds (i8, ptr @nothing, i64 0), align 1
  call void @take(ptr %v)
  ret void
}
define void @tgt.null_of_bytes() {
  call void @take(ptr null)
  ret void
}

; expect: unproved
define void @src.nearly_null_of_bytes() {
  %v = load ptr, ptr getelementptr inbounds (i8, ptr @nothing, i64 1), align 1
  call void @take(ptr %v)
  ret void
}
define void @tgt.nearly_null_of_bytes() {
  call void @take(ptr null)
  ret void
}
