; REQUIRES: sanitizers
; The seeds are this module as an object, and pairs of images.
; RUN: rm -rf %t && mkdir %t
; RUN: llc -mtriple=x86_64-pc-linux-gnu -filetype=obj %s -o %t/object
; RUN: echo -n '|||' > %t/separator
; RUN: cd %S/Inputs/texts
; RUN: /bin/cat summary.json %t/separator summary.json > %t/summaries
; RUN: /bin/cat packed.json %t/separator packed.json > %t/packed
; RUN: /bin/cat uses.json %t/separator uses.json %t/separator %t/object > %t/uses
; RUN: cd %t && %fuzz(images) %t

@__slipstream_summary_0 = weak_odr hidden constant [26 x i8] c"{\22version\22:1,\22kernels\22:{}}"
@__slipstream_uses_0 = weak_odr hidden constant [31 x i8] c"{\22version\22:1,\22uses\22:{\22a\22:[\22\22]}}"
