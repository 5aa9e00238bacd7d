import { exportedNames } from './assembly-entry.js';
import { partName } from './parts.js';

function declaration({ name, type, element }) {
  if (element) return `${name}: WasmArray<${element === 'T' ? 'Precision' : `'${element}'`}>`;
  return `${name}: ${type === 'bool' ? 'boolean' : 'number'}`;
}

function argument({ name, type, element }, parameters) {
  if (element) return `${name}.address(${element === 'T' ? 'kind' : `'${element}'`})`;
  if (type === 'Length') return `${parameters.find(({ element }) => element).name}.length`;
  return type === 'bool' ? `+${name}` : name;
}

function binding({ file, doc, name, generic, parameters, result }) {
  const lead = parameters.find(({ element }) => element === 'T');
  // Without an array to take its precision from, a generic function serves other kernels only.
  if (generic && !lead) return '';
  const declared = parameters.filter(({ type }) => type !== 'Length').map(declaration);
  const [raw, wide] = exportedNames({ name, generic }).map((each) => `${partName(file)}().${each}`);
  const target = generic ? `(kind === 'f32' ? ${raw} : ${wide})` : raw;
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

/** Only a file's own bindings mention its part, so a bundler drops the part with them. */
function loader(part) {
  return [
    `let loaded${part}: RawKernels | undefined;`,
    `const ${part} = (): RawKernels => (loaded${part} ??= loadPart(binary.${part}));\n`,
  ].join('\n');
}

/** The TypeScript module that calls every kernel with array handles in place of pointers. */
export function bindings(kernels) {
  const parts = new Set(kernels.filter(binding).map(({ file }) => partName(file)));
  return [
    '// Generated from assembly/ by scripts/build-kernels.js.',
    `import type { Precision } from '../../core/types.js';`,
    `import type { WasmArray } from '../array.js';`,
    `import { loadPart, type RawKernels } from '../module.js';`,
    `import * as binary from './binary.js';\n`,
    ...[...parts].map(loader),
    ...kernels.map(binding),
  ].join('\n');
}
