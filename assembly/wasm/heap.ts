/** A block aligned to 16 bytes. Traps if the memory cannot grow. */
export function allocateBytes(bytes: usize): usize {
  return heap.alloc(bytes);
}

export function freeBytes(address: usize): void {
  heap.free(address);
}
