import { createHash } from 'node:crypto';

/**
 * The names under which the module exports a kernel: one, or those for f32 and f64. They are short,
 * since a bundle holds each twice, and depend on nothing but the kernel's own name.
 */
export function exportedNames({ name, generic }) {
  const digest = createHash('sha256').update(name).digest('base64url');
  const short = `k${digest.slice(0, 4).replaceAll('-', '$')}`;
  return generic ? [`${short}4`, `${short}8`] : [short];
}

/** WASM cannot export a generic function, so each is wrapped once for each precision. */
function wrapper({ name, parameters, result }, precision, exported) {
  const concrete = (type) => type.replace(/\bT\b/, precision);
  const declared = parameters.map(({ name, type }) => `${name}: ${concrete(type)}`);
  const call = `${name}<${precision}>(${parameters.map(({ name }) => name).join(', ')})`;
  const body = result === 'void' ? call : `return ${call}`;
  const own = `${name}_${precision}`;
  return `function ${own}(${declared.join(', ')}): ${concrete(result)} { ${body}; }
export { ${own} as ${exported} };`;
}

/** The AssemblyScript entry file that exports every kernel. */
export function assemblyEntry(kernels) {
  const lines = kernels.flatMap((kernel) => {
    const from = `from '../${kernel.file.replace(/\.ts$/, '')}';`;
    const names = exportedNames(kernel);
    return kernel.generic
      ? [
          `import { ${kernel.name} } ${from}`,
          wrapper(kernel, 'f32', names[0]),
          wrapper(kernel, 'f64', names[1]),
        ]
      : [`export { ${kernel.name} as ${names[0]} } ${from}`];
  });
  return [`import { Length, Ptr } from '../assembly/wasm/types';`, ...lines, ''].join('\n');
}
