; No triple, no signatures, and math by each of its three names.
@table.in.shared = internal addrspace(3) global [2 x float] undef

define ptx_kernel void @by_hand(ptr %out, float %x) {
  %whole = alloca float
  %a = call float @expf(float %x)
  %b = call float @__nv_powf(float %x, float 3.0)
  %c = call float @llvm.log2.f32(float %x)
  %part = call float @modff(float %a, ptr %whole)
  %d = load float, ptr %whole
  store float %b, ptr addrspace(3) @table.in.shared
  %e = load float, ptr addrspace(3) @table.in.shared
  %first = insertvalue [4 x float] poison, float %a, 0
  %second = insertvalue [4 x float] %first, float %e, 1
  %third = insertvalue [4 x float] %second, float %c, 2
  %all = insertvalue [4 x float] %third, float %d, 3
  store [4 x float] %all, ptr %out
  %again = load [4 x float], ptr %out
  store [4 x float] %again, ptr %out
  ret void
}

declare float @expf(float)
declare float @__nv_powf(float, float)
declare float @llvm.log2.f32(float)
declare float @modff(float, ptr)
