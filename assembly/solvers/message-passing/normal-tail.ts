// A standard normal Z, given that Z > x. The continued fraction of its mean excess,
// E[Z − x] = 1/(x + k) with k = 2/(x + 3/(x + …)), gives every moment without cancellation.
import { all, exp, polynomial } from '../../wasm/math';
import { mulAdd } from '../../wasm/simd';

// k·(x + 4) for x ≥ 0, as a polynomial in (x − 4)/(x + 4) that interpolates it at Chebyshev nodes.
// The relative errors are 7e-7 and 2e-14.
const FIT_F32 = memory.data<f32>([
  0.00601681661, -0.00604130913, -0.0296045573, 0.0349496447, 0.0789723911, -0.127241783,
  -0.158097654, 0.445272759, 0.149473166, -1.85356911, 3.45986993,
]);
const FIT_F64 = memory.data<f64>([
  -1.3520532247269178e-6, -3.370498545806792e-6, 1.1958658467053021e-5, 3.068949432880963e-5,
  -5.2989313435870476e-5, -0.00014210940058380486, 0.00016352839322083645, 0.0004661869320482156,
  -0.00041572656125050164, -0.0012724400914746255, 0.0009744287473284118, 0.0031652195209747117,
  -0.0022756427331393036, -0.007503531043123571, 0.005568947485594625, 0.017241534386274283,
  -0.014672816536026641, -0.03849620549031536, 0.04192779312996015, 0.08245713458234898,
  -0.13000728110169513, -0.15868676372194826, 0.4457430557372073, 0.1495019949760058,
  -1.8535921784840184, 3.459869934984984,
]);

// A kernel cannot take or return vectors, so `normalTail` keeps its own here.
const CUT = memory.data(16, 16);
/** E[Z] = φ(x)/Φ(−x) */
export const HAZARD = memory.data(16, 16);
/** E[Z − x] */
export const EXCESS = memory.data(16, 16);
/** Var[Z] */
export const SPREAD = memory.data(16, 16);

/** Fills HAZARD, EXCESS and SPREAD for each lane of x. */
@inline
export function normalTail<T>(x: v128): void {
  v128.store(CUT, x);
  fillTailMoments<T>();
}

export function fillTailMoments<T>(): void {
  const x = v128.load(CUT);
  const narrow = sizeof<T>() == 4;
  const one = all<T>(1);
  const a = v128.abs<T>(x);
  const inverse = v128.div<T>(one, v128.add<T>(a, all<T>(4)));
  const t = mulAdd<T>(inverse, all<T>(-8), one);
  const k = v128.mul<T>(inverse, polynomial<T>(t, narrow ? FIT_F32 : FIT_F64, narrow ? 11 : 26));
  const excess = v128.div<T>(one, v128.add<T>(a, k));
  const hazard = v128.add<T>(a, excess);
  const spread = v128.mul<T>(excess, v128.sub<T>(k, excess));

  // For x < 0, Φ(−x) = 1 − φ(a)/hazard(a). Far out, φ is cut to 0 so that no denormal follows.
  const exponent = v128.mul<T>(v128.mul<T>(a, a), all<T>(-0.5));
  const near = v128.gt<T>(exponent, all<T>(narrow ? -40 : -300));
  const density = v128.mul<T>(v128.and(near, exp<T>(exponent)), all<T>(0.3989422804014327));
  const leftHazard = v128.div<T>(density, v128.sub<T>(one, v128.div<T>(density, hazard)));
  const leftExcess = v128.add<T>(leftHazard, a);
  const leftSpread = v128.sub<T>(one, v128.mul<T>(leftHazard, leftExcess));

  const left = v128.lt<T>(x, all<T>(0));
  v128.store(HAZARD, v128.bitselect(leftHazard, hazard, left));
  v128.store(EXCESS, v128.bitselect(leftExcess, excess, left));
  v128.store(SPREAD, v128.bitselect(leftSpread, spread, left));
}

/** φ(x)/Φ(−x), for the standard normal density φ and distribution Φ. */
export function normalHazard(x: f64): f64 {
  normalTail<f64>(f64x2.splat(x));
  return load<f64>(HAZARD);
}
