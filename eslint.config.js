import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

// A folder of src/ may import only from earlier rows. Folders that share a row stay apart.
const LAYERS = [
  ['core'],
  ['wasm'],
  ['linalg'],
  ['transforms'],
  ['operators'],
  ['solvers'],
  ['camera'],
  ['imaging'],
  ['video', 'tracking', 'classification', 'adaptive', 'analysis'],
  ['io'],
  ['workers'],
  ['cli'],
];

const layerRules = LAYERS.flatMap((row, level) =>
  row.map((folder) => {
    const later = LAYERS.slice(level)
      .flat()
      .filter((other) => other !== folder);
    const patterns = [
      {
        regex: `^(\\.\\./)+(${later.join('|')})/`,
        message: `${folder}/ may import only from earlier layers.`,
      },
      { regex: '^node:', message: 'Only cli/ and io/zlib/node.ts may depend on Node.' },
    ];
    return {
      files: [`src/${folder}/**`],
      ignores: ['src/io/zlib/node.ts'],
      rules:
        folder === 'cli'
          ? {}
          : { 'no-restricted-imports': ['error', { patterns }], 'no-console': 'error' },
    };
  }),
);

// TypeScript's parser rejects a decorator on a function, so AssemblyScript is linted without them.
const withoutInline = {
  preprocess: (text) => [text.replaceAll('@inline', '       ')],
  postprocess: (messages) => messages.flat(),
};

export default defineConfig(
  { ignores: ['build', 'dist', 'out', 'src/wasm/generated', 'bench/peers/.env'] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: ['**/*.js'],
    languageOptions: {
      globals: { console: 'readonly', performance: 'readonly', process: 'readonly' },
    },
  },
  {
    // A user's programs: for a page, for a worker, and in CommonJS.
    files: ['test/runtimes/app/*.{js,cjs}'],
    rules: { 'no-undef': 'off', '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: ['src/**', 'playground/**/*.ts'],
    extends: [typescript.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    // A seed must give the same masks in every runtime, and these may differ in their last bit.
    files: ['src/linalg/random.ts', 'src/camera/families/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        '[operator=/^\\*\\*/]',
        'MemberExpression[object.name=Math][property.name=/^(a?(sin|cos|tan)|exp|log|pow|cbrt|hypot|random)/]',
      ],
    },
  },
  {
    files: ['playground/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            { regex: '/(src|dist)/', message: 'The playground uses only the public API.' },
          ],
        },
      ],
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: "A visitor's text must stay text.",
        })),
      ],
    },
  },
  // AssemblyScript has 64-bit integer literals, which this rule takes for doubles.
  {
    files: ['assembly/**/*.ts'],
    processor: withoutInline,
    rules: { 'no-loss-of-precision': 'off' },
  },
  layerRules,
);
