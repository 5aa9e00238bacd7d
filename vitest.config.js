import { defineConfig } from 'vitest/config';

const REAL_DATA = 'test/**/*.data.test.ts';

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: [REAL_DATA],
          testTimeout: 120_000,
        },
      },
      { test: { name: 'data', include: [REAL_DATA], testTimeout: 600_000 } },
    ],
  },
});
