; The intrinsics of vectorized loops, and the targets' own selects.

; expect: valid
define <4 x i1> @src_lane_mask(i8 noundef %base, i8 noundef %n) {
  %m = call <4 x i1> @llvm.get.active.lane.mask(i8 %base, i8 %n)
  ret <4 x i1> %m
}
define <4 x i1> @tgt_lane_mask(i8 noundef %base, i8 noundef %n) {
  %b = insertelement <4 x i8> poison, i8 %base, i32 0
  %bs = shufflevector <4 x i8> %b, <4 x i8> poison, <4 x i32> zeroinitializer
  %l = insertelement <4 x i8> poison, i8 %n, i32 0
  %ls = shufflevector <4 x i8> %l, <4 x i8> poison, <4 x i32> zeroinitializer
  %i = call <4 x i8> @llvm.uadd.sat(<4 x i8> %bs, <4 x i8> <i8 0, i8 1, i8 2, i8 3>)
  %m = icmp ult <4 x i8> %i, %ls
  ret <4 x i1> %m
}

; expect: invalid
define i1 @src_lane_mask_wraps(i8 noundef %base, i8 noundef %n) {
  %m = call <4 x i1> @llvm.get.active.lane.mask(i8 %base, i8 %n)
  %r = extractelement <4 x i1> %m, i32 3
  ret i1 %r
}
define i1 @tgt_lane_mask_wraps(i8 noundef %base, i8 noundef %n) {
  %i = add i8 %base, 3
  %r = icmp ult i8 %i, %n
  ret i1 %r
}

; expect: valid
define i32 @src_length_of_few(i32 noundef %x) {
  %n = and i32 %x, 3
  %l = call i32 @llvm.experimental.get.vector.length(i32 %n, i32 4, i1 false)
  ret i32 %l
}
define i32 @tgt_length_of_few(i32 noundef %x) {
  %n = and i32 %x, 3
  ret i32 %n
}

; expect: unknown "fewer lanes"
define i32 @src_length_of_many(i32 noundef %n) {
  %l = call i32 @llvm.experimental.get.vector.length(i32 %n, i32 4, i1 false)
  ret i32 %l
}
define i32 @tgt_length_of_many(i32 noundef %n) {
  %l = call i32 @llvm.umin(i32 %n, i32 4)
  ret i32 %l
}

; expect: invalid
define i32 @src_length_is_capped(i32 noundef %n) {
  %l = call i32 @llvm.experimental.get.vector.length(i32 %n, i32 4, i1 false)
  ret i32 %l
}
define i32 @tgt_length_is_capped(i32 noundef %n) {
  ret i32 %n
}

