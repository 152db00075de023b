; Counts n turns, with a shuffle that a token ties to the loop.
define ptx_kernel void @tied(ptr %out, i32 %n) convergent {
entry:
  %start = call token @llvm.experimental.convergence.entry()
  br label %loop

loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %turn = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %start) ]
  %first = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %sum, i32 0, i32 31) [ "convergencectrl"(token %turn) ]
  %more = add i32 %first, 1
  %next = add nsw i32 %k, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit

exit:
  store i32 %more, ptr %out
  ret void
}

declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()
declare i32 @llvm.nvvm.shfl.sync.idx.i32(i32, i32, i32, i32)
