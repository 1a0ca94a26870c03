; An allocation that nobody else sees may be left out.

@g = global ptr null
declare noalias ptr @malloc(i64)
declare void @free(ptr)

; expect: valid
define i8 @src_elided(i8 %x) {
  %m = call ptr @malloc(i64 4)
  store i8 %x, ptr %m
  %v = load i8, ptr %m
  call void @free(ptr %m)
  ret i8 %v
}
define i8 @tgt_elided(i8 %x) {
  ret i8 %x
}

; expect: unknown
define i8 @src_other_value(i8 %x) {
  %m = call ptr @malloc(i64 4)
  store i8 %x, ptr %m
  %v = load i8, ptr %m
  call void @free(ptr %m)
  ret i8 %v
}
define i8 @tgt_other_value(i8 %x) {
  ret i8 0
}

; expect: unknown
define i8 @src_escapes(i8 %x) {
  %m = call ptr @malloc(i64 4)
  store i8 %x, ptr %m
  %v = load i8, ptr %m
  store ptr %m, ptr @g
  ret i8 %v
}
define i8 @tgt_escapes(i8 %x) {
  store ptr null, ptr @g
  ret i8 %x
}

; expect: unknown
define i8 @src_frees_another(i8 %x, ptr %p) {
  %m = call ptr @malloc(i64 4)
  store i8 %x, ptr %m
  %v = load i8, ptr %m
  call void @free(ptr %p)
  ret i8 %v
}
define i8 @tgt_frees_another(i8 %x, ptr %p) {
  ret i8 %x
}

declare ptr @allocate(i64, i64, i64 allocalign) allocsize(0, 1)

; What allocsize and allocalign say of a result.
; expect: valid
define ptr @src_sized() {
  %r = call ptr @allocate(i64 3, i64 4, i64 8)
  ret ptr %r
}
define ptr @tgt_sized() {
  %r = call align 8 dereferenceable_or_null(12) ptr @allocate(i64 3, i64 4, i64 8)
  ret ptr %r
}

; expect: unproved
define ptr @src_sized_larger() {
  %r = call ptr @allocate(i64 3, i64 4, i64 8)
  ret ptr %r
}
define ptr @tgt_sized_larger() {
  %r = call dereferenceable_or_null(13) ptr @allocate(i64 3, i64 4, i64 8)
  ret ptr %r
}

; expect: unproved
define ptr @src_sized_more_aligned() {
  %r = call ptr @allocate(i64 3, i64 4, i64 8)
  ret ptr %r
}
define ptr @tgt_sized_more_aligned() {
  %r = call align 16 ptr @allocate(i64 3, i64 4, i64 8)
  ret ptr %r
}

; expect: unproved
define ptr @src_sized_never_null() {
  %r = call ptr @allocate(i64 3, i64 4, i64 8)
  ret ptr %r
}
define ptr @tgt_sized_never_null() {
  %r = call dereferenceable(12) ptr @allocate(i64 3, i64 4, i64 8)
  ret ptr %r
}

; expect: unproved
define ptr @src_sized_null_is_poison() {
  %r = call nonnull ptr @allocate(i64 3, i64 4, i64 8)
  ret ptr %r
}
define ptr @tgt_sized_null_is_poison() {
  %r = call nonnull dereferenceable(12) ptr @allocate(i64 3, i64 4, i64 8)
  ret ptr %r
}
