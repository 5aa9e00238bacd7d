function declaration({ name, type, element }) {
  if (element) return `${name}: WasmArray<${element === 'T' ? 'Precision' : `'${element}'`}>`;
  return `${name}: ${type === 'bool' ? 'boolean' : 'number'}`;
}

function argument({ name, type, element }, parameters) {
  if (element) return `${name}.address(${element === 'T' ? 'kind' : `'${element}'`})`;
  if (type === 'Length') return `${parameters.find(({ element }) => element).name}.length`;
  return type === 'bool' ? `+${name}` : name;
}

function binding({ doc, name, generic, parameters, result }) {
  const lead = parameters.find(({ element }) => element === 'T');
  // Without an array to take its precision from, a generic function serves other kernels only.
  if (generic && !lead) return '';
  const declared = parameters.filter(({ type }) => type !== 'Length').map(declaration);
  const target = generic
    ? `(kind === 'f32' ? wasm().${name}_f32 : wasm().${name}_f64)`
    : `wasm().${name}`;
  const call = `${target}(${parameters.map((each) => argument(each, parameters)).join(', ')})`;
  const [type, statement] = {
    void: ['void', call],
    bool: ['boolean', `return ${call} !== 0`],
  }[result] ?? ['number', `return ${call}`];
  return [
    `${doc}export function ${name}(${declared.join(', ')}): ${type} {`,
    ...(generic ? [`  const { kind } = ${lead.name};`] : []),
    `  ${statement};`,
    '}\n',
  ].join('\n');
}

/** The TypeScript module that calls every kernel with array handles in place of pointers. */
export function bindings(kernels) {
  return [
    '// Generated from assembly/ by scripts/build-kernels.js.',
    `import type { Precision } from '../../core/types.js';`,
    `import type { WasmArray } from '../array.js';`,
    `import { wasm } from '../module.js';\n`,
    ...kernels.map(binding),
  ].join('\n');
}
