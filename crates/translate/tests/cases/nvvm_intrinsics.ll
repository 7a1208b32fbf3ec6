; from 22 to 7 nvvm arch=sm_90a cuda=12.9, 18 nvvm arch=sm_100a cuda=12.9, 22 nvvm arch=sm_100a cuda=13.5
; ptx: ldmatrix.sync.aligned.m8n8.x4.shared.b16
; ptx: mbarrier.test_wait.shared.b64
; ptx: cp.async.wait_group 3;
; ptx: .multicast::cluster
; ptx: wmma.load.a.sync.aligned.row.m16n16k16.global.f16
; ptx: shfl.sync.down.b32
; ptx: cvt.rzi.f32.f32
; ptx: stacksave.u64
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(3) %tile, i64 %state, float %x) {
  %stack = call ptr @llvm.stacksave()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %matrix = call { i32, i32, i32, i32 } @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x4.b16.p3(ptr addrspace(3) %tile)
  %ready = call i1 @llvm.nvvm.mbarrier.test.wait.shared(ptr addrspace(3) %tile, i64 %state)
  call void @llvm.nvvm.cp.async.wait.group(i32 3)
  %remote = addrspacecast ptr addrspace(3) %tile to ptr addrspace(7)
  call void @llvm.nvvm.cp.async.bulk.global.to.shared.cluster(ptr addrspace(7) %remote, ptr addrspace(3) %tile,
      ptr addrspace(1) %out, i32 16, i16 3, i64 0, i1 true, i1 false)
  %halves = call { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> }
      @llvm.nvvm.wmma.m16n16k16.load.a.row.f16.p1(ptr addrspace(1) %out)
  %half = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %halves, 7
  %whole = call float @llvm.trunc(float %x)
  %shuffled = call float @llvm.nvvm.shfl.sync.down.f32(i32 -1, float %whole, i32 %thread, i32 31)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store volatile { i32, i32, i32, i32 } %matrix, ptr addrspace(1) %out
  store volatile i1 %ready, ptr addrspace(1) %out
  store volatile <2 x half> %half, ptr addrspace(1) %out
  store volatile float %shuffled, ptr addrspace(1) %out
  call void @llvm.stackrestore(ptr %stack)
  ret void
}
