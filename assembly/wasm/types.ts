/** The address of an array of T. TypeScript passes a WasmArray. It need not be aligned. */
// eslint-disable-next-line @typescript-eslint/no-unused-vars -- T is read by the binding generator
export type Ptr<T> = usize;

/** The number of values in the kernel's first array. The binding fills it in. */
export type Length = i32;
