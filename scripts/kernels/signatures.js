import { readFileSync } from 'node:fs';

const EXPORTED_FUNCTION =
  /(?<doc>\/\*\*(?:(?!\*\/)[^])*\*\/\s*)?(?<inline>@inline\s+)?export function (?<name>\w+)(?<generic><T>)?\((?<parameters>[^)]*)\): (?<result>\w+)/g;

/** The signature of every kernel: each exported function of these files that is not `@inline`. */
export function readKernels(files) {
  const kernels = files.flatMap((file) =>
    [...readFileSync(file, 'utf8').matchAll(EXPORTED_FUNCTION)]
      .map((match) => match.groups)
      .filter(({ inline }) => !inline)
      .map(({ doc = '', name, generic, parameters, result }) => ({
        file,
        doc,
        name,
        generic: Boolean(generic),
        parameters: [...parameters.matchAll(/(\w+): ([\w<>]+)/g)].map(([, name, type]) => ({
          name,
          type,
          element: /^Ptr<(\w+)>$/.exec(type)?.[1],
        })),
        result,
      })),
  );
  for (const kernel of kernels) {
    const first = kernels.find(({ name }) => name === kernel.name);
    if (first !== kernel) throw new Error(`${kernel.name} is in ${first.file} and ${kernel.file}`);
  }
  return kernels;
}
