./jit
