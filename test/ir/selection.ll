; `kernel=` and `skip=` match a function, function:line or a symbol.
; RUN: %nvptx %s > %t.ll
; DEFINE: %{opt} = %opt %t.ll %remarks -disable-output 2>&1
; DEFINE: %{lowered} = FileCheck %s --implicit-check-not=[Lowered] --check-prefixes
; RUN: %{opt} -passes=slipstream | %{lowered} COPY10,COPY20,SCALE
; RUN: %{opt} -passes='slipstream<kernel=copy>' | %{lowered} COPY10,COPY20
; RUN: %{opt} -passes='slipstream<kernel=copy:20>' | %{lowered} COPY20
; RUN: %{opt} -passes='slipstream<kernel=*_l10;kernel=ns::scale>' | %{lowered} COPY10,SCALE
; RUN: %{opt} -passes='slip-lower-kernels<skip=c*>' | %{lowered} SCALE
; RUN: %{opt} -passes='slipstream<skip=copy:10;kernel=copy>' | %{lowered} COPY20
; RUN: %{opt} -passes='default<O2>' -slipstream=skip=copy:10 -slipstream=skip=ns::scale | %{lowered} COPY20

; COPY10: 'copy:10' runs without the OpenMP runtime [Lowered]
; COPY20: 'copy:20' runs without the OpenMP runtime [Lowered]
; SCALE: 'ns::scale:30' runs without the OpenMP runtime [Lowered]

; RUN: %unchanged(slip-lower-kernels<kernel=cop>) && FileCheck %s --check-prefix=NONE < %t.remarks
; NONE-COUNT-3: because the 'kernel' or 'skip' parameter leaves it out; change that parameter [NotSelected]

; The pipeline leaves only a mark, which holds for later runs.
; RUN: %opt -passes='slipstream<kernel=cop>,slipstream' -S %t.ll | sed 's/ "slipstream-skipped"//' | diff %t.before -

define void @__omp_offloading_fe_2a_copy_l10() "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  ret void
}

define void @__omp_offloading_fe_2a_copy_l20() "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  ret void
}

define void @__omp_offloading_fe_2a__ZN2ns5scaleEPdi_l30() "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  ret void
}