; expect: valid
define <2 x i8> @src_merge(<2 x i1> %c, <2 x i8> %a, <2 x i8> %b) {
  %r = call <2 x i8> @llvm.vp.merge(<2 x i1> %c, <2 x i8> %a, <2 x i8> %b, i32 1)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_merge(<2 x i1> %c, <2 x i8> %a, <2 x i8> %b) {
  %m = insertelement <2 x i1> %c, i1 false, i32 1
  %r = select <2 x i1> %m, <2 x i8> %a, <2 x i8> %b
  ret <2 x i8> %r
}

; expect: valid
define <2 x i8> @src_select_to_merge(<2 x i1> %c, <2 x i8> %a, <2 x i8> %b, i32 noundef %n) {
  %r = call <2 x i8> @llvm.vp.select(<2 x i1> %c, <2 x i8> %a, <2 x i8> %b, i32 %n)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_select_to_merge(<2 x i1> %c, <2 x i8> %a, <2 x i8> %b, i32 noundef %n) {
  %r = call <2 x i8> @llvm.vp.merge(<2 x i1> %c, <2 x i8> %a, <2 x i8> %b, i32 %n)
  ret <2 x i8> %r
}

; expect: invalid "poison"
define <2 x i8> @src_merge_to_select(<2 x i1> %c, <2 x i8> %a, <2 x i8> %b) {
  %r = call <2 x i8> @llvm.vp.merge(<2 x i1> %c, <2 x i8> %a, <2 x i8> %b, i32 1)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_merge_to_select(<2 x i1> %c, <2 x i8> %a, <2 x i8> %b) {
  %r = call <2 x i8> @llvm.vp.select(<2 x i1> %c, <2 x i8> %a, <2 x i8> %b, i32 1)
  ret <2 x i8> %r
}

; expect: invalid "undefined"
define <2 x i8> @src_length_past_the_end(<2 x i8> %a, i32 noundef %n) {
  ret <2 x i8> poison
}
define <2 x i8> @tgt_length_past_the_end(<2 x i8> %a, i32 noundef %n) {
  %r = call <2 x i8> @llvm.vp.add(<2 x i8> %a, <2 x i8> %a, <2 x i1> splat (i1 true), i32 %n)
  ret <2 x i8> %r
}

; expect: invalid "undefined"
define <2 x i8> @src_division_unmasked(<2 x i8> noundef %a, <2 x i8> noundef %b) {
  %r = call <2 x i8> @llvm.vp.udiv(<2 x i8> %a, <2 x i8> %b, <2 x i1> splat (i1 true), i32 1)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_division_unmasked(<2 x i8> noundef %a, <2 x i8> noundef %b) {
  %r = udiv <2 x i8> %a, %b
  ret <2 x i8> %r
}

; expect: valid
define i8 @src_reduction(i8 %s, <4 x i8> %v) {
  %r = call i8 @llvm.vp.reduce.smin(i8 %s, <4 x i8> %v, <4 x i1> <i1 false, i1 true, i1 true, i1 true>, i32 2)
  ret i8 %r
}
define i8 @tgt_reduction(i8 %s, <4 x i8> %v) {
  %x = extractelement <4 x i8> %v, i32 1
  %r = call i8 @llvm.smin(i8 %s, i8 %x)
  ret i8 %r
}

; expect: valid
define i1 @src_empty_product(float noundef %s, <2 x float> %v) {
  %r = call float @llvm.vp.reduce.fmul(float %s, <2 x float> %v, <2 x i1> splat (i1 true), i32 0)
  %c = fcmp oeq float %r, 3.0
  ret i1 %c
}
define i1 @tgt_empty_product(float noundef %s, <2 x float> %v) {
  %c = fcmp oeq float %s, 3.0
  ret i1 %c
}

; expect: valid
define void @src_store_one_lane(ptr noundef %p, <2 x i8> noundef %v) {
  %x = extractelement <2 x i8> %v, i32 0
  store i8 %x, ptr %p
  ret void
}
define void @tgt_store_one_lane(ptr noundef %p, <2 x i8> noundef %v) {
  call void @llvm.vp.store(<2 x i8> %v, ptr align 1 %p, <2 x i1> splat (i1 true), i32 1)
  ret void
}

; expect: invalid "undefined"
define i8 @src_load_too_long(ptr noundef %p) {
  %x = load i8, ptr %p
  ret i8 %x
}
define i8 @tgt_load_too_long(ptr noundef %p) {
  %v = call <2 x i8> @llvm.vp.load(ptr align 1 %p, <2 x i1> splat (i1 true), i32 2)
  %x = extractelement <2 x i8> %v, i32 0
  ret i8 %x
}

; expect: valid
define <4 x i8> @src_shuffles(<4 x i8> %a, <4 x i8> %b) {
  %r = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 1, i32 4, i32 5, i32 poison>
  ret <4 x i8> %r
}
define <4 x i8> @tgt_shuffles(<4 x i8> %a, <4 x i8> %b) {
  %back = shufflevector <4 x i8> %a, <4 x i8> poison, <4 x i32> <i32 1, i32 0, i32 2, i32 3>
  %forth = call <4 x i8> @llvm.experimental.vp.reverse(<4 x i8> %back, <4 x i1> splat (i1 true), i32 2)
  %r = call <4 x i8> @llvm.experimental.vp.splice(<4 x i8> %forth, <4 x i8> %b, i32 -1, <4 x i1> splat (i1 true), i32 2, i32 3)
  ret <4 x i8> %r
}

; expect: invalid
define <4 x i8> @src_reverse_of_three(<4 x i8> %a, <4 x i8> %b) {
  %r = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 3, i32 4, i32 5, i32 poison>
  ret <4 x i8> %r
}
define <4 x i8> @tgt_reverse_of_three(<4 x i8> %a, <4 x i8> %b) {
  %back = call <4 x i8> @llvm.experimental.vp.reverse(<4 x i8> %a, <4 x i1> splat (i1 true), i32 3)
  %r = call <4 x i8> @llvm.experimental.vp.splice(<4 x i8> %back, <4 x i8> %b, i32 0, <4 x i1> splat (i1 true), i32 1, i32 3)
  ret <4 x i8> %r
}

; expect: valid
define <4 x i8> @src_splice(<4 x i8> %a, <4 x i8> %b) {
  %r = call <4 x i8> @llvm.vector.splice.right(<4 x i8> %a, <4 x i8> %b, i32 1)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_splice(<4 x i8> %a, <4 x i8> %b) {
  %r = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 3, i32 4, i32 5, i32 6>
  ret <4 x i8> %r
}

; expect: invalid
define <4 x i8> @src_splice_other_way(<4 x i8> %a, <4 x i8> %b) {
  %r = call <4 x i8> @llvm.vector.splice.right(<4 x i8> %a, <4 x i8> %b, i32 1)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_splice_other_way(<4 x i8> %a, <4 x i8> %b) {
  %r = call <4 x i8> @llvm.vector.splice.left(<4 x i8> %a, <4 x i8> %b, i32 1)
  ret <4 x i8> %r
}

; expect: valid
define <3 x i8> @src_interleaved(<2 x i8> %a, <2 x i8> %b, <2 x i8> %c) {
  %all = call <6 x i8> @llvm.vector.interleave3(<2 x i8> %a, <2 x i8> %b, <2 x i8> %c)
  %halves = call {<3 x i8>, <3 x i8>} @llvm.vector.deinterleave2(<6 x i8> %all)
  %r = extractvalue {<3 x i8>, <3 x i8>} %halves, 1
  ret <3 x i8> %r
}
define <3 x i8> @tgt_interleaved(<2 x i8> %a, <2 x i8> %b, <2 x i8> %c) {
  %two = shufflevector <2 x i8> %a, <2 x i8> %b, <3 x i32> <i32 2, i32 1, i32 poison>
  %last = extractelement <2 x i8> %c, i32 1
  %r = insertelement <3 x i8> %two, i8 %last, i32 2
  ret <3 x i8> %r
}

; expect: invalid
define <2 x i8> @src_interleaved_other_half(<2 x i8> %a, <2 x i8> %b) {
  %all = call <4 x i8> @llvm.vector.interleave2(<2 x i8> %a, <2 x i8> %b)
  %halves = call {<2 x i8>, <2 x i8>} @llvm.vector.deinterleave2(<4 x i8> %all)
  %r = extractvalue {<2 x i8>, <2 x i8>} %halves, 1
  ret <2 x i8> %r
}
define <2 x i8> @tgt_interleaved_other_half(<2 x i8> %a, <2 x i8> %b) {
  ret <2 x i8> %a
}

; expect: valid
define i8 @src_last_active(<4 x i8> noundef %v, <4 x i1> noundef %m) {
  %r = call i8 @llvm.experimental.vector.extract.last.active(<4 x i8> %v, <4 x i1> %m, i8 poison)
  ret i8 %r
}
define i8 @tgt_last_active(<4 x i8> noundef %v, <4 x i1> noundef %m) {
  %back = call <4 x i1> @llvm.vector.reverse(<4 x i1> %m)
  %zeros = call i8 @llvm.experimental.cttz.elts(<4 x i1> %back, i1 true)
  %at = sub i8 3, %zeros
  %r = extractelement <4 x i8> %v, i8 %at
  ret i8 %r
}

; expect: invalid
define i8 @src_first_for_last(<4 x i8> noundef %v, <4 x i1> noundef %m) {
  %r = call i8 @llvm.experimental.vector.extract.last.active(<4 x i8> %v, <4 x i1> %m, i8 poison)
  ret i8 %r
}
define i8 @tgt_first_for_last(<4 x i8> noundef %v, <4 x i1> noundef %m) {
  %at = call i8 @llvm.experimental.cttz.elts(<4 x i1> %m, i1 true)
  %r = extractelement <4 x i8> %v, i8 %at
  ret i8 %r
}

; expect: valid
define <2 x double> @src_blend(<2 x double> %a, <2 x double> %b, <2 x i1> %c) {
  %wide = sext <2 x i1> %c to <2 x i64>
  %m = bitcast <2 x i64> %wide to <2 x double>
  %r = call <2 x double> @llvm.x86.sse41.blendvpd(<2 x double> %a, <2 x double> %b, <2 x double> %m)
  ret <2 x double> %r
}
define <2 x double> @tgt_blend(<2 x double> %a, <2 x double> %b, <2 x i1> %c) {
  %r = select <2 x i1> %c, <2 x double> %b, <2 x double> %a
  ret <2 x double> %r
}

; expect: valid
define <8 x i8> @src_bsl_to_select(<8 x i1> %c, <8 x i8> %a, <8 x i8> %b) {
  %m = sext <8 x i1> %c to <8 x i8>
  %r = call <8 x i8> @llvm.arm.neon.vbsl(<8 x i8> %m, <8 x i8> %a, <8 x i8> %b)
  ret <8 x i8> %r
}
define <8 x i8> @tgt_bsl_to_select(<8 x i1> %c, <8 x i8> %a, <8 x i8> %b) {
  %r = select <8 x i1> %c, <8 x i8> %a, <8 x i8> %b
  ret <8 x i8> %r
}

; expect: invalid "poison"
define <8 x i8> @src_select_to_bsl(<8 x i1> %c, <8 x i8> %a, <8 x i8> %b) {
  %r = select <8 x i1> %c, <8 x i8> %a, <8 x i8> %b
  ret <8 x i8> %r
}
define <8 x i8> @tgt_select_to_bsl(<8 x i1> %c, <8 x i8> %a, <8 x i8> %b) {
  %m = sext <8 x i1> %c to <8 x i8>
  %r = call <8 x i8> @llvm.arm.neon.vbsl(<8 x i8> %m, <8 x i8> %a, <8 x i8> %b)
  ret <8 x i8> %r
}

; expect: valid
define <vscale x 2 x i64> @src_sve_bsl(<vscale x 2 x i1> %c, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b) vscale_range(1,2) {
  %m = sext <vscale x 2 x i1> %c to <vscale x 2 x i64>
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.bsl(<vscale x 2 x i64> %a, <vscale x 2 x i64> %b, <vscale x 2 x i64> %m)
  ret <vscale x 2 x i64> %r
}
define <vscale x 2 x i64> @tgt_sve_bsl(<vscale x 2 x i1> %c, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b) vscale_range(1,2) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.sel(<vscale x 2 x i1> %c, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b)
  ret <vscale x 2 x i64> %r
}

; expect: invalid "at vscale 2"
define <vscale x 2 x i1> @src_sve_two_lanes() vscale_range(1,16) {
  %r = call <vscale x 2 x i1> @llvm.aarch64.sve.ptrue.nxv2i1(i32 2)
  ret <vscale x 2 x i1> %r
}
define <vscale x 2 x i1> @tgt_sve_two_lanes() vscale_range(1,16) {
  ret <vscale x 2 x i1> splat (i1 true)
}

; expect: valid
define <2 x i64> @src_shift_by_a_number(<2 x i64> %a, <2 x i64> %n) {
  %r = call <2 x i64> @llvm.x86.sse2.psrli.q(<2 x i64> %a, i32 47)
  ret <2 x i64> %r
}
define <2 x i64> @tgt_shift_by_a_number(<2 x i64> %a, <2 x i64> %n) {
  %r = lshr <2 x i64> %a, splat (i64 47)
  ret <2 x i64> %r
}

; expect: invalid
define <2 x i64> @src_shift_by_another_number(<2 x i64> %a, <2 x i64> %n) {
  %r = call <2 x i64> @llvm.x86.sse2.psrli.q(<2 x i64> %a, i32 47)
  ret <2 x i64> %r
}
define <2 x i64> @tgt_shift_by_another_number(<2 x i64> %a, <2 x i64> %n) {
  %r = lshr <2 x i64> %a, splat (i64 46)
  ret <2 x i64> %r
}

; expect: valid
define <8 x i16> @src_shift_all_out(<8 x i16> %a, <8 x i16> %n) {
  %r = call <8 x i16> @llvm.x86.sse2.pslli.w(<8 x i16> %a, i32 65537)
  ret <8 x i16> %r
}
define <8 x i16> @tgt_shift_all_out(<8 x i16> %a, <8 x i16> %n) {
  %r = and <8 x i16> %a, zeroinitializer
  ret <8 x i16> %r
}

; expect: invalid
define <8 x i16> @src_shift_count_is_not_cut(<8 x i16> %a, <8 x i16> %n) {
  %r = call <8 x i16> @llvm.x86.sse2.pslli.w(<8 x i16> %a, i32 65537)
  ret <8 x i16> %r
}
define <8 x i16> @tgt_shift_count_is_not_cut(<8 x i16> %a, <8 x i16> %n) {
  %r = shl <8 x i16> %a, splat (i16 1)
  ret <8 x i16> %r
}

; expect: valid
define <4 x i32> @src_shift_fills_with_the_sign(<4 x i32> %a, <4 x i32> %n) {
  %r = call <4 x i32> @llvm.x86.sse2.psrai.d(<4 x i32> %a, i32 40)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_shift_fills_with_the_sign(<4 x i32> %a, <4 x i32> %n) {
  %r = ashr <4 x i32> %a, splat (i32 31)
  ret <4 x i32> %r
}

; expect: valid
define <4 x i32> @src_shift_by_the_low_half(<4 x i32> %a, <4 x i32> %n) {
  %r = call <4 x i32> @llvm.x86.sse2.psrl.d(<4 x i32> %a, <4 x i32> <i32 3, i32 0, i32 poison, i32 9>)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_shift_by_the_low_half(<4 x i32> %a, <4 x i32> %n) {
  %r = lshr <4 x i32> %a, splat (i32 3)
  ret <4 x i32> %r
}

; expect: invalid
define <4 x i32> @src_shift_by_more_than_a_lane(<4 x i32> %a, <4 x i32> %n) {
  %r = call <4 x i32> @llvm.x86.sse2.psrl.d(<4 x i32> %a, <4 x i32> <i32 3, i32 1, i32 0, i32 0>)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_shift_by_more_than_a_lane(<4 x i32> %a, <4 x i32> %n) {
  %r = lshr <4 x i32> %a, splat (i32 3)
  ret <4 x i32> %r
}

; expect: valid
define <4 x i32> @src_shift_each_lane(<4 x i32> %a, <4 x i32> %n) {
  %r = call <4 x i32> @llvm.x86.avx2.psrav.d(<4 x i32> %a, <4 x i32> <i32 1, i32 2, i32 32, i32 -1>)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_shift_each_lane(<4 x i32> %a, <4 x i32> %n) {
  %r = ashr <4 x i32> %a, <i32 1, i32 2, i32 31, i32 31>
  ret <4 x i32> %r
}

; expect: invalid
define <4 x i32> @src_shift_by_any_count(<4 x i32> %a, <4 x i32> %n) {
  %r = call <4 x i32> @llvm.x86.avx2.psllv.d(<4 x i32> %a, <4 x i32> %n)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_shift_by_any_count(<4 x i32> %a, <4 x i32> %n) {
  %r = shl <4 x i32> %a, %n
  ret <4 x i32> %r
}
