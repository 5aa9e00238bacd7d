import { reconstructVideo } from 'sparsight';
import { meanOf } from '../../src/core/statistics.js';
import { formatTime, time, type Row } from '../harness.js';
import { film, frameByFrame, loadClip, scoresOf } from '../experiments/video/clips.js';

export default function* video(): Generator<Row> {
  const clip = film(loadClip('traffic'));
  for (const quality of ['fast', 'balanced', 'best'] as const) {
    const ways = {
      jointly: () => reconstructVideo(clip.cameras, clip.readings, { quality }).frames,
      'frame by frame': () => frameByFrame(clip, quality),
    };
    for (const [way, job] of Object.entries(ways)) {
      let frames = clip.scenes;
      const each = time(() => (frames = job()), 1) / frames.length;
      yield {
        job: `traffic, 9 frames of 256², 10%: ${quality}, ${way}`,
        measured: `${formatTime(each)} a frame, ${meanOf(scoresOf(frames, clip)).toFixed(2)} dB`,
      };
    }
  }
}
