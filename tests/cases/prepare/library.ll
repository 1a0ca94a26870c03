; Calls of the C library that become plainer ones.

target triple = "x86_64-unknown-linux-gnu"
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64)
declare noalias ptr @realloc(ptr, i64)
declare noalias ptr @malloc(i64)

; expect: valid
define i1 @src_equality(ptr %p, ptr %q, i64 %n) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 %n)
  %z = icmp eq i32 %r, 0
  ret i1 %z
}
define i1 @tgt_equality(ptr %p, ptr %q, i64 %n) {
  %r = call i32 @bcmp(ptr %p, ptr %q, i64 %n)
  %z = icmp eq i32 %r, 0
  ret i1 %z
}

; expect: unproved
define i1 @src_order(ptr %p, ptr %q, i64 %n) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 %n)
  %z = icmp slt i32 %r, 0
  ret i1 %z
}
define i1 @tgt_order(ptr %p, ptr %q, i64 %n) {
  %r = call i32 @bcmp(ptr %p, ptr %q, i64 %n)
  %z = icmp slt i32 %r, 0
  ret i1 %z
}

; expect: valid
define ptr @src_realloc_of_null(ptr %p, i64 noundef %n) {
  %r = call ptr @realloc(ptr null, i64 %n)
  ret ptr %r
}
define ptr @tgt_realloc_of_null(ptr %p, i64 noundef %n) {
  %r = call ptr @malloc(i64 %n)
  ret ptr %r
}

; expect: unproved
define ptr @src_realloc_of_an_object(ptr %p, i64 noundef %n) {
  %r = call ptr @realloc(ptr %p, i64 %n)
  ret ptr %r
}
define ptr @tgt_realloc_of_an_object(ptr %p, i64 noundef %n) {
  %r = call ptr @malloc(i64 %n)
  ret ptr %r
}

declare i32 @sprintf(ptr, ptr, ...)
declare i32 @snprintf(ptr, i64, ptr, ...)

; A string has at least its terminator.
; expect: valid
define i32 @src_printed(ptr %to, ptr %format) {
  %r = call i32 (ptr, ptr, ...) @sprintf(ptr %to, ptr %format)
  ret i32 %r
}
define i32 @tgt_printed(ptr %to, ptr %format) {
  %r = call i32 (ptr, ptr, ...) @sprintf(ptr nonnull dereferenceable(1) %to, ptr nonnull dereferenceable(1) %format)
  ret i32 %r
}

; expect: unproved
define i32 @src_printed_longer(ptr %to, ptr %format) {
  %r = call i32 (ptr, ptr, ...) @sprintf(ptr %to, ptr %format)
  ret i32 %r
}
define i32 @tgt_printed_longer(ptr %to, ptr %format) {
  %r = call i32 (ptr, ptr, ...) @sprintf(ptr nonnull dereferenceable(2) %to, ptr nonnull dereferenceable(1) %format)
  ret i32 %r
}

; expect: unproved
define i32 @src_printed_by_another(ptr %to, ptr %format) {
  %r = call i32 (ptr, ptr, ...) @sprintf(ptr %to, ptr %format) nobuiltin
  ret i32 %r
}
define i32 @tgt_printed_by_another(ptr %to, ptr %format) {
  %r = call i32 (ptr, ptr, ...) @sprintf(ptr nonnull dereferenceable(1) %to, ptr nonnull dereferenceable(1) %format) nobuiltin
  ret i32 %r
}

; expect: unproved
define i32 @src_printed_at_null(ptr %to, ptr %format) null_pointer_is_valid {
  %r = call i32 (ptr, ptr, ...) @sprintf(ptr %to, ptr %format)
  ret i32 %r
}
define i32 @tgt_printed_at_null(ptr %to, ptr %format) null_pointer_is_valid {
  %r = call i32 (ptr, ptr, ...) @sprintf(ptr nonnull dereferenceable(1) %to, ptr nonnull dereferenceable(1) %format)
  ret i32 %r
}

; expect: valid
define i32 @src_printed_within(ptr %to, i64 %size, ptr %format) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %to, i64 8, ptr %format)
  ret i32 %r
}
define i32 @tgt_printed_within(ptr %to, i64 %size, ptr %format) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr nonnull dereferenceable(1) %to, i64 8, ptr %format)
  ret i32 %r
}

; expect: unproved
define i32 @src_printed_within_nothing(ptr %to, i64 %size, ptr %format) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %to, i64 0, ptr %format)
  ret i32 %r
}
define i32 @tgt_printed_within_nothing(ptr %to, i64 %size, ptr %format) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr nonnull dereferenceable(1) %to, i64 0, ptr %format)
  ret i32 %r
}

; expect: unproved
define i32 @src_printed_within_any_size(ptr %to, i64 %size, ptr %format) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %to, i64 %size, ptr %format)
  ret i32 %r
}
define i32 @tgt_printed_within_any_size(ptr %to, i64 %size, ptr %format) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr nonnull dereferenceable(1) %to, i64 %size, ptr %format)
  ret i32 %r
}

declare i64 @strtol(ptr, ptr, i32)

; With nowhere to say where the number ends, no pointer is kept.
; expect: valid
define i64 @src_parsed(ptr %s, ptr %end) {
  %n = call i64 @strtol(ptr %s, ptr null, i32 10)
  ret i64 %n
}
define i64 @tgt_parsed(ptr %s, ptr %end) {
  %n = call i64 @strtol(ptr captures(none) %s, ptr null, i32 10)
  ret i64 %n
}

; expect: unproved
define i64 @src_parsed_with_an_end(ptr %s, ptr %end) {
  %n = call i64 @strtol(ptr %s, ptr %end, i32 10)
  ret i64 %n
}
define i64 @tgt_parsed_with_an_end(ptr %s, ptr %end) {
  %n = call i64 @strtol(ptr captures(none) %s, ptr %end, i32 10)
  ret i64 %n
}

declare double @sqrt(double)
declare float @sqrtf(float)

; expect: valid
define float @src_narrow_root(float noundef %x, float noundef %y) {
  %w = fpext float %x to double
  %d = call double @sqrt(double %w)
  %r = fptrunc double %d to float
  ret float %r
}
define float @tgt_narrow_root(float noundef %x, float noundef %y) {
  %r = call float @sqrtf(float %x)
  ret float %r
}

; expect: unproved
define float @src_root_of_another(float noundef %x, float noundef %y) {
  %w = fpext float %x to double
  %d = call double @sqrt(double %w)
  %r = fptrunc double %d to float
  ret float %r
}
define float @tgt_root_of_another(float noundef %x, float noundef %y) {
  %r = call float @sqrtf(float %y)
  ret float %r
}

; expect: unproved
define double @src_wide_root_is_used(float noundef %x, float noundef %y) {
  %w = fpext float %x to double
  %d = call double @sqrt(double %w)
  %r = fptrunc double %d to float
  ret double %d
}
define double @tgt_wide_root_is_used(float noundef %x, float noundef %y) {
  %r = call float @sqrtf(float %x)
  %d = fpext float %r to double
  ret double %d
}

; expect: unproved
define float @src_root_of_a_double(double noundef %x) {
  %d = call double @sqrt(double %x)
  %r = fptrunc double %d to float
  ret float %r
}
define float @tgt_root_of_a_double(double noundef %x) {
  %n = fptrunc double %x to float
  %r = call float @sqrtf(float %n)
  ret float %r
}
