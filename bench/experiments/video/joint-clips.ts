import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createVideoReconstructor, reconstructVideo } from 'sparsight';
import { meanOf } from '../../../src/core/statistics.js';
import { atLeast, atMost, type Row } from '../../harness.js';
import { CLIPS, film, frameByFrame, loadClip, scoresOf, timed } from './clips.js';

export function* fourClips(): Generator<Row> {
  const means = [];
  for (const name of CLIPS) {
    const clip = film(loadClip(name));
    const [alone, aloneTime] = timed(() => frameByFrame(clip));
    const [{ frames }, time] = timed(() => reconstructVideo(clip.cameras, clip.readings));
    const [before, after] = [alone, frames].map((video) => meanOf(scoresOf(video, clip)));
    means.push(after);
    yield atLeast(
      `${name}: gain`,
      after - before,
      2,
      `dB (${before.toFixed(2)} to ${after.toFixed(2)})`,
    );
    yield atMost(`${name}: time`, time / aloneTime, 3, 'x frame by frame');
  }
  yield atLeast('Four clips: mean PSNR', meanOf(means), 34.5, 'dB');
}

/** Shots of four, two, one and three frames. */
export function sceneCuts(): Row {
  const clip = film(CLIPS.flatMap((name, k) => loadClip(name, [4, 2, 1, 3][k])));
  const alone = scoresOf(frameByFrame(clip), clip);
  const joint = scoresOf(reconstructVideo(clip.cameras, clip.readings).frames, clip);
  const loss = Math.max(...joint.map((score, k) => alone[k] - score));
  return atMost('Scene cuts: worst frame', loss, 0.3, 'dB below frame by frame');
}

/** Run it first: WASM memory never shrinks, so a larger job before it would hide any growth. */
export function flatMemory(): Row {
  // There and back again, so that it is one shot however often it is played.
  const scenes = loadClip('traffic', 16, 128);
  const { cameras, readings } = film([...scenes, ...scenes.slice(1, -1).reverse()]);
  const video = createVideoReconstructor({ quality: 'fast' });
  const collect = collector();
  // Nothing is flushed between frames 30 and 300, so the window alone must keep the memory down.
  const used = [30, 270].map((count) => {
    for (let k = 0; k < count; k++) video.push(cameras[k % 30], readings[k % 30]);
    video.flush();
    collect();
    collect();
    const { heapUsed, external } = process.memoryUsage();
    return (heapUsed + external) / 2 ** 20;
  });
  const detail = `x that for 30 (${used[1].toFixed(1)} and ${used[0].toFixed(1)} MiB)`;
  return atMost('Memory after 300 streamed frames', used[1] / used[0], 1.02, detail);
}

function collector(): () => void {
  setFlagsFromString('--expose-gc');
  return runInNewContext('gc') as () => void;
}
