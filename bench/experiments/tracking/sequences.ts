// The labelled clips, and how a tracker is run on them.
import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import {
  createTracker,
  scoreTrack,
  trainTemplate,
  type Box,
  type Camera,
  type Raster,
  type Template,
  type TemplateOptions,
  type TrackScore,
} from 'sparsight';
import { coverage } from '../../../src/tracking/boxes.js';
import { dataPath, loadPicture } from '../../data.js';
import { average } from '../../scores.js';

export type Clip = (frame: number) => Raster;

/** A target whose box is known in frame `start`, and is scored in the `truth.length` frames after it. */
export interface Sequence {
  clip: Clip;
  /** The frames that the background is learned from. None comes after `start`. */
  earlier: number[];
  start: number;
  box: Box;
  truth: Box[];
}

export function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, i) => first + i);
}

export function remembered<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => known.get(key) ?? (known.set(key, make(key)).get(key) as Value);
}

const numbered = (frame: number, digits: number): string => String(frame).padStart(digits, '0');
export const highway: Clip = remembered((k) =>
  loadPicture('highway/frames', `in${numbered(k, 6)}.png`),
);
export const crossing: Clip = remembered((k) =>
  loadPicture('crossing/frames', `${numbered(k, 4)}.png`),
);

const table = remembered((file: string) => {
  const options = { header: true, dynamicTyping: true, skipEmptyLines: true };
  return Papa.parse<Record<string, number>>(readFileSync(dataPath(file), 'utf8'), options).data;
});

const labels = remembered((file: string) =>
  table(file).map(({ frame, track, x, y, w, h }) => ({
    frame,
    track,
    box: { x, y, width: w, height: h },
  })),
);

export const vehicles = (): ReturnType<typeof labels> => labels('highway/boxes_derived.csv');

/** The vehicles in each of these frames, but for the tracks in `except`. */
export function vehiclesIn(frames: number[], except = new Set<number>()): Box[][] {
  const lists = new Map(frames.map((frame) => [frame, [] as Box[]]));
  for (const { frame, track, box } of vehicles())
    if (!except.has(track)) lists.get(frame)?.push(box);
  return [...lists.values()];
}

/** The tracks of every vehicle that is in view from this frame on. A merge or a split starts a new track. */
export function tracksFrom(first: number): Set<number> {
  const tracks = new Set(vehicles().flatMap(({ frame, track }) => (frame >= first ? [track] : [])));
  const inFrame = (k: number): ReturnType<typeof labels> =>
    vehicles().filter(({ frame }) => frame === k);
  for (const later of tracks) {
    const [start] = vehicles().filter(({ track }) => track === later);
    for (const { track, box } of inFrame(start.frame - 1))
      if (coverage(box, start.box) > 0.5) tracks.add(track);
  }
  return tracks;
}

export function highwayTemplate(frames = range(470, 1700), options?: TemplateOptions): Template {
  return trainTemplate(frames.map(highway), vehiclesIn(frames), options);
}

function sequence(
  clip: Clip,
  rows: ReturnType<typeof labels>,
  from: number,
  start: number,
  last: number,
): Sequence {
  const [box, ...truth] = rows
    .filter(({ frame }) => frame >= start && frame <= last)
    .map((row) => row.box);
  return { clip, earlier: range(from, start), start, box, truth };
}

/** Its boxes are model-labelled. It has left the picture long before frame 470. */
export function van(): Sequence {
  return sequence(highway, labels('highway/van_70_135_model_labelled.csv'), 1, 79, 135);
}

export function pedestrian(): Sequence & { template: Template } {
  const rows = labels('crossing/boxes.csv');
  const boxes = rows.slice(0, 40).map(({ box }) => [box]);
  const template = trainTemplate(range(1, 40).map(crossing), boxes);
  return { ...sequence(crossing, rows, 1, 40, 120), template };
}

/** A vehicle is in view for up to this many frames before its clean track, and after it. */
const [APPROACH, DEPARTURE] = [250, 40];

/** Each with a template from the frames in which that vehicle is out of sight. */
export function cleanTracks(): (Sequence & { template: Template })[] {
  return table('highway/clean_tracks_derived.csv').map(
    ({ track, first_frame: first, last_frame: last }) => {
      const rows = vehicles().filter((row) => row.track === track);
      const others = range(470, 1700).filter((k) => k < first - APPROACH || k > last + DEPARTURE);
      return { ...sequence(highway, rows, 470, first, last), template: highwayTemplate(others) };
    },
  );
}

export function scoredFrames({ start, truth }: Sequence): number[] {
  return range(start + 1, start + truth.length);
}

/** Runs the default tracker on a sequence. `sense` gives a frame's readings. */
export function follow(
  target: Sequence,
  template: Template,
  camera: Camera,
  seed: number,
  sense = (frame: number): Float32Array => camera.measure(target.clip(frame)),
): TrackScore {
  const background = target.earlier.map((frame) => sense(frame));
  const tracker = createTracker(camera, { template, box: target.box, background, seed });
  const boxes = scoredFrames(target).map((frame) => tracker.step(sense(frame)).box);
  return scoreTrack(boxes, target.truth);
}

export function meanScore(scores: TrackScore[]): TrackScore {
  return {
    centreError: average(scores.map(({ centreError }) => centreError)),
    successRate: average(scores.map(({ successRate }) => successRate)),
  };
}
