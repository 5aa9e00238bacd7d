// The transforms by their definitions, in Float64.

export function slowDft2({ re, im }, width, height) {
  const out = { re: new Float64Array(re.length), im: new Float64Array(re.length) };
  for (let k = 0; k < re.length; k++) {
    const [u, v] = [k % width, Math.floor(k / width)];
    for (let j = 0; j < re.length; j++) {
      const turns = ((u * j) % width) / width + ((v * Math.floor(j / width)) % height) / height;
      const [cos, sin] = [Math.cos(2 * Math.PI * turns), Math.sin(2 * Math.PI * turns)];
      out.re[k] += re[j] * cos + im[j] * sin;
      out.im[k] += im[j] * cos - re[j] * sin;
    }
  }
  return out;
}

export function slowRealDft2(x, width, height) {
  const { re, im } = slowDft2({ re: x, im: x.map(() => 0) }, width, height);
  const kept = (_, k) => k % width <= width / 2;
  return { re: re.filter(kept), im: im.filter(kept) };
}

export function slowDct2(x, width, height) {
  const basis = (k, j, n) =>
    Math.sqrt((k === 0 ? 1 : 2) / n) *
    Math.cos((Math.PI * ((k * (2 * j + 1)) % (4 * n))) / (2 * n));
  return Float64Array.from(x, (_, k) =>
    x.reduce(
      (total, value, j) =>
        total +
        value *
          basis(k % width, j % width, width) *
          basis(Math.floor(k / width), Math.floor(j / width), height),
      0,
    ),
  );
}

export function joined({ re, im }) {
  return [...re, ...im];
}
